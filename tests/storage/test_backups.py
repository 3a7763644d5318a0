import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.game.calendar import DAY_SECONDS
from bot.storage import migrations
from bot.storage.errors import UnusableDatabase
from bot.storage.files import checking, copying
from bot.storage.files.backups import ROOM_FOR_GAMES_BYTES, back_up, drop_old_spares, own_copies
from bot.storage.store import Store
from tests.commands import overwrite_pages, query, spoil_an_index
from tests.windows import EXISTS, lacks, needs_links

ROOT = Path(__file__).parents[2]


@pytest.fixture
async def path(tmp_path):
    async with Store.open(made := tmp_path / "shutbox.db") as store:
        await store.notes.set("kept", "yes")
    return made


def march(day):
    return date(2026, 3, day)


def copy_of(path, day):
    return path.parent / "backups" / f"shutbox-daily-{march(day)}.db"


def listing(path):
    return sorted((path.parent / "backups").iterdir())


async def test_a_copy_is_named_by_date_and_holds_what_is_only_in_the_log(store, tmp_path):
    await store.notes.set("kept", "only in the log")
    back_up(path := tmp_path / "shutbox.db", march(10), 7)
    assert listing(path) == [tmp_path / "backups/shutbox-daily-2026-03-10.db"]
    assert checking.inspect(copy_of(path, 10), 99) == len(migrations.scripts())
    assert query(copy_of(path, 10), "SELECT value FROM notes WHERE key = 'kept'") == [
        ("only in the log",)
    ]


def test_a_days_copy_is_made_once(path):
    back_up(path, march(10), 7)
    query(path, "DELETE FROM notes WHERE key = 'kept'")
    back_up(path, march(10), 7)
    assert query(copy_of(path, 10), "SELECT value FROM notes WHERE key = 'kept'") == [("yes",)]


def test_the_newest_are_kept_and_a_lower_number_applies_that_day(path):
    for day in (1, 2, 5, 9, 20):
        back_up(path, march(day), 3)
    assert listing(path) == [copy_of(path, day) for day in (5, 9, 20)]
    back_up(path, march(20), 1)
    assert listing(path) == [copy_of(path, 20)]


def test_a_copy_made_under_a_clock_that_was_ahead_goes_first(path):
    for day in (date(2036, 1, 1), march(1), march(2)):
        back_up(path, day, 2)
    assert listing(path) == [copy_of(path, 1), copy_of(path, 2)]


@pytest.mark.parametrize("spoil", [overwrite_pages, spoil_an_index])
def test_a_bad_copy_never_pushes_out_a_good_one(path, spoil):
    back_up(path, march(1), 1)
    good = copy_of(path, 1).read_bytes()
    spoil(path)
    with pytest.raises(UnusableDatabase, match="Could not back up"):
        back_up(path, march(2), 1)
    assert listing(path) == [copy_of(path, 1)]
    assert copy_of(path, 1).read_bytes() == good


def test_a_copy_that_would_leave_the_disk_short_is_skipped_and_the_old_ones_stay(path, monkeypatch):
    back_up(path, march(1), 1)
    disk = SimpleNamespace(free=ROOM_FOR_GAMES_BYTES + path.stat().st_size - 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    with pytest.raises(UnusableDatabase, match="skipped"):
        back_up(path, march(2), 1)
    assert listing(path) == [copy_of(path, 1)]
    disk.free += 1
    back_up(path, march(2), 1)
    assert listing(path) == [copy_of(path, 2)]


def test_a_file_in_the_folders_place_is_named_and_kept(path):
    (path.parent / "backups").write_text("mine")
    with pytest.raises(UnusableDatabase, match=rf"Could not back up to .*backups: {EXISTS}"):
        back_up(path, march(1), 1)
    assert (path.parent / "backups").read_text() == "mine"


@needs_links
def test_only_the_bots_own_files_are_deleted(path):
    folder = path.parent / "backups"
    for name in ("by-hand.db", "shutbox-2026-01-01.db", "shutbox-daily-2026-01-01.db.keep"):
        copying.copy(path, folder / name)
    copying.copy(path, folder / "other-daily-2026-01-01.db")
    copy_of(path, 1).write_text("dear diary")
    copy_of(path, 2).symlink_to(folder / "by-hand.db")
    copy_of(path, 3).mkdir()
    shutil.copy(path, copy_of(path, 4))
    theirs = listing(path)
    for day in (10, 11, 12):
        back_up(path, march(day), 1)
    assert listing(path) == sorted([*theirs, copy_of(path, 12)])


def test_a_foreign_file_with_todays_name_is_not_overwritten(path):
    copy_of(path, 1).parent.mkdir()
    copy_of(path, 1).write_text("dear diary")
    with suppress(UnusableDatabase):
        back_up(path, march(1), 7)
    assert b"dear diary" in [each.read_bytes() for each in listing(path)]


async def test_two_databases_in_one_folder_each_get_their_own_copies(tmp_path):
    secrets = {}
    for name in ("shutbox.live", "shutbox.test"):
        async with Store.open(tmp_path / name) as store:
            secrets[name] = store.secret.hex()
        back_up(tmp_path / name, march(1), 1)
    for name, secret in secrets.items():
        (copy,) = own_copies(tmp_path / name)
        assert query(copy, "SELECT value FROM notes WHERE key = 'secret'") == [(secret,)]


@lacks("umask")
def test_copies_are_private_from_their_first_byte_whatever_the_umask(path):
    modes, old = set(), os.umask(0)

    def look():
        modes.update(
            each.stat().st_mode & 0o077 for each in (path.parent / "backups", *listing(path))
        )
        return True

    try:
        back_up(path, march(1), 7, look)
    finally:
        os.umask(old)
    look()
    assert modes == {0}


def test_a_stop_in_mid_copy_leaves_the_old_copies_and_nothing_else(path, monkeypatch):
    back_up(path, march(1), 1)
    monkeypatch.setattr(copying, "_PAGES_PER_STEP", 1)
    answers = iter([True, True, False])
    with pytest.raises(UnusableDatabase, match="interrupted"):
        back_up(path, march(2), 1, lambda: next(answers, False))
    assert listing(path) == [copy_of(path, 1)]


def test_what_a_killed_copy_left_is_cleared_before_the_disk_is_measured(path, monkeypatch):
    back_up(path, march(1), 1)
    Path(f"{copy_of(path, 2)}.123.shutbox.partial").write_bytes(b"half")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(UnusableDatabase, match="skipped"):
        back_up(path, march(3), 1)
    assert listing(path) == [copy_of(path, 1)]


def test_saves_during_a_copy_neither_wait_nor_start_it_over(path, monkeypatch):
    monkeypatch.setattr(copying, "_PAGES_PER_STEP", 1)
    ((pages,),) = query(path, "PRAGMA page_count")
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as bot:
        bot.execute("PRAGMA synchronous = OFF")

        def save():
            bot.execute("UPDATE notes SET value = random() WHERE key = 'kept'")
            return bot.total_changes <= 2 * pages

        back_up(path, march(1), 1, save)
    assert query(copy_of(path, 1), "SELECT value FROM notes WHERE key = 'kept'") == [("yes",)]


@pytest.mark.parametrize("folder", ["data/", "elsewhere/", ""])
def test_git_ignores_them_wherever_the_database_is(folder):
    command = ["git", "check-ignore", f"{folder}backups/shutbox-daily-2026-03-10.db"]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).returncode == 0


def test_an_old_copy_that_cannot_be_read_is_skipped_with_one_warning(path, monkeypatch, caplog):
    def is_backup(file, read=checking.is_backup):
        if file == copy_of(path, 1):
            raise PermissionError(13, "Permission denied")
        return read(file)

    back_up(path, march(1), 1)
    monkeypatch.setattr(checking, "is_backup", is_backup)
    for day in (2, 3):
        back_up(path, march(day), 1)
    assert listing(path) == [copy_of(path, 1), copy_of(path, 3)]
    (warning,) = caplog.messages
    assert copy_of(path, 1).name in warning


def test_the_bots_spare_copies_go_30_days_after_they_are_first_seen_and_no_other_file(path):
    aside = "before-restore-20260101-120000"
    own = ["format-2.backup", aside, f"{aside}-2-wal", "restoring", "restoring.77.shutbox.partial"]
    theirs = ["format-2.backup.keep", "before-restore-mine", "backup", "old"]
    for name in own + theirs:
        os.utime(shutil.copy(path, f"{path}.{name}"), (0, 0))

    def left_on(day):
        drop_old_spares(path, day * DAY_SECONDS, day * DAY_SECONDS)
        return [name for name in own + theirs if Path(f"{path}.{name}").exists()]

    assert [left_on(day) for day in (100, 129.9, 130)] == [own + theirs, own + theirs, theirs]


async def test_a_file_of_rubbish_beside_backups_is_called_no_database(path):
    back_up(path, march(1), 1)
    path.write_bytes(b"rubbish " * 1024)
    with pytest.raises(UnusableDatabase, match=r"is not a database\.\sIt has not been changed"):
        async with Store.open(path):
            pass


@pytest.fixture
def spare(path):
    return Path(shutil.copy(path, f"{path}.format-2.backup"))


def look_at_spares(path, earliest_day, latest_day=None):
    drop_old_spares(path, earliest_day * DAY_SECONDS, (latest_day or earliest_day) * DAY_SECONDS)


def test_a_reading_of_the_clock_that_is_ahead_deletes_no_spare(path, spare):
    look_at_spares(path, 100)
    look_at_spares(path, 101, 500)
    assert spare.exists()


def test_a_reading_of_the_clock_that_is_behind_does_not_age_a_spare(path, spare):
    look_at_spares(path, 1, 100)
    look_at_spares(path, 2, 101)
    look_at_spares(path, 129)
    assert spare.exists()


def test_a_spare_that_was_first_seen_in_the_future_still_goes_after_30_days(path, spare):
    for day in (5000, 100, 130):
        look_at_spares(path, day)
    assert not spare.exists()


def test_a_new_spare_with_an_old_ones_name_gets_its_own_30_days(path, spare):
    look_at_spares(path, 100)
    os.utime(spare, (1000, 1000))
    look_at_spares(path, 130)
    assert spare.exists()


def test_a_damaged_record_of_spares_starts_their_30_days_again(path, spare):
    look_at_spares(path, 100)
    Path(f"{path}.spares").write_text("{half")
    look_at_spares(path, 130)
    assert spare.exists()
    look_at_spares(path, 160)
    assert not spare.exists()


@needs_links
def test_a_link_a_folder_and_another_databases_spare_are_never_deleted(path):
    (link := Path(f"{path}.format-1.backup")).symlink_to(path)
    (folder := Path(f"{path}.format-2.backup")).mkdir()
    (other := path.with_name("other.db.format-1.backup")).touch()
    for day in (100, 200):
        look_at_spares(path, day)
    assert link.is_symlink()
    assert folder.is_dir()
    assert other.exists()
