import sqlite3
from contextlib import closing

import pytest

from bot.storage import files, schema
from bot.storage.errors import DatabaseInUse, UnusableDatabase
from bot.storage.store import Store


def run(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


@pytest.fixture
async def path(tmp_path):
    async with Store.open(made := tmp_path / "new folder" / "shut#box?.db") as store:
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
        assert await db.execute_fetchall("PRAGMA synchronous") == [(2,)]
        assert await db.execute_fetchall("PRAGMA fullfsync") == [(1,)]


def test_an_old_sqlite_is_named(path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(UnusableDatabase, match=r"needs 3\.25"):
        files.inspect(path, 1)


def test_a_migration_takes_a_backup_first(path):
    released = schema.migrations()
    schema.upgrade(path, [*released, "ALTER TABLE notes ADD COLUMN extra DEFAULT 1"])
    assert run(path, "SELECT value, extra FROM notes WHERE key = 'kept'") == [("yes", 1)]
    backup = path.with_name(f"{path.name}.format-{len(released)}.backup")
    assert files.inspect(backup, len(released)) == len(released)
    assert run(backup, "SELECT * FROM notes WHERE key = 'kept'") == [("kept", "yes")]


def test_a_migration_clears_away_the_half_made_backup_of_one_that_was_killed(path):
    released = schema.migrations()
    left = path.with_name(f"{path.name}.format-{len(released)}.backup.123.partial")
    left.write_bytes(b"half")
    schema.upgrade(path, [*released, "SELECT 1"])
    assert not left.exists()


def test_a_migration_is_all_or_nothing(path):
    released = schema.migrations()
    with pytest.raises(UnusableDatabase, match="no such table"):
        schema.upgrade(path, [*released, "DELETE FROM notes", "DROP TABLE missing"])
    assert run(path, "PRAGMA user_version") == [(len(released),)]
    assert run(path, "SELECT value FROM notes WHERE key = 'kept'") == [("yes",)]


def test_a_backup_that_cannot_be_written_names_the_cause(path):
    with pytest.raises(UnusableDatabase, match=r"Could not back up .*: File exists"):
        files.copy(path, path / "backup.db")
