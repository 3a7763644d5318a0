"""Each branch of erasure takes what it should, and leaves what is beside it."""

from datetime import UTC, date, datetime, timedelta

import pytest

from bot.game.table import Kind
from bot.storage.erasure import Scope
from bot.storage.puzzles import KEPT_DAYS
from bot.storage.sql import insert
from tests.commands import rows
from tests.storage.history import FIRST_DAY, fill, finish
from tests.world import DAY, HOUR

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC).timestamp()
LATEST = NOW + 10 * DAY
"""The later of the two readings of the clock that a sweep is given."""


async def put(store, table, **values):
    """Insert a row, with a 1 in each required column that is not named."""
    required = f"""SELECT name FROM pragma_table_info('{table}')
        WHERE "notnull" AND dflt_value IS NULL"""
    values = {name: 1 for (name,) in await rows(store.database, required)} | values
    await store.database.write(insert(table, list(values)), tuple(values.values()))


async def column(store, name, source):
    return [value for (value,) in await rows(store.database, f"SELECT {name} FROM {source}")]


async def rows_of_server(store, guild):
    """Return a server's rows in every table that has a column for it."""
    source = "sqlite_master AS t, pragma_table_info(t.name) AS c WHERE c.name = 'guild_id'"
    return {
        table: await rows(store.database, f"SELECT * FROM {table} WHERE guild_id = {guild}")
        for table in await column(store, "t.name", f"{source} AND t.name != 'erasures'")
    }


@pytest.fixture
async def servers(store):
    """Servers 1 and 2 each have a row in every table."""
    for guild in (1, 2):
        await fill(store, 2, guild, first_id=100 * guild)
        await store.seasons.settle(lambda _: date(2024, 1, 2))
        await store.exclusions.add(guild, 9, "P9")
        for table in ("parties", "daily_posts", "daily_tickets", "excused_days", "puzzles"):
            await put(store, table, guild_id=guild)
    for table, found in (await rows_of_server(store, 1)).items():
        assert found, f"Give {table} a row here."


async def test_erasing_a_server_empties_every_table_of_it_and_of_no_other(store, servers):
    other = await rows_of_server(store, 2)
    await store.erasures.erase(Scope(1))
    for table, left in (await rows_of_server(store, 1)).items():
        assert left == [], table
    assert await column(store, "game_id", "seats WHERE game_id < 200") == []
    assert await rows_of_server(store, 2) == other


async def test_a_reset_takes_results_and_leaves_games_settings_and_tickets(store, servers):
    before = await rows_of_server(store, 1)
    other = await rows_of_server(store, 2)
    await store.erasures.erase(Scope(1, None, before=1000))
    taken = {"results", "totals", "dailies", "seasons", "unsettled_days", "players"}
    for table, left in (await rows_of_server(store, 1)).items():
        assert left == ([] if table in taken else before[table]), table
    assert await rows_of_server(store, 2) == other


async def test_a_reset_of_one_player_leaves_other_players_and_their_other_servers(store, servers):
    other = await rows_of_server(store, 2)
    await store.erasures.erase(Scope(1, 1, before=1000))
    for table in ("results", "totals", "players"):
        assert set(await column(store, "user_id", f"{table} WHERE guild_id = 1")) == {2}, table
    assert await column(store, "user_id", "dailies WHERE guild_id = 1") == []
    assert len(await column(store, "game_id", "seats WHERE user_id = 1")) == 12
    assert await rows_of_server(store, 2) == other


@pytest.mark.parametrize("whose", [(1, None), (1, 1), (None, 1)])
async def test_games_from_after_the_request_are_spared(store, whose):
    await fill(store, 2)  # The first day's games are 1 to 3, and the second day's are 4 to 6.
    await store.erasures.erase(Scope(*whose, before=4))
    assert set(await column(store, "game_id", "results WHERE user_id = 1")) == {4, 5}
    assert await column(store, "game_id", "dailies WHERE user_id = 1") == [6]
    assert await column(store, "boxes", "totals WHERE user_id = 1 AND period = 'all'") == [2]
    assert await column(store, "name", "players WHERE user_id = 1") == ["P1"]
    assert await column(store, "game_id", "seats WHERE user_id = 1 AND game_id >= 4") == [4, 5, 6]


@pytest.mark.parametrize("spared", ["results", "dailies"])
async def test_a_name_stays_for_as_long_as_either_sort_of_result_needs_it(store, spared):
    await fill(store, 1, first_id=10)
    await store.database.write(f"DELETE FROM {'dailies' if spared == 'results' else 'results'}")
    await store.erasures.erase(Scope(1, 1, before=10))
    assert await column(store, "name", "players WHERE user_id = 1") == ["P1"]


async def test_a_deletion_takes_games_played_alone_and_only_the_seat_of_any_other(store):
    await fill(store, 2)  # Games 2 and 5 are against user 2.
    await store.database.write("UPDATE games SET party_id = 50 WHERE id = 4")
    await store.erasures.erase(Scope(user_id=1))
    assert await column(store, "id", "games ORDER BY id") == [2, 4, 5]
    seats = await rows(store.database, "SELECT game_id, user_id, name FROM seats ORDER BY 1, 2")
    assert seats == [(2, None, ""), (2, 2, "P2"), (4, None, ""), (5, None, ""), (5, 2, "P2")]
    assert await column(store, "user_id", "newcomers") == [2]


@pytest.mark.parametrize("scope", [Scope(1), Scope(user_id=1)], ids=["server", "player"])
async def test_a_game_in_play_is_left_alone(store, scope):
    await fill(store, 1)
    await store.database.write("UPDATE games SET phase = 'playing' WHERE id = 1")
    await store.erasures.erase(scope)
    assert await column(store, "game_id", "seats WHERE user_id = 1") == [1]


async def test_a_deletion_takes_the_name_off_that_players_exclusion_and_keeps_its_code(store):
    for user in (1, 2):
        await store.exclusions.add(1, user, f"P{user}")
    await store.erasures.erase(Scope(user_id=1))
    left = await rows(store.database, "SELECT user_id, name FROM exclusions ORDER BY 1")
    assert left == [(None, None), (2, "P2")]


async def test_a_deleted_players_daily_result_stays_nameless_where_others_may_have_beaten_it(store):
    await fill(store, 1)
    await finish(store, [(FIRST_DAY, 7, 0)])
    await store.erasures.erase(Scope(user_id=1))
    assert await column(store, "user_id", "dailies ORDER BY game_id") == [-3, 7]


@pytest.mark.parametrize("why", ["excluded", "in a DM"])
async def test_a_deleted_players_daily_result_goes_where_it_gave_nobody_a_point(store, why):
    await fill(store, 1)
    await fill(store, 1, guild=2, first_id=11)
    await finish(store, [(FIRST_DAY, 7, 0)])
    if why == "excluded":
        await store.exclusions.add(1, 1, "P1")
        await store.exclusions.add(2, 7, "P7")
    else:
        await store.database.write("UPDATE games SET venue = 'dm' WHERE guild_id = 1")
    await store.erasures.erase(Scope(user_id=1))
    assert await column(store, "user_id", "dailies ORDER BY game_id") == [-13, 7]


async def test_a_request_is_unfinished_until_it_is_done_and_then_names_nobody(store):
    for request_id in (5, 6):
        await store.erasures.record(request_id, Scope(1, 2, 3))
    await store.erasures.finish(5, NOW)
    assert await store.erasures.unfinished() == {6: Scope(1, 2, 3)}
    done = await rows(store.database, "SELECT * FROM erasures WHERE card_id = 5")
    assert done == [(5, None, None, None, NOW)]


@pytest.mark.parametrize(
    ("kind", "phase", "hours_ago", "is_kept"),
    [
        ("practice", "finished", 25, False),
        ("practice", "finished", 23, True),
        ("practice", "playing", 25, True),
        ("practice_puzzle", "finished", 25, True),
        ("public", "closed", 25, False),
        ("public", "closed", 23, True),
        ("public", "finished", 10_000, True),
        ("daily", "finished", 10_000, True),
    ],
)
async def test_a_sweep_takes_closed_and_disposable_games_a_day_after_their_end(
    store, kind, phase, hours_ago, is_kept
):
    await put(store, "games", kind=kind, phase=phase, deadline=NOW - hours_ago * HOUR)
    await store.erasures.sweep(NOW, LATEST, [Kind.PRACTICE])
    assert await column(store, "kind", "games") == ([kind] if is_kept else [])


@pytest.mark.parametrize(
    ("seconds", "kept"), [(-1, ["2026-03-09", "2026-03-10"]), (0, ["2026-03-10"])]
)
async def test_a_ticket_is_swept_once_its_day_is_over_in_every_zone(store, seconds, kept):
    for day in ("2026-03-08", "2026-03-09", "2026-03-10"):
        await put(store, "daily_tickets", day=day)
    await store.erasures.sweep(NOW + seconds, LATEST)
    assert await column(store, "day", "daily_tickets ORDER BY day") == kept


async def test_the_outbox_is_swept_of_what_is_two_days_old_or_dated_far_ahead(store):
    untils = {
        "old": NOW - 2 * DAY - 1,
        "recent": NOW - 2 * DAY + 1,
        "soon": LATEST + 4 * DAY - 1,
        "far ahead": LATEST + 4 * DAY + 1,
    }
    for key, until in untils.items():
        await put(store, "outbox", key=key, until=until)
    await store.erasures.sweep(NOW, LATEST)
    assert await column(store, "key", "outbox ORDER BY until") == ["recent", "soon"]


async def test_only_a_post_that_is_dated_far_ahead_is_swept(store):
    times = {"old": 0, "soon": LATEST + 2 * DAY - 1, "far ahead": LATEST + 2 * DAY + 1}
    for day, at in times.items():
        await put(store, "daily_posts", day=day, at=at)
    await store.erasures.sweep(NOW, LATEST)
    assert await column(store, "day", "daily_posts ORDER BY at") == ["old", "soon"]


@pytest.mark.parametrize(
    ("stage", "days_ago", "is_given_up"),
    [("finished", 31, True), ("stopped", 31, True), ("finished", 29, False), ("open", 31, False)],
)
async def test_an_ended_partys_scoreboard_is_given_up_on_after_30_days(
    store, stage, days_ago, is_given_up
):
    await put(store, "parties", stage=stage, deadline=NOW - days_ago * DAY)
    await store.erasures.sweep(NOW, LATEST)
    assert await store.database.value("SELECT is_shown FROM parties") == is_given_up


async def test_a_sweep_prunes_totals_by_the_earlier_reading_of_the_clock(store):
    await fill(store, 1)
    before = await rows(store.database, "SELECT * FROM totals")
    await store.erasures.sweep(datetime(2024, 1, 2, tzinfo=UTC).timestamp(), LATEST)
    assert await rows(store.database, "SELECT * FROM totals") == before


async def test_a_puzzle_is_kept_for_as_long_as_its_solution_can_be_seen(store):
    oldest = date(2026, 3, 10) - timedelta(days=KEPT_DAYS + 1)  # for a zone that is a day behind
    for day in (oldest - timedelta(days=1), oldest):
        await put(store, "puzzles", day=str(day))
    await store.erasures.sweep(NOW, LATEST)
    assert await column(store, "day", "puzzles") == [str(oldest)]
