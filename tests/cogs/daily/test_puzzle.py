import json
import re
import threading
from datetime import date, timedelta
from unittest.mock import AsyncMock

import pytest
from bot.game.recipes import Series

from tests.world import (
    DAY,
    HOUR,
    World,
    as_json,
    assert_gone,
    buttons,
    raw,
    rolls_shown,
    text,
    way_to_shut,
)
from tools.wire import player

THURSDAY = date(2026, 1, 1)


def flips(card):
    return [label for label in buttons(card) if label[0].isdigit()]


def made(world, day=THURSDAY):
    return Series(world.store.secret, world.guild.id).on(day)


async def get_stuck(world, user, card):
    while flips(card):
        await world.click(user, card, flips(card)[0])


async def give_up_daily(world, user):
    return await world.give_up(user, await world.slash(user, "daily"), times=3)


async def test_the_rolls_are_hidden_and_the_clock_stands_until_start(world):
    card = await world.slash(world.ada, "puzzle")
    assert card.ephemeral
    assert list(buttons(card)) == ["Start", "Practice", "Yesterday's solution"]
    assert "This box can be shut" in text(card)
    assert "Rolls:" not in text(card)
    await world.skip(HOUR)
    await world.click(world.ada, card, "Start")
    first, second, *later = (f"{low}+{high}" for low, high in made(world).rolls)
    assert f"Rolls: **{first}** · {' · '.join((second, *later))}\n" in raw(card)
    assert player.standing(as_json(card)) == set(range(1, 10))
    assert "Pick one tile: either die, or their sum" in text(card)
    opening, *rest = way_to_shut(card)
    await world.click(world.ada, card, opening)
    assert f"Rolls: **{second}** · {' · '.join(later)}\n" in raw(card)
    await world.wait(42)
    said = text(await world.click(world.ada, card, *rest))
    assert "Solved in 0:42\n1 try\n" in said
    assert "Rank 1 of 1" in said
    assert "Streak: 1 day" in said


async def test_everyone_in_a_server_gets_the_same_puzzle_and_another_server_its_own(world):
    hers = rolls_shown(await world.start_puzzle(world.ada))
    await world.restart()
    assert rolls_shown(await world.start_puzzle(world.bob)) == hers
    other = world.env.create_guild()
    there = other.add_member(world.ada.user)
    card = await world.slash(there, "puzzle", channel=other.create_text_channel("games"))
    await world.click(there, card, "Start")
    assert tuple(rolls_shown(card)) == Series(world.store.secret, other.id).on(THURSDAY).rolls


async def test_a_stuck_box_says_so_and_starts_over_with_the_clock_running_but_for_an_outage(world):
    card = await world.start_puzzle(world.ada)
    rolls = rolls_shown(card)
    assert "Try" not in text(await world.click(world.ada, card, "Start over"))
    await world.wait(10)
    await get_stuck(world, world.ada, card)
    assert "Nothing fits {}+{}".format(*rolls_shown(card)[0]) in text(card)
    await world.restart()
    assert text(await world.slash(world.ada, "puzzle")) == text(card)
    await world.click(world.ada, card, "Start over")
    assert rolls_shown(card) == rolls
    assert "Try 2" in text(card)
    await world.click(world.ada, card, flips(card)[0], "Start over")
    await world.restart(downtime=2 * HOUR)
    await world.wait(5)
    again = await world.slash(world.ada, "puzzle")
    result = text(await world.click(world.ada, again, *way_to_shut(again)))
    assert "Solved in 0:15\n3 tries\n" in result
    await world.restart()
    assert text(await world.slash(world.ada, "puzzle")) == result


async def test_a_second_start_resumes_the_attempt_and_its_clock(world):
    first, second = [await world.slash(world.ada, "puzzle") for _ in range(2)]
    await world.click(world.ada, first, "Start")
    opening, *rest = way_to_shut(first)
    await world.click(world.ada, first, opening)
    await world.wait(20)
    assert text(await world.click(world.ada, second, "Start")) == text(first)
    assert "Solved in 0:20" in text(await world.click(world.ada, second, *rest))


async def test_an_outdated_click_only_redraws(world):
    card = await world.start_puzzle(world.ada)
    old = buttons(card)
    position = text(await world.click(world.ada, card, flips(card)[0]))
    for custom_id in old.values():
        assert text(await world.press(world.ada, card, custom_id)) == position


@pytest.mark.parametrize("timer_runs", [True, False])
async def test_unsolved_at_midnight_it_has_no_time_and_keeps_no_streak(world, timer_runs):
    card = await world.start_puzzle(world.ada)
    *opening, last = way_to_shut(card)
    await world.click(world.ada, card, *opening)
    if timer_runs:
        await world.skip_days(1)
    else:
        world.skew += DAY
    assert "it has no result" in text(await world.click(world.ada, card, last))
    assert world.query("SELECT * FROM dailies") == []
    assert "2 Jan 2026" in text(await world.click(world.ada, card, "Puzzle"))
    assert "Streak: 1 day" in text(await world.solve_puzzle(world.ada))


@pytest.mark.parametrize("is_solved", [True, False])
@pytest.mark.parametrize("how", ["reset", "delete"])
async def test_clearing_a_result_grants_no_second_attempt(world, how, is_solved):
    spare = await world.slash(world.ada, "puzzle")
    await give_up_daily(world, world.bob)
    card = await (world.solve_puzzle if is_solved else world.start_puzzle)(world.ada)
    if how == "delete":
        await world.delete_data(world.ada)
    else:
        await world.click(
            world.admin, await world.slash(world.admin, "shutbox-admin reset"), "Yes, reset"
        )
        if not is_solved:
            assert "Rank" not in text(await world.click(world.ada, card, *way_to_shut(card)))
        assert await world.board("puzzle") == []
    await world.restart()
    assert "You have had today's" in text(await world.slash(world.ada, "puzzle"))
    assert "You have had today's" in text(await world.click(world.ada, spare, "Start"))
    assert "Puzzle" not in buttons(await give_up_daily(world, world.ada))
    await world.restart(downtime=DAY)
    assert flips(await world.start_puzzle(world.ada))


async def test_sharing_posts_the_time_and_tries_once_and_spoils_nothing(world):
    result = await world.solve_puzzle(world.ada, 42)
    shared = await world.click(world.ada, result, "Share")
    assert raw(shared).splitlines() == [
        "-# Daily puzzle · 1 Jan 2026",
        "### Ada",
        "## 🧩 Solved in 0:42",
        "**1** try",
    ]
    assert not shared.ephemeral
    assert list(buttons(shared)) == ["Puzzle", "Daily box"]
    own = await world.click(world.bob, shared, "Puzzle")
    assert own.ephemeral
    assert "Start" in buttons(own)
    assert "Ada" in text(shared)
    await world.restart()
    assert "already shared" in text(await world.click(world.ada, result, "Share"))
    assert not (
        await world.click(world.ada, await give_up_daily(world, world.ada), "Share")
    ).ephemeral


async def test_the_solution_on_offer_is_yesterdays_by_the_servers_midnight(world):
    await world.slash(world.admin, "shutbox-admin settings", timezone="America/New_York")
    card = await world.slash(world.ada, "puzzle")
    for day, wait in [(date(2025, 12, 31), 29 * HOUR - 5), (date(2026, 1, 1), 5)]:
        await world.skip(wait)
        solution = await world.click(world.ada, card, "Yesterday's solution")
        steps = re.findall(r"([\d+]+) → ([\d+]+)", text(solution).splitlines()[-1])
        flipped = [[int(tile) for tile in flip.split("+")] for _, flip in steps]
        rolls = [tuple(map(int, roll.split("+"))) for roll, _ in steps]
        assert list(map(sum, rolls)) == list(map(sum, made(world, day).rolls))
        for roll, flip in zip(rolls, flipped, strict=True):
            assert sum(flip) in (*roll, sum(roll))
        assert sorted(tile for flip in flipped for tile in flip) == sorted(
            made(world, day).mode.full
        )
        assert solution.ephemeral
        assert f"{day.day} {day:%b %Y}" in text(solution)


async def test_a_move_east_shows_nobody_the_solution_to_a_puzzle_that_they_can_still_finish(world):
    await world.skip(16 * HOUR)
    opening, card = await world.slash(world.ada, "puzzle"), await world.start_puzzle(world.ada)
    await world.slash(world.admin, "shutbox-admin settings", timezone="Asia/Tokyo")
    assert rolls_shown(
        await world.click(world.ada, opening, "Yesterday's solution")
    ) == rolls_shown(card)


async def test_a_puzzle_that_ran_out_before_a_move_west_is_not_said_to_be_deleted(world):
    await world.start_puzzle(world.ada)
    await world.slash(world.admin, "shutbox-admin settings", timezone="America/New_York")
    await world.skip_days(1)
    assert "deleted" not in text(await world.slash(world.ada, "puzzle"))


async def test_flips_are_exempt_from_the_guard_against_double_taps_and_start_over_is_not(
    tmp_path, caplog
):
    async with World.open(tmp_path / "db", caplog, press_gap=0) as world:
        card = await world.start_puzzle(world.ada)
        position = text(await world.click(world.ada, card, flips(card)[0]))
        assert len(rolls_shown(card)) == len(made(world).rolls) - 1
        assert text(await world.click(world.ada, card, "Start over")) == position
        await world.wait(0.6)
        await world.click(world.ada, card, "Start over")
        assert "2 tries" in text(await world.click(world.ada, card, *way_to_shut(card)))


async def test_each_result_offers_the_other_game_until_it_is_finished(world):
    box = await give_up_daily(world, world.ada)
    card = await world.click(world.ada, await world.click(world.ada, box, "Puzzle"), "Start")
    assert "Puzzle" in buttons(await world.slash(world.ada, "daily"))
    assert "Daily box" not in buttons(await world.click(world.ada, card, *way_to_shut(card)))
    assert "Puzzle" not in buttons(await world.slash(world.ada, "daily"))
    offered = await world.click(world.bob, await world.solve_puzzle(world.bob), "Daily box")
    assert offered.ephemeral
    assert "Give up" in buttons(offered)


async def test_the_day_has_one_streak_kept_by_either_game(world):
    await give_up_daily(world, world.ada)
    assert "Streak: 1 day" in text(await world.solve_puzzle(world.ada))
    await world.skip_days(1)
    assert "Streak: 2 days" in text(await world.solve_puzzle(world.ada))
    await world.skip_days(1)
    assert "Streak: 3 days" in text(await give_up_daily(world, world.ada))


async def test_times_are_ranked_on_their_own_board_and_on_no_board_of_boxes(world):
    await give_up_daily(world, world.mod)
    for user, seconds in [(world.ada, 65), (world.bob, 9)]:
        await world.solve_puzzle(user, seconds)
    assert "Rank 1 of 3" in text(await world.solve_puzzle(world.cy, 9))
    assert await world.board("puzzle") == ["1. Bob · 0:09", "1. Cy · 0:09", "3. Ada · 1:05"]
    assert await world.board("daily") == ["1. Mod · 135"]
    assert [await world.board(name) for name in ("average", "skill", "shuts", "wins")] == [[]] * 4
    await world.slash(world.admin, "shutbox-admin exclude", player=world.bob)
    assert "Rank 2 of 2" in text(await world.slash(world.ada, "puzzle"))
    await world.restart(downtime=DAY)
    page = await world.slash(world.ada, "leaderboard", board="puzzle")
    assert "Play `/shutbox puzzle` to be listed" in text(page)
    assert "`1.` Cy · 0:09 🥇\n`2.` Ada · 1:05" in text(
        await world.choose(world.ada, page, "yesterday")
    )


async def test_a_dm_has_its_own_puzzle_and_a_deletion_there_leaves_no_row(world):
    zelda = world.member("Zelda Quux")
    await world.start_puzzle(zelda)
    card = (await zelda.user.slash("shutbox puzzle")).response
    await world.click(zelda.user, card, "Start")
    assert "Rank 1 of 1" in text(await world.click(zelda.user, card, *way_to_shut(card)))
    assert await world.board("puzzle") == []
    await world.skip_days(1)
    await world.delete_data(zelda)
    assert world.query("SELECT * FROM dailies") == world.query("SELECT * FROM seasons") == []
    assert_gone(world, zelda)


async def test_a_download_holds_a_puzzle_and_a_deletion_leaves_only_a_nameless_time(world):
    zelda = world.member("Zelda Quux")
    card = await world.start_puzzle(zelda)
    await world.click(zelda, card, flips(card)[0], "Start over")
    await world.wait(42)
    await world.click(zelda, card, *way_to_shut(card))
    await world.solve_puzzle(world.ada, 3)
    answer = await world.click(zelda, await world.slash(zelda, "privacy"), "Download my data")
    data = json.loads(await answer.attachments[0].read())
    assert [(each["day"], each["seconds"], each["tries"]) for each in data["puzzles"]] == [
        ("2026-01-01", 42, 2)
    ]
    assert data["dailies"] == []
    assert data["boxes"] == []
    question = await world.click(zelda, await world.slash(zelda, "privacy"), "Delete my data")
    assert "stay with no name or id" in text(question)
    await world.click(zelda, question, "Yes, delete")
    assert_gone(world, zelda)
    assert await world.board("puzzle") == ["1. Ada · 0:03"]
    assert (await world.board("puzzle", period="this_month"))[0] == "1. Ada · 2 (1)"


async def test_a_puzzle_is_made_once_and_off_the_event_loop(world, monkeypatch):
    threads, make = [], Series.on
    monkeypatch.setattr(
        Series, "on", lambda *a: threads.append(threading.current_thread()) or make(*a)
    )
    for user in (world.ada, world.bob):
        await world.solve_puzzle(user)
    assert len(threads) == 1
    assert threads[0] is not threading.current_thread()


async def test_help_tells_of_the_puzzle_and_the_month(world):
    page = text(await world.click(world.ada, await world.slash(world.ada, "help"), "Each day"))
    assert "/shutbox puzzle" in page
    assert "1 more for each player beaten" in page


async def solved_in(world, card):
    return re.search(
        r"Solved in (\S+)", text(await world.click(world.ada, card, *way_to_shut(card)))
    )[1]


@pytest.mark.parametrize("step", [-HOUR, -3, HOUR])
async def test_setting_the_clock_changes_no_time_even_within_one_tick(world, step):
    await world.skip(2 * HOUR)
    card = await world.start_puzzle(world.ada)
    await world.wait(20.25)
    world.skew += step
    assert await solved_in(world, card) == "0:20"


async def test_after_a_kill_only_what_is_known_to_be_lost_is_taken_out(world):
    card = await world.start_puzzle(world.ada)
    await world.wait(38)
    world.bot.get_cog("ClocksCog").cog_unload = AsyncMock()
    await world.restart(downtime=600)
    assert "0:38" <= await solved_in(world, card) <= "0:49"


@pytest.mark.parametrize(("status", "code", "time"), [(404, 10062, "0:05"), (502, 0, "0:35")])
async def test_the_clock_waits_for_rolls_that_are_known_not_to_be_on_show(
    world, status, code, time
):
    cover = await world.slash(world.ada, "puzzle")
    world.env.inject_error("POST", "/interactions/*/callback", status=status, code=code)
    await world.ada.click(cover, label="Start")
    await world.wait(30.25)
    card = await world.click(world.ada, cover, "Start")
    await world.wait(5)
    assert await solved_in(world, card) == time
    assert len(world.logged()) == 1


async def test_opening_it_again_does_not_restart_the_clock(world):
    first, second = [await world.slash(world.ada, "puzzle") for _ in range(2)]
    await world.click(world.ada, first, "Start")
    await world.wait(30.25)
    await world.click(world.ada, second, "Start")
    assert await solved_in(world, await world.slash(world.ada, "puzzle")) == "0:30"


async def test_a_move_west_does_not_make_yesterdays_solution_todays(world):
    await world.skip(2 * HOUR)
    await world.slash(world.admin, "shutbox-admin settings", timezone="Los Angeles")
    assert "1 Jan 2026" in text(await world.slash(world.ada, "puzzle"))


async def test_a_day_of_sums_lists_the_sums(world):
    await world.jump(DAY)
    totals = [str(sum(roll)) for roll in made(world, date(2026, 1, 2)).rolls]
    assert f"Rolls: {' · '.join(totals)}\n" in text(await world.start_puzzle(world.ada))


async def test_practice_is_a_fresh_puzzle_each_time_that_counts_for_nothing(world):
    cover = await world.slash(world.ada, "puzzle")
    card, met = await world.click(world.ada, cover, "Practice"), [list(made(world).rolls)]
    assert card.ephemeral
    assert "Start" in buttons(cover)
    for _ in range(2):
        assert rolls_shown(card) not in met
        met.append(rolls_shown(card))
        await world.click(world.ada, card, flips(card)[0], "Start over")
        await world.restart()
        await world.wait(7)
        assert "Solved in 0:07\n2 tries" in text(
            await world.click(world.ada, card, *way_to_shut(card))
        )
        assert list(buttons(card)) == ["Practice", "Puzzle"]
        await world.click(world.ada, card, "Practice")
    assert (
        world.query(
            "SELECT 1 FROM dailies UNION SELECT 1 FROM results UNION SELECT 1 FROM daily_tickets"
        )
        == []
    )
    result = await world.solve_puzzle(world.ada)
    assert "Streak: 1 day" in text(result)
    assert flips(await world.click(world.ada, result, "Practice"))
    assert "cleared away" in text(await world.click(world.ada, card, flips(card)[0]))


@pytest.mark.parametrize(
    ("zone", "last_old_day"), [(None, THURSDAY), ("Los Angeles", date(2026, 1, 2))]
)
async def test_an_upgraded_database_changes_over_from_its_next_day(world, zone, last_old_day):
    if zone:
        await world.slash(world.admin, "shutbox-admin settings", timezone=zone)
        await world.jump(2 * DAY + HOUR)
    await world.store.notes.set("last_old_puzzle", "")  # as the migration leaves it
    await world.restart()
    old = Series(world.store.secret, world.guild.id, date.max).on(last_old_day)
    assert rolls_shown(await world.start_puzzle(world.ada)) == [(sum(roll),) for roll in old.rolls]
    await world.restart(downtime=DAY)
    cover = await world.slash(world.ada, "puzzle")
    assert f"{sum(old.rolls[0])} → " in text(
        await world.click(world.ada, cover, "Yesterday's solution")
    )
    new = Series(world.store.secret, world.guild.id, last_old_day).on(last_old_day + timedelta(1))
    await world.click(world.ada, cover, "Start")
    assert list(map(sum, rolls_shown(cover))) == list(map(sum, new.rolls))
    assert (len(rolls_shown(cover)[0]) == 2) == (last_old_day.weekday() == 4)
