"""A deletion stands, whatever is restored."""

import asyncio
import gc
import shutil
from contextlib import closing

import pytest

from bot.settings import Settings
from bot.storage.files import copying, deletions, lock
from bot.storage.store import Store
from bot.tables.erasure import finish_erasures
from tests.commands import query, shutbox
from tests.console.test_requests import path, seated  # noqa: F401 - a fixture
from tests.released.reading import FOLDER
from tests.storage.history import fill
from tests.world import SHUT, STUCK_ON_11, assert_gone, text
from tools.wire.payloads import ALICE, BOB
from tools.wire.release import RELEASES


def lose(database):
    for file in database.parent.glob("shutbox.db*"):
        file.unlink()


@pytest.mark.parametrize("by_hand", [False, True])
async def test_a_player_who_pressed_delete_does_not_come_back(world, tmp_path_factory, by_hand):
    database, backup = world.settings.database, tmp_path_factory.mktemp("elsewhere") / "backup.db"
    zelda = world.member("Zelda Quux")
    await world.solo(zelda, SHUT)
    await world.solo(world.ada, STUCK_ON_11)
    table = await world.group(zelda, world.bob)
    copying.copy(database, backup)
    await world.delete_data(zelda)
    await world.stop()
    gc.collect()
    lose(database)
    if by_hand:
        shutil.copy(backup, database)
    else:
        ran = await asyncio.to_thread(shutbox, database, "restore", backup)
        assert "stay deleted" in ran.said
    await world.start()
    await world.wait(2)
    assert_gone(world, zelda)
    assert "Zelda" not in text(table)
    assert await world.board() == ["• Ada · 11.0 over 1 round"]


@pytest.mark.parametrize("release", RELEASES, ids=str)
async def test_nor_from_a_backup_in_any_released_format(tmp_path, release):
    shutil.copy(backup := FOLDER / f"{release}.db", database := tmp_path / "shutbox.db")
    assert (await asyncio.to_thread(shutbox, database, "forget", ALICE, "--yes")).code == 0
    lose(database)
    assert (await asyncio.to_thread(shutbox, database, "restore", backup)).code == 0
    async with Store.open(database) as store:
        await finish_erasures(store, Settings())
    assert ALICE not in seated(database)
    assert BOB in seated(database)


@pytest.mark.parametrize("has_heard_of_it", [True, False])
async def test_what_they_played_after_their_deletion_stays(path, tmp_path, has_heard_of_it):  # noqa: F811
    await asyncio.to_thread(shutbox, path, "forget", 1, "--yes")
    async with Store.open(path) as store:
        later = await fill(store, 1, first_id=1 << 62)
    copying.copy(path, backup := tmp_path / "backup.db")
    if not has_heard_of_it:
        query(backup, "DELETE FROM erasures")
    await asyncio.to_thread(shutbox, path, "restore", backup)
    async with Store.open(path) as store:
        await finish_erasures(store, Settings())
    assert query(path, "SELECT game_id FROM seats WHERE user_id = 1") == [
        (table.id,) for table in later
    ]
    assert query(path, "SELECT name FROM players WHERE user_id = 1") == [("P1",)]


async def test_forget_during_a_restore_deletes_from_what_was_restored(path, tmp_path):  # noqa: F811
    copying.copy(path, backup := tmp_path / "backup.db")
    query(path, "DELETE FROM seats WHERE user_id = 2")
    with closing(lock.take(path, lock.Holder.COMMAND)):
        command = asyncio.create_task(asyncio.to_thread(shutbox, path, "forget", 2, "--yes"))
        await asyncio.wait([command], timeout=0.3)
        backup.replace(path)
    assert (await command).code == 0
    assert seated(path) == [1]


async def test_a_line_that_a_crash_cut_short_spoils_no_other(path):  # noqa: F811
    deletions.file_for(path).write_bytes(b"2030-01-01T00:00:00+00:00 -5 77 0f")
    deletions.add(path, -6, 1, 100)
    async with Store.open(path) as store:
        assert await store.erasures.unfinished() == {-6: (None, 1, 100)}
