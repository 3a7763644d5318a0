import asyncio
import gc
import itertools
import os
import re
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from discord.utils import time_snowflake

from bot.game.server import DailyPost
from bot.storage import migrations
from bot.storage.errors import NewerFormat, UnusableDatabase
from bot.storage.files import checking, copying, paths, restore, upgrade
from bot.storage.files.restore import put_back
from bot.storage.outbox import Progress
from bot.storage.posts import SentPost
from bot.storage.store import Store
from tests.commands import overwrite_pages, query, shutbox, spoil_an_index
from tests.storage.history import GAMES_THAT_AN_UPGRADE_KEEPS, fill
from tests.windows import is_private
from tests.world import DAY, HOUR, text
from tools.wire.release import RELEASES

TODAY, MIDNIGHT = date(2026, 3, 10), datetime(2026, 3, 10, tzinfo=UTC).timestamp()
NOON = MIDNIGHT + 12 * HOUR


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.db"


@pytest.fixture
async def path(tmp_path, backup):
    """A database that has moved on since its backup. Server 1 has a daily post at 09:00."""
    async with Store.open(made := tmp_path / "data" / "shutbox.db") as store:
        await fill(store, 2)
        await store.servers.change(1, lambda old: replace(old, daily_post=DailyPost(5, hour=9)), 0)
        await store.notes.set("up_at", str(time.time() - 3.5 * DAY))
        await store.notes.set("which", "backup")
        copying.copy(made, backup)
        await store.notes.set("which", "present")
    return made


def which(path):
    assert query(path, "PRAGMA integrity_check") == [("ok",)]
    return query(path, "SELECT value FROM notes WHERE key = 'which'")[0][0]


def contents(folder):
    """The log and the index that any reader may leave are not counted while the log is empty."""
    found = {
        each.name: each.read_bytes() for each in folder.iterdir() if not each.name.endswith("-shm")
    }
    return {name: content for name, content in found.items() if content}


async def kill_a_bot(path):
    """Leave the files as a kill does, with the last save only in the log."""
    async with Store.open(path) as store:
        await store.notes.set("which", "only in the log")
        shutil.copytree(path.parent, left := path.parent.with_name("left"))
    shutil.rmtree(path.parent)
    left.rename(path.parent)


def test_a_backup_is_as_new_as_its_newest_game(path, backup):
    query(backup, "DELETE FROM notes WHERE key = 'up_at'")
    opened = time_snowflake(datetime.fromtimestamp(NOON, UTC))
    query(backup, "UPDATE games SET id = ? WHERE id = (SELECT max(id) FROM games)", opened)
    assert put_back(backup, path, NOON + DAY).as_of == NOON


def test_it_says_what_it_restored_and_keeps_the_present_database(path, backup):
    before = backup.read_bytes()
    ran = shutbox(path, "restore", backup)
    assert ran.code == 0
    assert which(path) == "backup"
    assert backup.read_bytes() == before
    assert "Games: 6. Players: 2. Servers and chats: 1." in ran.said
    assert "3 days old" in ran.said
    assert "If another machine has a deleted-from-shutbox.txt" in ran.said
    aside = Path(re.search(r"is now (\S+)\. ", ran.said)[1])
    assert which(aside) == "present"
    assert is_private(path)
    assert is_private(aside)


def test_a_restore_can_be_undone_by_restoring_what_it_set_aside(path, backup):
    first = put_back(backup, path, NOON).old_database
    second = put_back(first, path, NOON).old_database
    assert [which(each) for each in (path, first, second)] == ["present", "present", "backup"]


def make_foreign(file):
    file.unlink()
    query(file, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (overwrite_pages, "is damaged"),
        (spoil_an_index, "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:10_000]), "is damaged"),
        (lambda file: file.write_text("dear diary\n" * 100), "is not a database"),
        (make_foreign, "another program's"),
        (lambda file: query(file, "PRAGMA user_version = 99"), "newer version"),
        (lambda file: file.write_bytes(b""), "empty"),
        (lambda file: file.unlink(), "missing"),
        (lambda file: (file.unlink(), file.mkdir()), "is a folder"),
    ],
)
def test_a_file_that_will_not_do_exits_78_and_changes_nothing(path, backup, spoil, cause):
    spoil(backup)
    before = contents(path.parent)
    ran = shutbox(path, "restore", backup)
    assert ran.code == 78
    assert cause in ran.said
    assert str(backup) in ran.said
    assert "SHUTBOX_DATABASE" not in ran.said
    assert contents(path.parent) == before


def test_a_backup_that_is_too_new_says_to_upgrade(path, backup):
    query(backup, "PRAGMA user_version = 99")
    with pytest.raises(NewerFormat, match="Upgrade the bot, or name another backup"):
        put_back(backup, path, NOON)


@pytest.mark.parametrize("spoil", [overwrite_pages, make_foreign, Path.unlink])
def test_no_other_fault_says_to_upgrade_whatever_words_are_in_the_files_name(path, backup, spoil):
    spoil(misleading := backup.rename(backup.with_name("from a newer version.db")))
    said = shutbox(path, "restore", misleading).said
    assert "Name another backup" in said
    assert "Upgrade" not in said


async def test_it_refuses_beside_a_running_bot(path, backup):
    async with Store.open(path):
        ran = shutbox(path, "restore", backup)
    assert ran.code == 78
    assert "Stop it first" in ran.said
    assert which(path) == "present"


def test_it_refuses_the_live_database_itself(path):
    ran = shutbox(path, "restore", path.name)
    assert ran.code == 78
    assert "live database" in ran.said
    assert which(path) == "present"


def test_it_refuses_while_another_program_has_the_database_open(path, backup, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda *a, **options: connect(*a, **options | {"timeout": 0})
    )
    with closing(sqlite3.connect(path)) as other:
        other.execute("SELECT * FROM notes").fetchall()
        with pytest.raises(UnusableDatabase, match="as it was"):
            put_back(backup, path, NOON)
    assert which(path) == "present"
    assert list(path.parent.glob("*restor*")) == []


async def test_what_a_killed_bot_left_in_its_log_goes_aside_and_does_not_undo_the_restore(
    path, backup
):
    await kill_a_bot(path)
    assert which(put_back(backup, path, NOON).old_database) == "only in the log"
    async with Store.open(path) as store:
        assert await store.notes.get("which") == "backup"


@pytest.mark.parametrize(
    "spoil", [overwrite_pages, Path.unlink, lambda path: path.write_bytes(b"")]
)
async def test_a_ruined_database_goes_aside_with_its_log_byte_for_byte(path, backup, spoil):
    await kill_a_bot(path)
    spoil(path)
    before = contents(path.parent)
    aside = put_back(backup, path, NOON).old_database
    assert "shutbox.db-wal" in before
    for name, content in before.items():
        assert aside.with_name(name.replace(path.name, aside.name)).read_bytes() == content
    async with Store.open(path) as store:
        assert await store.notes.get("which") == "backup"


def test_it_restores_to_a_new_machine(path, backup):
    shutil.rmtree(path.parent)
    ran = shutbox(path, "restore", backup)
    assert ran.code == 0
    assert which(path) == "backup"
    assert "old database" not in ran.said


def test_it_needs_no_hard_links(path, backup, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    assert which(put_back(backup, path, NOON).old_database) == "present"
    assert which(path) == "backup"


@pytest.mark.skipif(
    sys.platform == "win32" or os.geteuid() != 0, reason="only root can give a file away"
)
@pytest.mark.parametrize(
    "ending",
    ["", ".lock"],
)
def test_under_sudo_what_it_makes_belongs_to_the_bots_user(path, backup, ending):
    shutil.rmtree(path.parent)
    path.parent.mkdir()
    os.chown(path.parent, 1234, 1234)
    put_back(backup, path, NOON)
    assert Path(f"{path}{ending}").stat().st_uid == 1234


@pytest.mark.parametrize("release", RELEASES, ids=str)
async def test_a_backup_from_each_release_keeps_its_format_until_the_bot_opens_it(
    path, backup, release
):
    shutil.copy(Path(__file__).parents[1] / f"released/{release}.db", backup)
    games = query(backup, GAMES_THAT_AN_UPGRADE_KEEPS)
    count = len(query(backup, "SELECT id FROM games"))
    assert put_back(backup, path, NOON).games == count
    assert checking.inspect(path, 99) == release.format
    async with Store.open(path):
        assert query(path, GAMES_THAT_AN_UPGRADE_KEEPS) == games


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_it_restores_over_a_database_from_each_release(path, backup, release):
    shutil.copy(Path(__file__).parents[1] / f"released/{release}.db", path)
    aside = put_back(backup, path, NOON).old_database
    assert which(path) == "backup"
    assert checking.inspect(aside, 99) == release.format


async def test_cut_off_at_any_line_it_leaves_one_whole_database_and_can_be_run_again(
    path, backup, tmp_path
):
    await kill_a_bot(path)
    moments, numbers = {}, itertools.count()

    def photograph(frame, _event, _argument):
        """What is on disk before a line runs is what a kill at that line leaves."""
        if frame.f_code.co_filename not in watched:
            return None
        state = tuple(
            sorted((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in path.parent.iterdir())
        )
        if state not in moments:
            moments[state] = shutil.copytree(path.parent, tmp_path / f"moment {next(numbers)}")
        return photograph

    tracer = sys.gettrace()
    sys.settrace(photograph)
    try:
        put_back(backup, path, NOON)
    finally:
        sys.settrace(tracer)

    found = []
    for folder in moments.values():
        again = shutil.copytree(folder, tmp_path / f"{folder.name} again") / path.name
        async with Store.open(folder / path.name):
            found.append(which(folder / path.name))
        put_back(backup, again, NOON)
        assert which(again) == "backup"
        assert "only in the log" in map(which, again.parent.glob("*.before-restore-*[0-9]"))
        assert list(again.parent.glob("*partial*")) + list(again.parent.glob("*.restoring*")) == []
    assert len(found) > 5
    assert [each for each, _ in itertools.groupby(found)] == ["only in the log", "backup"]


# Today's post


async def is_owed(path, day=TODAY, zone="UTC"):
    async with Store.open(path) as store:
        return await store.posts.is_owed(1, day, zone, NOON)


async def test_a_post_that_went_out_is_remembered_with_its_message(path, backup):
    async with Store.open(path) as store:
        await store.posts.record(1, TODAY, "UTC", NOON - HOUR, SentPost(5, 77, None))
    put_back(backup, path, NOON)
    async with Store.open(path) as store:
        assert (await store.posts.find(1, TODAY)).message_id == 77


async def test_a_post_that_arrived_and_was_not_yet_recorded_is_known_by_its_key(path, backup):
    async with Store.open(path) as store:
        await store.outbox.save(key := f"post:1:{TODAY}", MIDNIGHT + DAY, Progress(77))
    put_back(backup, path, NOON)
    async with Store.open(path) as store:
        assert (await store.outbox.find(key)).message_id == 77


@pytest.mark.parametrize("spoil", [Path.unlink, overwrite_pages])
async def test_with_nothing_to_go_by_todays_post_is_sent(path, backup, spoil):
    spoil(path)
    put_back(backup, path, NOON)
    assert await is_owed(path)


# With the real bot on either side


async def stop(world):
    await world.stop()
    # A cursor keeps its closed connection's files open, which a real bot's exit does not.
    gc.collect()


def now_in(world):
    with world.env._bot_scope():
        return world.bot.app.clock()


@pytest.mark.parametrize(
    ("had_posted", "is_lost", "posts"),
    [(True, False, 1), (False, False, 1), (False, True, 1)],
)
async def test_todays_post_goes_out_once(world, backup, had_posted, is_lost, posts):
    path = world.settings.database
    await world.slash(
        world.admin, "shutbox-admin settings", daily_channel=world.channel, daily_hour=9
    )
    await asyncio.to_thread(copying.copy, path, backup)
    await world.skip((9 if had_posted else 8) * HOUR)
    await world.wait(2)
    await stop(world)
    world.skew += 2 * HOUR
    if is_lost:
        path.unlink()
    put_back(backup, path, now_in(world))
    await world.start()
    await world.wait(5)
    assert len(world.channel.history()) == posts
    await world.skip(DAY)
    await world.wait(2)
    assert len(world.channel.history()) == posts + 1


@pytest.mark.parametrize(
    "then",
    [
        ("status",),
        pytest.param(
            ("export", "12345", "out.json"),
        ),
    ],
)
async def test_cards_that_are_ahead_of_the_backup_are_redrawn(world, backup, then):
    path, lobby = world.settings.database, await world.slash(world.ada, "start")
    await asyncio.to_thread(copying.copy, path, backup)
    assert "Bob" in text(await world.click(world.bob, lobby, "Join"))
    await stop(world)
    put_back(backup, path, now_in(world))
    await asyncio.to_thread(shutbox, path, *then)
    await world.start()
    await world.wait(5)
    assert "Bob" not in text(lobby)


async def test_a_journal_that_a_killed_restore_left_is_rolled_back_at_the_next_start(path):
    """A change of journal mode is a write with a journal.

    This makes one that has reached the file.
    """
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(
            """PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN;
            UPDATE notes SET value = hex(zeroblob(500000)) WHERE key = 'which'"""
        )
        left = {file: file.read_bytes() for file in (path, path.with_name(f"{path.name}-journal"))}
    for file, content in left.items():
        file.write_bytes(content)
    async with Store.open(path) as store:
        assert await store.notes.get("which") == "present"


@pytest.mark.parametrize("release", RELEASES, ids=str)
async def test_a_start_that_is_killed_in_the_upgrade_still_knows_of_the_restore(
    path, backup, release
):
    shutil.copy(Path(__file__).parents[1] / f"released/{release}.db", backup)
    put_back(backup, path, NOON)
    with pytest.raises(UnusableDatabase):
        upgrade.bring_up_to_date(path, [*migrations.scripts(), "cut off here"])
    assert not checking.is_backup(path)
    async with Store.open(path) as store:
        assert await store.notes.stale_cards() == []
        assert store.restored_at


async def test_cards_stay_noted_as_stale_until_they_have_been_redrawn(world, backup):
    path, table = world.settings.database, await world.solo(world.ada, ([(6, 3)], []))
    await asyncio.to_thread(copying.copy, path, backup)
    await world.play_out(world.ada, table)
    await stop(world)
    put_back(backup, path, now_in(world))
    world.env.inject_error("PATCH", "/channels/*", status=503, times=None)
    await world.start()
    await world.stop()
    world.env.backend.faults.clear()
    await world.start()
    await world.wait(2)
    assert "Rolled 6 + 3" in text(table)
    assert await world.store.notes.stale_cards() is None


async def test_the_day_that_a_restore_loses_breaks_no_streak(world, backup):
    path = world.settings.database
    await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    await world.skip(DAY + 300)
    await world.wait(31)
    await asyncio.to_thread(copying.copy, path, backup)  # as the daily one is, just after midnight
    await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    await stop(world)
    world.skew += DAY
    put_back(backup, path, now_in(world))
    await world.start()
    await world.wait(2)
    assert "Streak: 2 days" in text(
        await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    )


watched = [module.__file__ for module in (restore, checking, copying, paths)]
