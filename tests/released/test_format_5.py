"""Each step of the migration to format 5 is checked on the databases that the releases left."""

import asyncio
import re
import shutil
from datetime import date, timedelta

import pytest

from bot.storage import migrations
from bot.storage.files.upgrade import bring_up_to_date
from tests.commands import query
from tests.released.reading import (
    AHEAD,
    CHANNEL_GONE,
    CHAT,
    DAY,
    EXCLUDED,
    FOLDER,
    FORBIDDEN,
    NEWCOMER,
    POST_CHANNEL,
    PRACTISER,
    UNPLAYED,
    column,
    game_on,
    ranking,
    since_format_2,
    since_format_3,
    since_format_4,
)
from tools import stored
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE, BOB, CAROL, GUILD
from tools.wire.standin import answer, until

HOUR = 3600


@pytest.fixture
def database(release, tmp_path):
    return shutil.copy(FOLDER / f"{release}.db", tmp_path / "shutbox.db")


def migrate(database, today=date(2026, 3, 10)):
    """Only the migrations run, and SQLite takes that day for today."""
    scripts = [script.replace("'now'", f"'{today}'") for script in migrations.scripts()]
    bring_up_to_date(database, scripts)


def values(database, sql, *parameters):
    return {value for (value,) in query(database, sql, *parameters)}


def note(database, key):
    return values(database, "SELECT value FROM notes WHERE key = ?", key)


# The database alone


def test_nothing_changes_but_what_is_declared(database, release):
    old = FOLDER / f"{release}.db"
    migrate(database)
    # Format 4 changed how a week is counted, and the notes are checked below.
    skipped = {"notes", "seasons"} if release.format == 3 else {"notes"}
    for table, names in stored.columns(old).items():
        if table not in skipped:
            was, now = (stored.kept_rows(each, table, names) for each in (old, database))
            assert was == (now & was if table in stored.GROWING_TABLES else now), table
    assert note(database, "secret") == values(old, "SELECT value FROM notes WHERE key = 'secret'")
    assert not note(database, "last_old_puzzle")
    assert not note(database, "shown_until")


def test_it_has_the_columns_and_indexes_of_a_new_database(database, tmp_path):
    migrate(database)
    migrate(new := tmp_path / "new.db")
    shape = "SELECT type, name, sql FROM sqlite_master ORDER BY name"
    assert query(database, shape) == query(new, shape)
    names = values(database, "SELECT name FROM sqlite_master")
    assert names.isdisjoint({"results_by_time", "totals_by_average", "totals_by_boxes"})


def test_no_result_says_any_longer_that_someone_tops_the_leaderboard(database):
    highlights = "SELECT highlight FROM games WHERE highlight NOT NULL"
    was = values(database, highlights)
    dropped = {each for each in was if each.startswith("first_place")}
    migrate(database)
    assert dropped
    assert values(database, highlights) == was - dropped


def test_a_daily_game_in_play_gets_the_hour_after_midnight(database, recorded):
    deadline = f"SELECT deadline FROM games WHERE id = {game_on(recorded['live']['daily'])}"
    (midnight,) = values(database, deadline)
    migrate(database)
    assert values(database, deadline) == {midnight + HOUR}


@since_format_4
def test_only_a_relaxed_turn_that_began_after_the_last_card_was_shown_is_unseen(database, recorded):
    seen, unseen = (game_on(recorded["live"][name]) for name in ("pinged", "relaxed"))
    query(database, "UPDATE games SET deadline = deadline - 60 WHERE id = ?", seen)
    migrate(database)
    assert note(database, "unseen") == {str(unseen)}


def test_with_no_note_of_what_was_shown_every_turn_counts_as_seen(database):
    query(database, "DELETE FROM notes WHERE key = 'shown_until'")
    migrate(database)
    assert note(database, "unseen") == {""}


@since_format_2
def test_no_game_that_was_over_is_left_with_a_ping_to_send(database):
    migrate(database)
    assert not query(database, "SELECT id FROM games WHERE ping_at AND phase = 'finished'")


@since_format_2
@pytest.mark.parametrize("stage", ["finished", "stopped"])
@pytest.mark.parametrize(
    "leaving_out",
    [
        f"INSERT INTO exclusions VALUES ({GUILD}, x'00', {BOB}, '')",
        f"UPDATE seats SET user_id = NULL WHERE user_id = {BOB}",
    ],
    ids=["excluded", "deleted"],
)
def test_a_party_that_is_over_leaves_out_whom_it_did(database, recorded, stage, leaving_out):
    over, still_open = game_on(recorded["finished"]["party"]), game_on(recorded["open"]["party"])
    entry = "SELECT id FROM games JOIN seats ON game_id = id WHERE party_id = ? AND user_id = ?"
    (bobs,) = values(database, entry, over, BOB)
    query(database, "UPDATE parties SET stage = ? WHERE id = ?", stage, over)
    query(database, leaving_out)
    query(database, "INSERT INTO exclusions VALUES (1, x'00', ?, '')", CAROL)  # in another server
    migrate(database)
    left_out = dict(query(database, "SELECT id, left_out FROM parties"))
    assert left_out[over] == str(bobs)
    assert left_out[still_open] is None


@since_format_2
def test_a_party_that_left_out_nobody_never_will(database, recorded):
    migrate(database)
    over = game_on(recorded["finished"]["party"])
    assert values(database, "SELECT left_out FROM parties WHERE id = ?", over) == {""}


def test_a_daily_post_is_on_if_it_had_a_channel_even_one_that_refused_it(database, release):
    migrate(database)
    expected = {GUILD: POST_CHANNEL} if release.format >= 2 else {}
    if release.format >= 4:
        expected |= {FORBIDDEN["guild"]: FORBIDDEN["channel"], CHANNEL_GONE["guild"]: None}
    posting = "SELECT guild_id, daily_channel FROM servers WHERE daily_post"
    assert dict(query(database, posting)) == expected


@since_format_4
def test_a_server_that_had_only_an_exclusion_gets_a_row_so_that_it_can_be_swept(database):
    was = values(database, "SELECT guild_id FROM servers")
    migrate(database)
    assert values(database, "SELECT guild_id FROM servers") - was == {UNPLAYED["guild"]}


@since_format_3
def test_a_puzzle_is_stored_for_just_the_days_that_someone_solved(database):
    solved = query(database, "SELECT DISTINCT guild_id, day FROM dailies WHERE kind = 'puzzle'")
    migrate(database)
    assert sorted(query(database, "SELECT guild_id, day FROM puzzles")) == sorted(solved)


@since_format_3
def test_an_attempt_that_ended_unsolved_gives_no_puzzle_and_is_no_solve(database, recorded):
    game = game_on(recorded["open"]["puzzle"])
    query(database, "DELETE FROM games WHERE kind = 'puzzle' AND id != ?", game)
    query(
        database,
        "UPDATE games SET phase = 'finished', boxes = replace(boxes, '||', '|timed_out|') "
        "WHERE id = ?",
        game,
    )
    migrate(database)
    assert query(database, "SELECT phase, boxes FROM games WHERE id = ?", game) == [("closed", "")]
    assert not query(database, "SELECT * FROM puzzles")
    assert BOB not in values(database, "SELECT user_id FROM newcomers WHERE has_solved")


@pytest.mark.parametrize("gone", ["puzzle", "practice_puzzle"])
def test_whoever_has_solved_a_puzzle_of_either_kind_is_known_to_have(database, release, gone):
    query(database, "DELETE FROM games WHERE kind = ?", gone)
    migrate(database)
    solvers = {
        (3, "practice_puzzle"): {ALICE},
        (4, "practice_puzzle"): {ALICE, BOB, EXCLUDED},
        (4, "puzzle"): {ALICE},
    }.get((release.format, gone), set())
    known = query(database, "SELECT guild_id, user_id FROM newcomers WHERE has_solved")
    assert set(known) == {(GUILD, user) for user in solvers}


@pytest.mark.parametrize("days", range(14))
def test_the_totals_of_last_week_are_made_again_on_any_day(database, days):
    today = date(2026, 3, 9) + timedelta(days)
    last_week = str(today - timedelta(today.weekday() + 7))
    rows = "SELECT *, typeof(points), typeof(given_away) FROM totals WHERE period = ?"
    was = query(database, rows, last_week)
    query(database, "DELETE FROM totals WHERE period = ?", last_week)  # as the release would
    migrate(database, today)
    assert was
    assert sorted(query(database, rows, last_week)) == sorted(was)


# The bot that takes it over


async def press(discord, user, card, label):
    return answer(await discord.click(user, card, label))


async def solve(discord, user, card):
    while "Start over" in buttons(card):
        card = await press(discord, user, card, player.solve(card))
    return card


async def cover(discord, user, **place):
    return answer(await discord.slash(user, "shutbox puzzle", **place))


def rolls_of(stored_box):
    return [tuple(map(int, roll)) for roll in re.findall(r"(\d)\+(\d):", stored_box)]


@since_format_3
async def test_an_attempt_goes_on_if_someone_has_solved_that_days_puzzle(upgraded, recorded):
    old = recorded["open"]["puzzle"]
    card = await press(upgraded, BOB, old, player.solve(old))
    assert player.rolls_to_play(card) == player.rolls_to_play(old)[1:]
    card = await press(upgraded, BOB, card, "Hint")
    assert re.search(r"Best: ([\d +]+)", text(card))[1] in player.flips(card)
    card = await press(upgraded, BOB, card, "Undo")
    assert player.rolls_to_play(card) == player.rolls_to_play(old)
    assert player.standing(card) == player.standing(old)
    assert "Solved in" in text(await solve(upgraded, BOB, card))
    assert column(upgraded, "SELECT tries FROM games WHERE id = ?", game_on(old)) == [1]


@since_format_3
async def test_a_latecomer_gets_the_same_puzzle_and_its_solution_stays(upgraded, recorded):
    solved = recorded["finished"]["puzzle"]
    assert "Solved in" in text(await press(upgraded, ALICE, solved, "Share"))
    card = await press(upgraded, NEWCOMER, await cover(upgraded, NEWCOMER), "Start")
    rolls = player.rolls_to_play(card)
    assert rolls[2:] == player.rolls_to_play(recorded["open"]["puzzle"])
    card = await solve(upgraded, NEWCOMER, card)
    hers, theirs = (
        column(upgraded, "SELECT boxes FROM games WHERE id = ?", game_on(each))[0]
        for each in (solved, card)
    )
    assert rolls_of(theirs) == rolls_of(hers)
    upgraded.set_clock(recorded["now"] + DAY)
    solution = await press(upgraded, ALICE, await cover(upgraded, ALICE), "Yesterday's solution")
    assert player.rolls_to_play(solution) == rolls


@since_format_3
async def test_yesterdays_solution_is_the_same_if_someone_solved_it(upgraded, release, recorded):
    solution = await press(upgraded, ALICE, recorded["finished"]["puzzle"], "Yesterday's solution")
    if release.format == 3:  # nobody had, so that day gets a new puzzle
        assert len(player.rolls_to_play(solution)) == 9
        return
    rolls = [(int(roll),) for roll in re.findall(r"(\d+) →", recorded["solution"])]
    assert player.rolls_to_play(solution) == rolls
    order = text(solution).splitlines()[-1].replace(" + ", "+")
    assert re.findall(r"[\d+]+", order) == re.findall(r"→ ([\d+]+)", recorded["solution"])


@since_format_4
@pytest.mark.parametrize(("name", "place"), [("sums puzzle", AHEAD), ("chat puzzle", CHAT)])
@pytest.mark.parametrize("restarts", [0, 1])
async def test_an_attempt_that_nobody_had_solved_starts_again_with_a_new_clock(
    upgraded, recorded, name, place, restarts
):
    old = recorded["open"][name]
    started = f"SELECT started_at FROM games WHERE id = {game_on(old)}"
    for _ in range(restarts):
        upgraded.process.terminate()
        await upgraded.exit_code(upgraded.process)
        await upgraded.launch()
    await asyncio.sleep(2)  # A step of the clock would be given back as an outage.
    came_back = upgraded.now
    card = await press(upgraded, BOB, old, next(iter(player.flips(old))))
    assert player.standing(card) == set(range(1, 10))
    assert list(map(len, player.rolls_to_play(card))) == [2] * 9
    assert column(upgraded, started)[0] > came_back - 1
    others = await press(upgraded, CAROL, await cover(upgraded, CAROL, **place), "Start")
    assert player.rolls_to_play(others) == player.rolls_to_play(card)
    await upgraded.kill()
    await upgraded.launch()
    assert "💎" in text(await solve(upgraded, BOB, card))
    assert column(upgraded, "SELECT user_id FROM dailies WHERE game_id = ?", game_on(old)) == [BOB]


@since_format_4
@pytest.mark.parametrize("label", ["5", "Start over"])
async def test_a_practice_puzzle_in_play_is_closed_with_a_button_for_another(
    upgraded, recorded, label
):
    closed = await press(upgraded, PRACTISER, recorded["open"]["practice puzzle"], label)
    assert list(buttons(closed)) == ["Practice"]
    another = await press(upgraded, PRACTISER, closed, "Practice")
    assert "Solved in" in text(await solve(upgraded, PRACTISER, another))


@since_format_4
async def test_a_post_that_was_refused_returns_but_not_to_a_deleted_channel(upgraded, recorded):
    upgraded.set_clock(recorded["now"] + DAY)
    await until(lambda: upgraded.rest.posted_in[FORBIDDEN["channel"]])
    await until(lambda: upgraded.rest.posted_in[POST_CHANNEL])
    assert upgraded.rest.posted_in[CHANNEL_GONE["channel"]] == []
    settings = await upgraded.slash(ALICE, "shutbox-admin settings", admin=True, **CHANNEL_GONE)
    assert "deleted" in text(answer(settings))


@since_format_4
async def test_undoing_an_exclusion_changes_no_rank_in_a_party_that_was_over(upgraded, recorded):
    async def ranks():
        party = recorded["finished"]["party with an excluded entrant"]
        listed = ranking(text(await press(upgraded, ALICE, party, "Standings")))
        return {player.user_named(name): rank for rank, name, _ in listed if rank}

    was = await ranks()
    assert set(was) == {BOB, CAROL}
    await upgraded.slash(ALICE, "shutbox-admin exclude", admin=True, player=EXCLUDED, undo=True)
    assert await ranks() == was
