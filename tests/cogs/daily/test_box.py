import re
from datetime import date

import pytest

from bot.game import daily
from tests.world import DAY, HOUR, as_json, buttons, text
from tools.wire import player


async def play(world, user):
    return await world.play_out(user, await world.slash(user, "daily"))


async def move_to(world, zone):
    assert "saved" in text(await world.slash(world.admin, "shutbox-admin settings", timezone=zone))


def total(result):
    return int(re.search(r"Total: (\d+)", text(result))[1])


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
    for shown in ("Rank 1 of 2", "Streak: 1 day", "Next one: <t:1767312000:f>"):
        assert shown in text(bob)
    # Perfect play's score is left out for a player whose luck has beaten it.
    perfect = daily.perfect_total(
        daily.seed_for(world.store.secret, world.guild.id, date(2026, 1, 1))
    )
    assert (f"Perfect play scored {perfect}\n" in text(bob)) == (perfect <= total(bob))
    cy = await world.give_up(world.cy, await world.slash(world.cy, "daily"), times=3)
    assert f"Perfect play scored {perfect}\n" in text(cy)
    assert await world.board("daily") == [
        f"1. Ada · {total(ada)}",
        f"1. Bob · {total(ada)}",
        "3. Cy · 135",
    ]
    assert await world.board() == []
    assert f"Scored {total(ada)}\n`33.03` perfect play" in text(
        await world.click(world.ada, ada, "Review")
    )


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
async def test_a_box_that_is_unfinished_at_midnight_has_no_result(world, timer_runs):
    table = await world.slash(world.ada, "daily")
    if timer_runs:
        await world.jump(DAY)
    else:
        world.skew += DAY
    await world.click(world.ada, table, player.choose(as_json(table)))
    assert "That day is over" in text(table)
    assert world.query("SELECT * FROM dailies") == []
    assert "Streak: 1 day" in text(await play(world, world.ada))


async def test_a_missed_day_ends_the_streak(world):
    for days, streak in [(0, "1 day"), (1, "2 days"), (2, "1 day")]:
        await world.skip_days(days)
        assert f"Streak: {streak}\n" in text(await play(world, world.ada))


async def test_the_day_turns_at_the_servers_own_midnight(world):
    await move_to(world, "America/New_York")
    assert "1 Jan 2026" in text(await play(world, world.ada))
    await world.jump(29 * HOUR - 10)
    assert "Share" in buttons(await world.slash(world.ada, "daily"))
    await world.wait(10)
    assert "2 Jan 2026 · round 1/3" in text(await world.slash(world.ada, "daily"))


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
    _, headline, *bars, _ = text(shared).splitlines()
    assert headline == f"## Ada scored {total(result)}"
    assert len(bars) == 3
    for bar in bars:
        assert re.fullmatch("🟩+⬜+|🟨+ 🎉", bar)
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
    assert "You have had today's" in text(await world.slash(world.ada, "daily"))
    await world.restart(downtime=14 * HOUR)
    await world.tidy()
    assert world.query("SELECT * FROM daily_tickets") == []
    assert "Give up" in buttons(await world.slash(world.ada, "daily"))


async def test_a_daily_box_is_played_on_the_days_dice_and_the_lowest_total_ranks_first(world):
    await world.give_up(world.cy, await world.slash(world.cy, "daily"), times=3)
    assert "Rank 1 of 2" in text(await play(world, world.ada))
    assert "Rank 2 of 2" in text(await world.slash(world.cy, "daily"))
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
    await world.skip(8 * HOUR - 600)
    assert "Ends <t:1767312000:R>" in text(await world.slash(world.ada, "daily"))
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
    assert "`1.` Ada · 135" in shown
    assert "Bob" not in shown
