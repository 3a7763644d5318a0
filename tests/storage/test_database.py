"""The open database, when its files are lost, damaged or rebuilt."""

import logging
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from bot.storage import migrations
from bot.storage.erasure import Scope
from bot.storage.errors import NotSaved, UnusableDatabase
from bot.storage.files.backups import back_up
from bot.storage.files.lock import is_held_by_a_bot
from bot.storage.store import Store
from tests.commands import query, shutbox
from tests.released.reading import FOLDER
from tests.storage.history import GAMES_THAT_AN_UPGRADE_KEEPS, fill
from tests.windows import lacks
from tools.wire.release import RELEASES

can_delete_open_files = lacks("way to delete an open file")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "shutbox.db"


def after_a_crash(path, sql):
    return query(shutil.copytree(path.parent, path.parent.with_name("crashed")) / path.name, sql)


async def test_a_new_database_is_logged_with_its_whole_path(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "bot")
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        async with Store.open(Path("new.db")):
            (message,) = caplog.messages
            assert str(tmp_path / "new.db") in message


@pytest.mark.parametrize("is_remade", [False, True], ids=["missing", "empty"])
async def test_it_does_not_start_afresh_beside_backups_that_hold_games(path, is_remade):
    async with Store.open(path) as store:
        await fill(store, 1)
    back_up(path, date(2026, 3, 1), 7)
    path.unlink()
    if is_remade:
        async with Store.open(other := path.with_name("other.db")):
            pass
        other.rename(path)
        back_up(path, date(2026, 3, 2), 7)
    with pytest.raises(
        UnusableDatabase, match=r"shutbox restore .*2026-03-01\.db\nTo start afresh"
    ):
        async with Store.open(path):
            pass
    assert path.exists() == is_remade
    path.with_name("backups").rename(path.with_name("old"))
    async with Store.open(path):
        assert query(path, "SELECT * FROM games") == []


async def test_a_database_that_deletions_have_emptied_starts(path):
    async with Store.open(path) as store:
        await fill(store, 1)
        back_up(path, date(2026, 3, 1), 7)
        await store.erasures.erase(Scope(1))
    async with Store.open(path):
        assert query(path, "SELECT * FROM servers") == []


@can_delete_open_files
@pytest.mark.parametrize("pattern", ["*-wal", "*-shm", "*.db-*", "*.db", "*.lock", "*"])
@pytest.mark.parametrize("noticed_by", ["a save", "a look"])
async def test_nothing_is_lost_when_its_files_are_deleted(path, pattern, noticed_by, caplog):
    async with Store.open(path) as store:
        await fill(store, 1)
        for file in path.parent.glob(pattern):
            file.unlink()
        await (
            fill(store, 1, guild=2, first_id=50)
            if noticed_by == "a save"
            else store.database.stay_on_disk()
        )
        assert is_held_by_a_bot(path)
        assert len(caplog.messages) == 1
        assert await store.notes.get("secret")
        assert after_a_crash(path, "SELECT count(*) FROM games") == [
            (6 if noticed_by == "a save" else 3,)
        ]


@can_delete_open_files
async def test_a_file_put_in_its_place_is_kept_beside_it(path):
    async with Store.open(path) as store:
        await fill(store, 1)
        (theirs := path.with_name("theirs")).write_text("dear diary")
        theirs.replace(path)
        await store.database.stay_on_disk()
        assert [each.read_text() for each in path.parent.glob("*.found-*")] == ["dear diary"]
        assert after_a_crash(path, "SELECT count(*) FROM games") == [(3,)]


@can_delete_open_files
async def test_while_it_cannot_be_put_back_nothing_is_saved(path):
    async with Store.open(path) as store:
        await store.notes.set("kept", "before")
        shutil.rmtree(path.parent)
        path.parent.touch()
        with pytest.raises(NotSaved, match="deleted or replaced"):
            await store.notes.set("kept", "after")
        path.parent.unlink()
        await store.database.stay_on_disk()
        assert after_a_crash(path, "SELECT value FROM notes WHERE key = 'kept'") == [("before",)]


def rebuild(source, path, leaving_out="\0"):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(path)) as new:
        new.executescript("\n".join(line for line in old.iterdump() if leaving_out not in line))


@pytest.mark.parametrize("release", RELEASES, ids=str)
async def test_a_database_rebuilt_from_a_dump_is_taken_in_any_format(tmp_path, release):
    source = shutil.copy(FOLDER / f"{release}.db", tmp_path)
    games = GAMES_THAT_AN_UPGRADE_KEEPS
    for name in ("old.db", "new.db"):
        rebuild(source, source := tmp_path / name)
        async with Store.open(source):
            assert query(source, games) == query(tmp_path / f"{release}.db", games)
        assert query(source, "PRAGMA user_version") == [(len(migrations.scripts()),)]


def test_a_dump_that_lost_a_part_is_named_with_the_cure(tmp_path):
    rebuild(
        shutil.copy(FOLDER / "0735af0.db", tmp_path), path := tmp_path / "shutbox.db", "absences"
    )
    ran = shutbox(path, "backup", "copy.db")
    assert ran.code == 78
    assert "rebuilt from a dump" in ran.said
    assert ".recover" in ran.said
