import asyncio
import itertools
import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest

from bot.game.calendar import Calendar
from bot.storage import ledger
from bot.storage.erasure import Scope
from bot.storage.errors import NotSaved
from bot.storage.store import Store
from tests.commands import rows
from tests.storage.history import fill, finish

MANY = 2 * ledger.CHUNK + 1


async def rows_about(store, user):
    tables = ("seats", "results", "totals", "dailies", "players")
    return [
        (await rows(store.database, f"SELECT count(*) FROM {t} WHERE user_id = {user}"))[0][0]
        for t in tables
    ]


async def test_deleting_a_player_goes_on_past_the_first_chunk(store):
    await fill(store, MANY)
    others = await rows_about(store, 2)
    await store.erasures.erase(Scope(user_id=1))
    assert await rows_about(store, 1) == [0] * 5
    assert await rows_about(store, 2) == others
    assert await rows(store.database, "SELECT count(*) FROM games") == [(MANY,)]


async def test_erasing_a_server_takes_all_of_it_and_nothing_else(store):
    await fill(store, 3, guild=2, first_id=10_000)
    kept = await rows_about(store, 1)
    await fill(store, MANY)
    await store.erasures.erase(Scope(1))
    assert await rows_about(store, 1) == kept


async def test_totals_that_no_page_can_show_are_pruned_and_a_later_reset_leaves_nothing(store):
    await fill(store, 100)  # up to Tuesday 9 April 2024
    await store.erasures.sweep(*[Calendar().start_of(date(2024, 4, 9))] * 2)
    kept = await rows(store.database, "SELECT DISTINCT period FROM totals ORDER BY 1")
    assert [period for (period,) in kept] == [
        "2024-03",
        "2024-03-25",  # It is last week for a zone that has yet to reach Monday.
        "2024-04",
        "2024-04-01",
        "2024-04-08",
        "all",
    ]
    assert await store.erasures.measure(Scope(1, None)) == (300, 200, 100, 2)
    assert await store.erasures.measure(Scope(1, 2)) == (100, 100, 0, 1)
    await store.erasures.erase(Scope(1, None, before=10**9))
    assert await rows(store.database, "SELECT * FROM totals") == []


async def test_twice_the_games_take_twice_the_steps_to_delete(tmp_path):
    async def steps(count):
        counter = itertools.count()
        async with Store.open(tmp_path / f"{count}.db") as store:
            await fill(store, count)
            for connection in (store.database._writer, store.database._reports):
                await connection.set_progress_handler(lambda: next(counter) < 0, 100)
            await store.erasures.erase(Scope(user_id=1))
        return next(counter)

    assert await steps(2000) < 2.1 * await steps(1000)


async def test_writes_queued_behind_another_programs_lock_do_not_each_wait_for_it(store, tmp_path):
    async def patience():
        return (await store.database._writer.execute_fetchall("PRAGMA busy_timeout"))[0][0]

    with closing(sqlite3.connect(tmp_path / "shutbox.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(NotSaved, match="locked"):
            await store.notes.set("a", "b")
        assert await patience() == 0
    await store.notes.set("a", "b")
    assert await patience() == 500


async def test_a_deletion_in_the_middle_of_a_reset_leaves_no_points_behind(store):
    today = date(2026, 3, 12)
    days = [today - timedelta(back) for back in range(1, 41)]
    await finish(store, [(day, user, user % 50) for day in days for user in range(1, 151)])
    await store.seasons.settle(lambda _: today)
    await asyncio.gather(
        store.erasures.erase(Scope(1, None, 10**9)), store.erasures.erase(Scope(None, 5, 10**9))
    )
    await store.seasons.settle(lambda _: today)
    assert await rows(store.database, "SELECT * FROM seasons") == []


async def test_a_move_gets_its_turn_after_one_chunk_of_a_long_delete(store):
    database = store.database
    await finish(store, [(date(2026, 3, 1), user, 0) for user in range(1, 51)])
    deleting = asyncio.create_task(
        database.repeat("DELETE FROM dailies WHERE game_id = (SELECT min(game_id) FROM dailies)")
    )
    await asyncio.sleep(0)
    async with database.transaction() as db:
        ((left,),) = await db.execute_fetchall("SELECT count(*) FROM dailies")
    await deleting
    assert left == 49
    assert await rows(database, "SELECT * FROM dailies") == []
