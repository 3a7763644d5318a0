"""A month's points, its champion and streaks, as the post, the boards and stats show them."""

import re
from datetime import date

import pytest

from bot.game.calendar import Calendar
from bot.game.table import Kind
from tests.cogs.daily.test_post import SETTINGS, posts
from tests.cogs.support.test_outbox import fail
from tests.storage.history import finish
from tests.world import DAY, HOUR, shown, text

EXCLUDE = "shutbox-admin exclude"
DECEMBER_31, JANUARY_1 = date(2025, 12, 31), date(2026, 1, 1)


async def scored(world, day, kind=Kind.DAILY, **totals):
    """Results by name, for members of the world or for anyone else."""
    ids = {
        name: getattr(world, name).id if hasattr(world, name) else 1000 + ord(name[0])
        for name in totals
    }
    async with world.store.database.transaction() as db:
        await db.executemany(
            "INSERT OR IGNORE INTO players (guild_id, user_id, name) VALUES (?, ?, ?)",
            [(world.guild.id, ids[name], name.title()) for name in totals],
        )
    await finish(
        world.store, [(day, ids[name], totals[name]) for name in totals], world.guild.id, kind
    )


async def post_now(world):
    await world.slash(world.admin, SETTINGS, daily_post=True, daily_hour=0)
    await world.wait(2)
    return latest_post(world)


def latest_post(world):
    return text(shown(posts(world)[-1]))


async def titles(world, user):
    found = re.search("👑 Champion: (.*)", text(await world.slash(user, "stats")))
    return found and found[1]


async def lose_daily(world, user):
    return await world.give_up(user, await world.slash(user, "daily"), times=3)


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
    await world.slash(world.ada, "daily")  # which is left unfinished
    await restart_at(-10)
    assert await world.board("daily", period="this_month") == ["1. Ada · 2 (1)", "2. Bob · 1 (1)"]
    assert await titles(world, world.ada) is None
    assert len(posts(world)) == 1
    assert "👑" not in latest_post(world)

    for seconds in (1, 600):
        await restart_at(seconds)
        assert (
            f"👑 Ada is the champion of {ended}!\n-# Daily points\n🥇 `2` Ada\n🥈 `1` Bob\n"
            in latest_post(world)
        )
        assert f"{begun} leaders" not in latest_post(world)
        assert await world.board("daily", period="last_month") == [
            "1. Ada · 2 (1)",
            "2. Bob · 1 (1)",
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
    assert f"{begun} leaders: Bob (1)" in latest_post(world)

    await restart_at(DAY + 1)
    assert len(posts(world)) == 3
    assert "👑" not in latest_post(world)
    assert f"{begun} leaders: Bob (1)" in latest_post(world)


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
        "👑 (Ada and Bob|Bob and Ada) share the title.*\n.*\n🥇 `2` \\1\n🥉 `1` Cy\n", post
    )
    assert [await titles(world, user) for user in (world.ada, world.bob, world.cy)] == [
        "Dec 2025"
    ] * 2 + [None]
    page = text(await world.slash(world.ada, "leaderboard", board="daily", period="last_month"))
    assert "December 2025: final standings" in page
    assert page.count("👑") == 2


async def test_the_post_has_the_leaders_the_three_fastest_and_the_size_of_a_tie(world):
    await scored(world, JANUARY_1, Kind.PUZZLE, ada=9, bob=42, cy=65, dee=70)
    await scored(
        world, JANUARY_1, **dict.fromkeys(["eve", "fay", "gus", "hal", "ivy", "jo", "kit"], 11)
    )
    await world.restart(downtime=DAY)
    post = await post_now(world)
    assert "\n📅 January 2026 leaders: Ada (4) · Bob (3) · Cy (2)\n" in post
    assert "2026\nDaily puzzle\n🥇 `0:09` Ada\n🥈 `0:42` Bob\n🥉 `1:05` Cy\nDaily box\n" in post
    assert re.search(r"🥇 `11` 7 tied: \w+, \w+, \w+,? and 4 others\n-# 7 players", post)
    own = await world.click(world.mod, posts(world)[-1], "Puzzle")
    assert own.ephemeral
    assert "This box can be shut" in text(own)


async def test_the_daily_boards_obey_the_period(world):
    await scored(world, date(2025, 12, 20), ada=1, bob=2)
    await scored(world, DECEMBER_31, Kind.PUZZLE, cy=1)  # Wednesday
    await scored(world, JANUARY_1, ada=1, bob=2)
    await scored(world, JANUARY_1, Kind.PUZZLE, ada=30, bob=10, cy=20)
    today = {
        "daily": ["1. Ada · 1", "2. Bob · 2"],
        "puzzle": ["1. Bob · 0:10", "2. Cy · 0:20", "3. Ada · 0:30"],
    }
    for board, lines in today.items():
        assert await world.board(board) == await world.board(board, period="all_time") == lines
    for period, lines in {
        "this_month": ["1. Bob · 4 (2)", "2. Ada · 3 (2)", "3. Cy · 2 (1)"],
        "this_week": ["1. Bob · 4 (2)", "2. Ada · 3 (2)", "2. Cy · 3 (2)"],
        "last_month": ["1. Ada · 2 (1)", "2. Bob · 1 (1)", "2. Cy · 1 (1)"],
    }.items():
        for board in ("standings", "daily", "puzzle"):
            assert await world.board(board, world.mod, period=period) == lines


async def test_a_result_has_its_points_so_far_and_offers_the_weeks_standings(world):
    box = await lose_daily(world, world.ada)
    assert "⭐ 1 point so far" in text(box)
    await world.solve_puzzle(world.ada, 9)
    puzzle = await world.solve_puzzle(world.bob, 3)
    assert "⭐ 2 points so far" in text(puzzle)
    assert re.search(r"Next one: <t:\d+:f>", text(puzzle))
    for user, result in [(world.ada, box), (world.bob, puzzle)]:
        page = await world.click(user, result, "Standings")
        assert page.ephemeral
        assert "This week\n## Standings" in text(page)
        assert "`1.` Ada · 2 (2) 🥇\n`1.` Bob · 2 (1) 🥇" in text(page)
        assert "This month" in text(await world.choose(user, page, "month"))


def week_lines(world):
    return [line for line in latest_post(world).splitlines() if "wins the week" in line]


async def test_the_first_post_after_a_week_names_whoever_had_the_best_four_days(world):
    await post_now(world)
    for day in (date(2026, 1, number) for number in range(5, 12)):
        await scored(world, day, ada=2, **({"bob": 1} if day.day < 8 else {}))
    await world.restart(downtime=12 * DAY)  # Tuesday: Ada has had 7 points, and Bob 6
    await world.wait(2)
    assert week_lines(world) == ["### 🏆 Bob wins the week!"]
    await world.skip_days(1)
    assert week_lines(world) == []


async def test_a_tied_week_is_one_line(world):
    await scored(world, date(2025, 12, 28), ada=1, bob=1, cy=2)
    await post_now(world)
    assert re.fullmatch("🏆 Each of (Ada and Bob|Bob and Ada) wins the week!", *week_lines(world))


async def test_only_a_servers_first_post_says_what_the_games_are(world):
    told = ("Every roll is shown", "Three rounds, with the same rolls")
    first = await post_now(world)
    for each in told:
        assert each in first
    await world.skip_days(1)
    assert not any(each in latest_post(world) for each in told)


@pytest.mark.parametrize(("total", "is_said"), [(0, False), (135, True)])
async def test_perfect_play_is_quoted_only_if_it_did_no_worse(world, total, is_said):
    world.store.secret = b"two days that differ"
    await scored(world, DECEMBER_31, ada=total)
    assert ("Perfect play" in await post_now(world)) == is_said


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
    assert text(await world.slash(world.bob, "stats", player=world.ada)).splitlines()[-5:] == [
        "`4` Days played",
        "`20.7` Average total",
        "`0:42` Best time",
        "`2` Streak (best 2)",
        "👑 Champion: 12/2025 · 10/2025",
    ]


async def test_a_deleted_player_holds_no_title_and_others_keep_their_points(world):
    await scored(world, DECEMBER_31, ada=1, bob=2, cy=3)
    await world.delete_data(world.ada)
    await world.delete_data(world.cy)
    post = await post_now(world)
    assert "Bob is the champion of December 2025!\n-# Daily points\n🥇 `2` Bob\n" in post
    assert "Former player" not in post
    assert await titles(world, world.bob) == "Dec 2025"


async def test_stats_lead_with_the_daily_games_for_someone_who_plays_nothing_else(world):
    await scored(world, JANUARY_1, ada=31)
    lines = text(await world.slash(world.ada, "stats")).splitlines()
    assert lines[:4] == ["-# Stats", "### Ada", "Daily games", "`1` Day played"]


async def test_an_exclusion_and_a_reset_recount_and_say_so(world):
    await scored(world, DECEMBER_31, ada=1, bob=2, cy=3)
    assert await titles(world, world.ada) == "Dec 2025"
    assert "recounted" in text(await world.slash(world.admin, EXCLUDE, player=world.ada))
    post = await post_now(world)
    assert "Bob is the champion of December 2025!\n-# Daily points\n🥇 `2`" in post
    assert "Ada" not in post
    assert [await titles(world, user) for user in (world.ada, world.bob)] == [None, "Dec 2025"]
    assert "recounted" in text(await world.slash(world.admin, EXCLUDE, player=world.ada, undo=True))
    assert [await titles(world, user) for user in (world.ada, world.bob)] == ["Dec 2025", None]
    question = await world.slash(world.admin, "shutbox-admin reset", player=world.cy)
    assert "recounted" in text(question)
    await world.click(world.admin, question, "Yes, reset")
    assert await world.board("daily", period="last_month") == ["1. Ada · 2 (1)", "2. Bob · 1 (1)"]
    question = await world.slash(world.admin, "shutbox-admin reset")
    assert "titles go too" in text(question)
    await world.click(world.admin, question, "Yes, reset")
    assert await titles(world, world.ada) is None


@pytest.mark.parametrize("how", ["stopped", "suspended", "cut off from Discord"])
async def test_a_day_that_the_bot_was_away_for_breaks_no_streak(world, how):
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
    assert "-# 4 Jan 2026" in latest_post(world)
    assert "Played here 1 day in a row" in latest_post(world)
    await world.restart()
    assert "Streak: 2 days" in text(await lose_daily(world, world.ada))
    assert "`2` Streak (best 2)" in text(await world.slash(world.ada, "stats"))


@pytest.mark.xfail(strict=True, reason="the post does not wait for the absence to be saved")
async def test_a_post_that_is_due_as_the_machine_wakes_keeps_its_streak_on_a_slow_disk(
    world, monkeypatch
):
    note_absence = world.store.dailies.note_absence

    async def note_slowly(since, until):
        await world.bot.app.background.pause(1)
        await note_absence(since, until)

    await lose_daily(world, world.ada)
    await post_now(world)
    monkeypatch.setattr(world.store.dailies, "note_absence", note_slowly)
    await world.jump(3 * DAY)
    await world.wait(10)
    assert "-# 4 Jan 2026" in latest_post(world)
    assert "Played here 1 day in a row" in latest_post(world)


async def test_a_day_that_the_bot_was_up_for_most_of_breaks_a_streak(world):
    await lose_daily(world, world.ada)
    await world.restart(downtime=DAY + 11 * HOUR)
    await world.wait(2)
    await world.skip(14 * HOUR)
    assert "Played here" not in await post_now(world)
    assert "Streak: 1 day" in text(await lose_daily(world, world.ada))


async def test_a_clock_that_was_briefly_a_year_ahead_excuses_none_of_that_year(world):
    for step in (365 * DAY, -365 * DAY):
        await world.jump(step)
        await world.wait(31)
    await lose_daily(world, world.ada)
    await world.skip_days(2)
    assert "Streak: 1 day" in text(await lose_daily(world, world.ada))


async def test_a_move_west_does_not_reopen_a_month(world):
    await scored(world, DECEMBER_31, ada=1)
    await world.slash(world.admin, SETTINGS, timezone="Honolulu")
    await world.solve_puzzle(world.bob)
    assert await world.board("daily", period="last_month") == ["1. Ada · 1 (1)"]
