"""A daily game that was begun can be finished until an hour after midnight."""

from datetime import date

import pytest

from bot.game.calendar import Calendar
from bot.game.table import Kind
from tests.cogs.daily.days import latest_post, lose_daily, post_now, posts, scored, section
from tests.world import DAY, HOUR, buttons, options, shown, text, way_to_shut

SUNDAY = date(2026, 5, 31)
"""It ends a week and a month."""


async def go_to(world, day, seconds):
    """Bring the bot up that many seconds after the end of a day."""
    await world.restart(Calendar().end_of(day) + seconds - world.now)
    await world.wait(2)


@pytest.fixture
async def late_box(world):
    """Ada began her box at 23:59 on the Sunday, and it is now a minute past midnight."""
    await go_to(world, SUNDAY, -60)
    await post_now(world)
    table = await world.slash(world.ada, "daily")
    await world.wait(120)
    return table


async def lose(world, table):
    return await world.give_up(world.ada, table, times=3)


async def test_it_counts_for_its_own_day_week_and_month(world, late_box):
    result = text(await lose(world, late_box))
    assert "31 May 2026\n## You scored 135" in result
    assert "You have 1 point for the week" in result
    assert "today" not in result.lower()
    assert await world.board("daily") == []
    for period in ("last_week", "last_month"):
        assert await world.board("standings", period=period) == ["1. Ada · 1 point"]
    for period in ("this_week", "this_month"):
        assert await world.board("standings", period=period) == []


@pytest.mark.parametrize(("seconds", "has_result"), [(HOUR - 30, True), (HOUR + 30, False)])
async def test_it_can_be_finished_for_an_hour_across_a_restart(
    world, late_box, seconds, has_result
):
    await go_to(world, SUNDAY, seconds)
    if has_result:
        await lose(world, late_box)
    assert world.query("SELECT day FROM dailies") == [("2026-05-31",)] * has_result
    assert world.query("SELECT phase FROM games") == [("finished" if has_result else "closed",)]


async def test_the_new_days_box_is_open_meanwhile_and_the_streak_goes_on(world, late_box):
    todays = await world.slash(world.ada, "daily")
    assert "1 Jun 2026 · round 1 of 3" in text(todays)
    await lose(world, late_box)
    assert "Daily box" in buttons(late_box)
    assert "Streak: 2 days" in text(await lose(world, todays))


async def test_the_board_command_finds_it_beside_the_new_days(world, late_box):
    assert "31 May 2026" in text(await world.slash(world.ada, "board"))
    await world.slash(world.ada, "daily")
    menu = await world.slash(world.ada, "board")
    (yesterdays,) = [each for each in options(menu) if "31 May" in each["label"]]
    assert "31 May 2026" in text(await world.choose(world.ada, menu, yesterdays["value"]))


async def test_its_result_lists_that_days_players_and_that_weeks_standings(world, late_box):
    await scored(world, SUNDAY, bob=10)
    for number in range(25, 29):
        await scored(world, date(2026, 5, number), ada=1)
    await scored(world, SUNDAY, Kind.PUZZLE, ada=1)
    await world.wait(60)  # The day is settled.
    await scored(world, SUNDAY, cy=136)
    result = text(await lose(world, late_box))
    assert section(result, "Best on 31 May 2026") == [
        "🥇 Bob · scored 10",
        "🥈 You · scored 135",
        "🥉 Cy · scored 136",
    ]
    assert "you rank 1 of 3, with 6 points." in result


async def test_it_appears_on_its_own_days_post_and_as_yesterdays_best(world, late_box):
    await lose(world, late_box)
    await world.wait(30)
    sundays, mondays = (text(shown(each)) for each in posts(world))
    assert section(sundays, "Daily box") == ["🥇 Ada · scored 135"]
    assert section(mondays, "Daily box ·") == []
    assert "Yesterday's best\nDaily box: Ada · scored 135" in mondays


@pytest.mark.parametrize("ending", ["finished", "left", "left, with the bot off for days"])
async def test_no_winner_is_named_while_it_could_still_change_who_won(world, ending):
    await go_to(world, SUNDAY, -60)
    await post_now(world)
    await scored(world, SUNDAY, bob=136)
    table = await world.slash(world.ada, "daily")
    await world.wait(120)
    assert "Daily games for 1 Jun" in latest_post(world)
    assert "🏆" not in latest_post(world)
    assert "👑" not in latest_post(world)
    if ending == "finished":
        await lose(world, table)
    else:
        await world.restart(downtime=0 if ending == "left" else 3 * DAY)
        await world.stall(HOUR)
    await world.wait(60)
    winner = "Ada" if ending == "finished" else "Bob"
    said = "\n".join(text(shown(each)) for each in posts(world))
    assert said.count(f"{winner} wins the week of 25 May!") == 1
    assert said.count(f"{winner} is the champion of May 2026!") == 1


async def test_nobody_is_shown_the_solution_of_a_puzzle_that_they_can_still_finish(world):
    await go_to(world, SUNDAY, -60)
    await post_now(world)
    await world.start_puzzle(world.ada)
    await world.wait(120)
    post = posts(world)[-1]
    attempt = await world.click(world.ada, post, "Yesterday's solution")
    assert "Hint" in buttons(attempt)
    solution = text(await world.click(world.bob, post, "Yesterday's solution"))
    assert "Solved in" in text(await world.click(world.ada, attempt, *way_to_shut(attempt)))
    assert world.query("SELECT day, kind FROM dailies") == [("2026-05-31", "puzzle")]
    assert text(await world.click(world.ada, post, "Yesterday's solution")) == solution


async def test_a_puzzle_cannot_be_begun_after_midnight_from_yesterdays_card(world):
    await go_to(world, SUNDAY, -60)
    intro = await world.slash(world.ada, "puzzle")
    await world.wait(120)
    await world.click(world.ada, intro, "Start")
    assert ("2026-05-31",) not in world.query("SELECT day FROM games")


async def test_a_late_result_can_be_shared_under_its_own_date(world, late_box):
    await lose(world, late_box)
    await lose_daily(world, world.ada)
    assert "31 May 2026" in text(await world.click(world.ada, late_box, "Share"))
