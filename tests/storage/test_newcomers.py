import sqlite3
from contextlib import closing

from bot.storage import migrations
from bot.storage.files import upgrade
from bot.storage.store import Store
from tests.commands import rows
from tests.storage.history import fill


async def test_turns_are_counted_up_to_five_and_for_each_server(store):
    await fill(store, 4)
    await fill(store, 1, guild=2, first_id=100)
    counted = await rows(
        store.database, "SELECT guild_id, user_id, turns FROM newcomers ORDER BY 1, 2"
    )
    assert counted == [(1, 1, 5), (1, 2, 4), (2, 1, 3), (2, 2, 1)]
    assert not await store.games.newcomers.any_of(1, [1])
    assert not await store.games.newcomers.any_of(1, [1, None])
    assert await store.games.newcomers.any_of(1, [1, 2])
    assert await store.games.newcomers.any_of(2, [1])


async def test_those_who_played_before_turns_were_counted_are_not_new(tmp_path):
    upgrade.bring_up_to_date(path := tmp_path / "db", migrations.scripts()[:2])
    totals = [("classic", "all", 1, 3), ("thai", "all", 1, 2), ("classic", "all", 2, 4)]
    totals += [("classic", "2026-01", 2, 4), ("classic", "all", 3, 2)]
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany("INSERT INTO totals VALUES (1, ?, ?, ?, ?, 0, 0, 0, 0, 0)", totals)
        db.execute("INSERT INTO dailies VALUES (1, 1, '2026-01-01', 3, 20, 0)")
    async with Store.open(path) as store:
        assert not await store.games.newcomers.any_of(1, [1])
        assert await store.games.newcomers.any_of(1, [2])
        assert not await store.games.newcomers.any_of(1, [3])
