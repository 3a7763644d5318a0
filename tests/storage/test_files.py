import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage import migrations
from bot.storage.errors import DatabaseInUse, UnusableDatabase
from bot.storage.files import checking, copying, upgrade
from bot.storage.store import Store
from tests.windows import AWKWARD_NAME, EXISTS, lacks


def run(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


@pytest.fixture
async def path(tmp_path):
    async with Store.open(made := tmp_path / "new folder" / AWKWARD_NAME) as store:
        await store.notes.set("kept", "yes")
    return made


def overwrite_pages(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xa5" * 8192 + data[16384:])


def make_read_only(path):
    """By its header, since file permissions do not stop root."""
    data = path.read_bytes()
    path.write_bytes(data[:18] + b"\x03" + data[19:])


def make_foreign(path):
    path.unlink()
    run(path, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (overwrite_pages, "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "is damaged"),
        (lambda path: path.write_text("dear diary\n" * 100), "is not a database"),
        (lambda path: path.write_text("x"), "is not a database"),
        (make_read_only, "is read-only"),
        (make_foreign, "another program's"),
        (lambda path: run(path, "PRAGMA user_version = 99"), "newer version"),
    ],
)
async def test_a_file_that_cannot_be_used_is_refused_and_left_untouched(path, spoil, cause):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(UnusableDatabase, match=cause):
        await Store.open(path).__aenter__()
    assert path.read_bytes() == before


async def test_a_second_opener_is_refused_until_the_first_closes(path):
    async with Store.open(path) as first:
        with pytest.raises(DatabaseInUse):
            await Store.open(path).__aenter__()
    async with Store.open(path) as second:
        assert second.secret == first.secret


async def test_every_commit_is_synced_to_disk(store):
    async with store.database.transaction() as db:
        assert (await db.execute_fetchall("PRAGMA synchronous"))[0]["synchronous"] == 2
        assert (await db.execute_fetchall("PRAGMA fullfsync"))[0]["fullfsync"] == 1


def test_an_old_sqlite_is_named(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(UnusableDatabase, match=r"needs 3\.28"):
        checking.inspect(path, 1)


def test_a_migration_takes_a_backup_first(path):
    released = migrations.scripts()
    upgrade.bring_up_to_date(path, [*released, "ALTER TABLE notes ADD COLUMN extra DEFAULT 1"])
    assert run(path, "SELECT value, extra FROM notes WHERE key = 'kept'") == [("yes", 1)]
    backup = path.with_name(f"{path.name}.format-{len(released)}.backup")
    assert checking.inspect(backup, len(released)) == len(released)
    assert run(backup, "SELECT * FROM notes WHERE key = 'kept'") == [("kept", "yes")]


def test_a_migration_clears_away_the_half_made_backup_of_one_that_was_killed(path):
    released = migrations.scripts()
    left = path.with_name(f"{path.name}.format-{len(released)}.backup.123.shutbox.partial")
    left.write_bytes(b"half")
    upgrade.bring_up_to_date(path, [*released, "SELECT 1"])
    assert not left.exists()


def test_a_migration_is_all_or_nothing(path):
    released = migrations.scripts()
    with pytest.raises(UnusableDatabase, match="no such table"):
        upgrade.bring_up_to_date(path, [*released, "DELETE FROM notes", "DROP TABLE missing"])
    assert run(path, "PRAGMA user_version") == [(len(released),)]
    assert run(path, "SELECT value FROM notes WHERE key = 'kept'") == [("yes",)]


def test_a_backup_that_cannot_be_written_names_the_cause(path):
    with pytest.raises(UnusableDatabase, match=rf"Could not back up .*: {EXISTS}"):
        copying.copy(path, path / "backup.db")


async def log_of_a_killed_bot(path):
    async with Store.open(path) as store:
        await store.notes.set("kept", "only in the log")
        return path.with_name(f"{path.name}-wal").read_bytes()


@pytest.mark.parametrize("cause", ["restored backup", "empty", "missing"])
async def test_a_log_that_is_not_the_files_own_is_refused_and_both_are_left_untouched(
    path, tmp_path, cause
):
    copying.copy(path, tmp_path / "backup.db")
    log, written = path.with_name(f"{path.name}-wal"), await log_of_a_killed_bot(path)
    log.write_bytes(written)
    path.write_bytes(content := b"" if cause == "empty" else (tmp_path / "backup.db").read_bytes())
    if cause == "missing":
        path.unlink()
    with pytest.raises(UnusableDatabase, match=cause) as refusal:
        await Store.open(path).__aenter__()
    assert str(log) in str(refusal.value)
    assert log.read_bytes() == written
    assert (path.exists() and path.read_bytes()) == (cause != "missing" and content)


def test_a_backup_clears_away_what_killed_ones_left_and_nothing_else(path, tmp_path):
    left = [
        "monday.db.1.shutbox.partial",
        "monday.db.1.shutbox.partial-journal",
        "copy.db.2.shutbox.partial",
    ]
    kept = ["film.mp4.3.partial", "running.db.4.shutbox.partial"]
    for name in left + kept:
        (tmp_path / name).touch()
    with closing(sqlite3.connect(tmp_path / kept[1], isolation_level=None)) as running:
        running.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        copying.copy(path, tmp_path / "copy.db")
    assert sorted(file.name for file in tmp_path.glob("*.partial*")) == kept


@lacks("/dev/full")
def test_a_backup_needs_no_room_beside_the_database(path, tmp_path):
    path.with_name(f"{path.name}-shm").symlink_to("/dev/full")
    assert checking.inspect(path, 99)
    copying.copy(path, tmp_path / "copy.db")
    assert run(tmp_path / "copy.db", "SELECT value FROM notes WHERE key = 'kept'") == [("yes",)]


def test_no_statement_replaces_a_whole_row():
    sources = Path(checking.__file__).parents[1].rglob("*.py")
    assert [
        each.name for each in sources if re.search(r"[^`]INSERT OR REPLACE", each.read_text())
    ] == []
