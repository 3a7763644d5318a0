import re
from datetime import date

import pytest

from bot.game import daily
from tests.cogs.daily.days import lose_daily, play, section
from tests.world import DAY, HOUR, as_json, buttons, text
from tools.wire import player


async def move_to(world, zone):
    assert "saved" in text(await world.slash(world.admin, "shutbox-admin settings", timezone=zone))


def total(result):
    return int(re.search(r"You scored (\d+)", text(result))[1])


def rolls(world, user):
    sql = "SELECT boxes FROM games JOIN seats ON game_id = id WHERE user_id = ? ORDER BY id DESC"
    return [
        [move.split(":")[0] for move in line.split("|")[0].split()]
        for line in world.query(sql, user.id)[0][0].splitlines()
    ]


async def test_everyone_gets_the_same_dice_and_ties_share_a_rank(world):
    ada = await play(world, world.ada)
    await world.restart()
    bob = await play(world, world.bob)
    assert ada.ephemeral
    assert list(buttons(ada)) == ["Share", "Review", "Standings", "Puzzle"]
    assert len(rolls(world, world.ada)) == 3
    assert rolls(world, world.ada) == rolls(world, world.bob)
    assert section(text(bob), "Today's best") == [
        f"🥇 Ada · scored {total(ada)}",
        f"🥇 You · scored {total(ada)}",
    ]
    assert "New games at <t:1767312000:t>" in text(bob)
    await lose_daily(world, world.cy)
    assert await world.board("daily") == [
        f"1. Ada · scored {total(ada)}",
        f"1. Bob · scored {total(ada)}",
        "3. Cy · scored 135",
    ]
    assert await world.board() == []
    assert f"Why you scored {total(ada)}\n" in text(await world.click(world.ada, ada, "Review"))


async def test_other_choices_meet_the_same_rolls_and_one_die_is_the_first(world):
    await play(world, world.ada)
    table = await world.slash(world.bob, "daily")
    while not player.is_over(as_json(table)):
        await world.click(
            world.bob,
            table,
            "Roll 1 die" if "Roll 1 die" in buttons(table) else next(iter(buttons(table))),
        )
    for hers, his in zip(rolls(world, world.ada), rolls(world, world.bob), strict=True):
        for a, b in zip(hers, his, strict=False):
            assert a.startswith(b) or b.startswith(a)


async def test_it_resumes_has_no_turn_timer_and_holds_no_channel(world):
    first = await world.slash(world.ada, "daily")
    await world.click(world.ada, first, player.choose(as_json(first)))
    assert not (await world.slash(world.bob, "start")).ephemeral
    await world.restart(downtime=20 * HOUR)
    await world.wait(130)
    again = await world.slash(world.ada, "daily")
    assert text(again) == text(first)
    result = text(await world.play_out(world.ada, again))
    assert text(await world.slash(world.ada, "daily")) == result


@pytest.mark.parametrize("timer_runs", [True, False])
async def test_a_box_that_is_unfinished_an_hour_after_midnight_has_no_result(world, timer_runs):
    table = await world.slash(world.ada, "daily")
    if timer_runs:
        await world.jump(DAY + HOUR)
    else:
        world.skew += DAY + HOUR
    await world.click(world.ada, table, player.choose(as_json(table)))
    assert "That day is over" in text(table)
    assert list(buttons(table)) == ["Daily box"]
    assert world.query("SELECT * FROM dailies") == []
    assert "Streak" not in text(await play(world, world.ada))


async def test_a_missed_day_ends_the_streak_and_a_streak_of_one_day_is_not_told(world):
    for days, streak in [(0, []), (1, ["2 days in a row"]), (2, [])]:
        await world.skip_days(days)
        assert re.findall("Streak: (.*)", text(await play(world, world.ada))) == streak


async def test_the_day_turns_at_the_servers_own_midnight(world):
    await move_to(world, "America/New_York")
    assert "1 Jan 2026" in text(await play(world, world.ada))
    await world.jump(29 * HOUR - 10)
    assert "Share" in buttons(await world.slash(world.ada, "daily"))
    await world.wait(10)
    assert "2 Jan 2026 · round 1 of 3" in text(await world.slash(world.ada, "daily"))


async def test_moving_west_and_back_grants_no_second_try(world):
    result = total(await play(world, world.ada))
    for zone in ("Pacific/Honolulu", "UTC", "Asia/Tokyo", "America/Chicago"):
        await move_to(world, zone)
        await world.restart()
        again = await world.slash(world.ada, "daily")
        assert "1 Jan 2026" in text(again)
        assert total(again) == result


async def test_moving_east_over_a_whole_day_breaks_no_streak(world):
    await move_to(world, "Pacific/Pago_Pago")
    await play(world, world.ada)
    await world.jump(DAY + 10.5 * HOUR)
    await move_to(world, "Pacific/Kiritimati")
    result = text(await play(world, world.ada))
    assert "3 Jan 2026" in result
    assert "Streak: 2 days" in result


async def test_sharing_posts_once_and_spoils_nothing(world):
    result = await play(world, world.ada)
    world.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await world.ada.click(result, label="Share")
    shared = await world.click(world.ada, result, "Share")
    assert not shared.ephemeral
    _, headline, *rest = text(shared).splitlines()
    assert headline == f"## Ada scored {total(result)}"
    scores = re.findall(r"Round \d: (?:scored (\d+)|.*)", text(result))
    for bar, score in zip(rest[:3], scores, strict=True):
        assert re.fullmatch(f"(🟩+⬜+|🟨+) scored {score or 0}", bar)
    assert rest[3].startswith("-# Each row is a round")
    assert not re.search("Open:|[Rr]olled|🔀", text(shared))
    await world.restart()
    refusal = await world.click(world.ada, await world.slash(world.ada, "daily"), "Share")
    assert refusal.ephemeral
    assert "already shared" in text(refusal)


@pytest.mark.parametrize("how", ["reset", "delete"])
async def test_clearing_a_result_grants_no_second_try(world, how):
    await play(world, world.ada)
    if how == "reset":
        await world.click(
            world.admin, await world.slash(world.admin, "shutbox-admin reset"), "Yes, reset"
        )
    else:
        await world.click(
            world.ada, await world.slash(world.ada, "privacy"), "Delete my data", "Yes, delete"
        )
    await world.restart(downtime=23 * HOUR)
    assert "You have already played this today" in text(await world.slash(world.ada, "daily"))
    await world.restart(downtime=14 * HOUR)
    await world.tidy()
    assert world.query("SELECT * FROM daily_tickets") == []
    assert "Give up" in buttons(await world.slash(world.ada, "daily"))


async def test_a_daily_box_is_played_on_the_days_dice_and_the_lowest_total_ranks_first(world):
    await lose_daily(world, world.cy)
    assert "🥇 You" in text(await play(world, world.ada))
    assert "🥈 You" in text(await world.slash(world.cy, "daily"))
    seed = daily.seed_for(world.store.secret, world.guild.id, date(2026, 1, 1))
    for box, thrown in enumerate(rolls(world, world.ada)):
        dice = daily.DailyDice(seed, box)
        for roll in thrown:
            assert "{}+{}".format(*dice.throw()).startswith(roll)


async def test_a_begun_daily_box_keeps_its_time_when_the_zone_changes(world):
    await world.jump(16 * HOUR)
    table = await world.slash(world.ada, "daily")
    await move_to(world, "Asia/Tokyo")
    await world.wait(2)
    await world.skip(9 * HOUR - 600)
    assert "<t:1767315600:R>" in text(await world.slash(world.ada, "board"))
    assert total(await world.play_out(world.ada, table)) < 135


async def test_a_shared_result_shows_how_many_tiles_went_down_in_each_box(world):
    table = await world.slash(world.ada, "daily")
    flip = next(label for label in reversed(buttons(table)) if label[0].isdigit())
    await world.click(world.ada, table, flip)
    while "Share" not in buttons(table):
        await world.give_up(world.ada, table)
    bars = [
        line
        for line in text(await world.click(world.ada, table, "Share")).splitlines()
        if "⬜" in line
    ]
    assert [bar.count("⬜") for bar in bars] == [9 - len(flip.split("+")), 9, 9]


async def test_yesterdays_board_ranks_yesterdays_totals(world):
    await world.give_up(world.ada, await world.slash(world.ada, "daily"), times=3)
    await world.jump(DAY)
    await world.give_up(world.bob, await world.slash(world.bob, "daily"), times=3)
    page = await world.slash(world.cy, "leaderboard", board="daily")
    shown = text(await world.choose(world.cy, page, "yesterday"))
    assert "🥇 Ada · scored 135" in shown
    assert "Bob" not in shown
