"""A month's points, its champion and streaks, as the post, the boards and stats show them."""

import re
from datetime import date

import pytest

from bot.game.calendar import Calendar
from bot.game.table import Kind
from tests.cogs.daily.days import (
    EXCLUDE,
    SETTINGS,
    latest_post,
    lose_daily,
    post_now,
    posts,
    scored,
    section,
)
from tests.cogs.support.test_outbox import fail
from tests.world import DAY, HOUR, text

DECEMBER_31, JANUARY_1 = date(2025, 12, 31), date(2026, 1, 1)


async def titles(world, user):
    found = re.search("👑 Champion of (.*)", text(await world.slash(user, "stats")))
    return found and found[1]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
@pytest.mark.parametrize(
    ("first", "ended", "begun"),
    [
        (date(2026, 3, 1), "February 2026", "March 2026"),
        (date(2027, 1, 1), "December 2026", "January 2027"),
    ],
)
async def test_the_turn_of_a_month_and_of_a_year_with_a_restart_at_each_step(
    world, zone, first, ended, begun
):
    async def restart_at(seconds_from_midnight):
        await world.restart(Calendar(zone).start_of(first) + seconds_from_midnight - world.now)
        await world.wait(2)

    await world.slash(world.admin, SETTINGS, timezone=zone)
    await restart_at(-HOUR)
    await world.slash(world.admin, SETTINGS, daily_post=True, daily_hour=0)
    await world.wait(2)
    await world.solve_puzzle(world.ada, 5)
    await world.solve_puzzle(world.bob, 9)
    await restart_at(-10)
    assert await world.board("daily", period="this_month") == [
        "1. Ada · 2 points",
        "2. Bob · 1 point",
    ]
    assert await titles(world, world.ada) is None
    assert len(posts(world)) == 1
    assert "👑" not in latest_post(world)

    for seconds in (1, 600):
        await restart_at(seconds)
        assert f"👑 Ada is the champion of {ended}!\n-# 2 points\n" in latest_post(world)
        assert await world.board("daily", period="last_month") == [
            "1. Ada · 2 points",
            "2. Bob · 1 point",
        ]
        assert await world.board("daily", period="this_month") == []
        assert len(posts(world)) == 2
    assert [await titles(world, user) for user in (world.ada, world.bob)] == [
        ended[:3] + ended[-5:],
        None,
    ]
    assert "Streak: 2 days" in text(await world.solve_puzzle(world.bob))
    await world.wait(2)
    assert "👑 Ada" in latest_post(world)
    page = await world.slash(world.ada, "leaderboard", board="standings", period="this_month")
    assert begun in text(page)
    assert section(text(page), "-# In each daily game") == ["🥇 Bob · 1 point"]

    await restart_at(DAY + 1)
    assert len(posts(world)) == 3
    assert "👑" not in latest_post(world)
    page = await world.slash(world.ada, "leaderboard", board="standings", period="this_month")
    assert begun in text(page)
    assert section(text(page), "-# In each daily game") == ["🥇 Bob · 1 point"]


@pytest.mark.parametrize("days_away", [5, 40])
async def test_the_first_post_to_go_out_names_the_champion_however_late(world, days_away):
    await post_now(world)
    await scored(world, JANUARY_1, ada=1, bob=2)
    await world.restart(downtime=(30 + days_away) * DAY)
    await world.wait(2)
    assert "Ada is the champion of January 2026" in latest_post(world)
    await world.skip_days(1)
    assert len(posts(world)) == 3
    assert "champion" not in latest_post(world)


async def test_a_post_that_discord_refused_leaves_the_champion_to_the_next(world):
    await scored(world, DECEMBER_31, ada=1)
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await world.slash(world.admin, SETTINGS, daily_post=True, daily_hour=0)
    await world.wait(2)
    assert len(world.logged()) == 1
    assert posts(world) == []
    await world.skip_days(1)
    assert "Ada is the champion of December 2025" in await post_now(world)


async def test_a_post_that_may_not_have_arrived_is_sent_again_and_the_next_names_no_champion(world):
    await scored(world, DECEMBER_31, ada=1)
    fail(world, 503)
    await world.slash(world.admin, SETTINGS, daily_post=True, daily_hour=0)
    await world.wait(10)
    await world.stop()
    world.env.backend.faults.clear()
    world.skew += HOUR
    await world.start()
    await world.wait(3)
    assert len(world.logged()) == 1
    assert "Ada is the champion of December 2025" in latest_post(world)
    await world.skip_days(1)
    assert len(posts(world)) == 2
    assert "champion" not in latest_post(world)


async def test_a_tie_shares_the_title(world):
    await scored(world, DECEMBER_31, ada=5, bob=5, cy=9)
    post = await post_now(world)
    assert re.search(
        "👑 (Ada and Bob|Bob and Ada) are the champions of December 2025!\n-# 2 points\n", post
    )
    assert [await titles(world, user) for user in (world.ada, world.bob, world.cy)] == [
        "Dec 2025"
    ] * 2 + [None]
    page = text(await world.slash(world.ada, "leaderboard", board="daily", period="last_month"))
    assert "December 2025\n## Standings" in page
    assert page.count("👑") == 2


async def test_the_post_has_yesterdays_best_the_weeks_leaders_and_the_size_of_a_tie(world):
    await scored(world, JANUARY_1, Kind.PUZZLE, ada=9, bob=42, cy=65, dee=70)
    await scored(
        world, JANUARY_1, **dict.fromkeys(["eve", "fay", "gus", "hal", "ivy", "jo", "kit"], 11)
    )
    await world.restart(downtime=DAY)
    post = await post_now(world)
    assert section(post, "This week's leaders") == [
        "`1.` Ada · 4 points",
        "`2.` Bob · 3 points",
        "`3.` Cy · 2 points",
    ]
    assert re.search(r"\nDaily box: \w+, \w+,? and 5 others · scored 11\n", post)
    assert "\nDaily puzzle: Ada · took 0:09\n" in post


async def test_the_daily_boards_obey_the_period(world):
    await scored(world, date(2025, 12, 20), ada=1, bob=2)
    await scored(world, DECEMBER_31, Kind.PUZZLE, cy=1)  # Wednesday
    await scored(world, JANUARY_1, ada=1, bob=2)
    await scored(world, JANUARY_1, Kind.PUZZLE, ada=30, bob=10, cy=20)
    today = {
        "daily": ["1. Ada · scored 1", "2. Bob · scored 2"],
        "puzzle": ["1. Bob · took 0:10", "2. Cy · took 0:20", "3. Ada · took 0:30"],
    }
    for board, lines in today.items():
        assert await world.board(board) == lines
    for period, lines in {
        "this_month": ["1. Bob · 4 points", "2. Ada · 3 points", "3. Cy · 2 points"],
        "this_week": ["1. Bob · 4 points", "2. Ada · 3 points", "2. Cy · 3 points"],
        "last_month": ["1. Ada · 2 points", "2. Bob · 1 point", "2. Cy · 1 point"],
        "last_week": [],
    }.items():
        for board in ("standings", "daily", "puzzle"):
            assert await world.board(board, world.mod, period=period) == lines


async def test_a_result_has_its_players_week_and_offers_the_weeks_standings(world):
    box = await lose_daily(world, world.ada)
    assert "⭐ You have 1 point for the week." in text(box)
    await world.solve_puzzle(world.ada, 9)
    puzzle = await world.solve_puzzle(world.bob, 3)
    assert "you rank 1 of 2, with 2 points." in text(puzzle)
    for user, result in [(world.ada, box), (world.bob, puzzle)]:
        page = await world.click(user, result, "Standings")
        assert page.ephemeral
        assert "The week of 29 Dec 2025\n## Standings" in text(page)
        assert "🥇 Ada · 2 points\n🥇 Bob · 2 points" in text(page)
        assert "January 2026" in text(await world.choose(user, page, "month"))


def week_lines(world):
    return [line for line in latest_post(world).splitlines() if "🏆" in line]


async def test_the_first_post_after_a_week_names_whoever_had_the_best_four_days(world):
    await post_now(world)
    for day in (date(2026, 1, number) for number in range(5, 12)):
        await scored(world, day, ada=2, **({"bob": 1} if day.day < 8 else {}))
    await world.restart(downtime=12 * DAY)  # Tuesday: Ada has had 7 points, and Bob 6
    await world.wait(2)
    assert week_lines(world) == ["### 🏆 Bob wins the week of 5 Jan!"]
    await world.skip_days(1)
    assert week_lines(world) == []


async def test_a_tied_week_is_one_line(world):
    await scored(world, date(2025, 12, 28), ada=1, bob=1, cy=2)
    await post_now(world)
    assert re.fullmatch(
        "### 🏆 (Ada and Bob|Bob and Ada) share the week of 22 Dec!", *week_lines(world)
    )


@pytest.mark.parametrize("how", ["delete", "reset"])
async def test_a_deletion_or_a_reset_corrects_todays_post(world, how):
    await scored(world, DECEMBER_31, ada=1, bob=2)
    assert "Ada is the champion" in await post_now(world)
    if how == "delete":
        await world.delete_data(world.ada)
    else:
        question = await world.slash(world.admin, "shutbox-admin reset", player=world.ada)
        await world.click(world.admin, question, "Yes, reset")
    await world.wait(2)
    assert "Bob is the champion" in latest_post(world)
    assert "Ada" not in latest_post(world)


async def test_a_days_points_are_stored_as_it_closes_with_nobody_asking(world):
    await lose_daily(world, world.ada)
    await world.wait(60)
    assert world.query("SELECT points FROM dailies") == [(None,)]
    await world.skip_days(1)
    await world.wait(60)
    assert world.query("SELECT points FROM dailies") == [(1,)]


async def test_stats_show_titles_by_month_and_the_daily_record(world):
    await scored(world, date(2025, 10, 9), ada=10, bob=20)
    await scored(world, date(2025, 11, 9), ada=21, bob=20)
    await scored(world, DECEMBER_31, Kind.PUZZLE, ada=75)
    await scored(world, JANUARY_1, Kind.PUZZLE, ada=42)
    await scored(world, JANUARY_1, ada=31)
    assert text(await world.slash(world.bob, "stats", player=world.ada)).splitlines()[-7:] == [
        "`4` days played",
        "`20.7` average in the daily box (3 rounds)",
        "`0:42` best time in the puzzle",
        "`2` days in a row now",
        "`1` week won",
        "`2` months won",
        "👑 Champion of Dec 2025 and Oct 2025",
    ]


async def test_a_deleted_player_holds_no_title_and_others_keep_their_points(world):
    await scored(world, DECEMBER_31, ada=1, bob=2, cy=3)
    await world.delete_data(world.ada)
    await world.delete_data(world.cy)
    post = await post_now(world)
    assert "Bob is the champion of December 2025!\n-# 2 points\n" in post
    assert "Former player" not in post
    assert await titles(world, world.bob) == "Dec 2025"


async def test_stats_show_the_daily_games_of_someone_who_plays_nothing_else(world):
    await scored(world, JANUARY_1, ada=31)
    stats = await world.slash(world.ada, "stats")
    assert not stats.ephemeral
    assert section(text(stats), "Daily games") == [
        "`1` day played",
        "`31.0` average in the daily box (3 rounds)",
    ]


async def test_an_exclusion_and_a_reset_recount_and_say_so(world):
    await scored(world, DECEMBER_31, ada=1, bob=2, cy=3)
    assert await titles(world, world.ada) == "Dec 2025"
    assert "recalculated" in text(await world.slash(world.admin, EXCLUDE, player=world.ada))
    post = await post_now(world)
    assert "Bob is the champion of December 2025!\n-# 2 points\n" in post
    assert "Ada" not in post
    assert [await titles(world, user) for user in (world.ada, world.bob)] == [None, "Dec 2025"]
    assert "recalculated" in text(
        await world.slash(world.admin, EXCLUDE, player=world.ada, undo=True)
    )
    assert [await titles(world, user) for user in (world.ada, world.bob)] == ["Dec 2025", None]
    question = await world.slash(world.admin, "shutbox-admin reset", player=world.cy)
    assert "recalculated" in text(question)
    await world.click(world.admin, question, "Yes, reset")
    assert await world.board("daily", period="last_month") == [
        "1. Ada · 2 points",
        "2. Bob · 1 point",
    ]
    question = await world.slash(world.admin, "shutbox-admin reset")
    assert "winners of every week and month are removed too" in text(question)
    await world.click(world.admin, question, "Yes, reset")
    assert await titles(world, world.ada) is None


@pytest.mark.parametrize("how", ["stopped", "suspended", "cut off from Discord"])
async def test_a_day_that_the_bot_was_away_for_breaks_no_streak(world, how):
    await scored(world, DECEMBER_31, ada=1)
    await lose_daily(world, world.ada)
    await post_now(world)
    if how == "stopped":
        await world.restart(downtime=3 * DAY)
    elif how == "suspended":
        await world.slash(world.admin, SETTINGS, daily_post=False)
        await world.jump(3 * DAY)
        await post_now(world)
    else:
        await world.slash(world.admin, SETTINGS, daily_post=False)
        await world.dispatch("shard_disconnect", 0)
        await world.stall(3 * DAY)
        await world.dispatch("shard_resumed", 0)
        await post_now(world)
    await world.wait(2)
    assert "Daily games for 4 Jan 2026" in latest_post(world)
    assert "This server has played 2 days in a row" in latest_post(world)
    await world.restart()
    assert "Streak: 3 days" in text(await lose_daily(world, world.ada))
    assert "`3` days in a row now" in text(await world.slash(world.ada, "stats"))


async def test_a_post_that_is_due_as_the_machine_wakes_keeps_its_streak_on_a_slow_disk(
    world, monkeypatch
):
    note_absence = world.store.absences.note_absence

    async def note_slowly(since, until):
        await world.bot.app.background.pause(1)
        await note_absence(since, until)

    await scored(world, DECEMBER_31, ada=1)
    await lose_daily(world, world.ada)
    await post_now(world)
    monkeypatch.setattr(world.store.absences, "note_absence", note_slowly)
    await world.jump(3 * DAY)
    await world.wait(10)
    assert "Daily games for 4 Jan 2026" in latest_post(world)
    assert "This server has played 2 days in a row" in latest_post(world)


async def test_a_day_that_the_bot_was_up_for_most_of_breaks_a_streak(world):
    await scored(world, DECEMBER_31, ada=1)
    await lose_daily(world, world.ada)
    await world.restart(downtime=DAY + 11 * HOUR)
    await world.wait(2)
    await world.skip(14 * HOUR)
    assert "in a row" not in await post_now(world)
    assert "Streak" not in text(await lose_daily(world, world.ada))


async def test_a_clock_that_was_briefly_a_year_ahead_excuses_none_of_that_year(world):
    for step in (365 * DAY, -365 * DAY):
        await world.jump(step)
        await world.wait(31)
    await lose_daily(world, world.ada)
    await world.skip_days(2)
    await world.wait(31)  # The bot notes every 30 seconds that it is up.
    assert "Streak" not in text(await lose_daily(world, world.ada))


async def test_a_move_west_does_not_reopen_a_month(world):
    await scored(world, DECEMBER_31, ada=1)
    await world.slash(world.admin, SETTINGS, timezone="Honolulu")
    await world.solve_puzzle(world.bob)
    assert await world.board("daily", period="last_month") == ["1. Ada · 1 point"]
