"""This module makes the daily backups, and deletes old copies of the database.

A daily backup goes in `backups/`. A spare is the copy that an upgrade or a restore leaves beside
the database, and is deleted after 30 days.
"""

import json
import logging
import os
import re
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date
from functools import cache
from pathlib import Path

from bot.game.calendar import DAY_SECONDS
from bot.storage.errors import UnusableDatabase, cause
from bot.storage.files import checking, copying
from bot.storage.files.paths import beside

ROOM_FOR_GAMES_BYTES = 100_000_000
"""What a backup must leave free on the disk, for the games."""
SPARES_KEPT_SECONDS = 30 * DAY_SECONDS

log = logging.getLogger(__name__)


def back_up(
    database: Path, today: date, kept: int, is_wanted: Callable[[], bool] = lambda: True
) -> None:
    """Make today's backup if it is missing, and then delete all but the `kept` newest.

    It raises `UnusableDatabase` if the backup fails, and then deletes nothing. The copy is
    abandoned as soon as `is_wanted` returns False.
    """
    target = _folder(database) / f"{_name(database)}-daily-{today}.db"
    try:
        if target not in own_copies(database):
            if os.path.lexists(target):
                raise UnusableDatabase(
                    f"The backup was skipped: another file is in the way, at {target}."
                )
            target.parent.mkdir(mode=0o700, exist_ok=True)
            copying.discard_partial_copies(target)
            _require_room(database, target)
            copying.copy(database, target, checked=True, is_wanted=is_wanted)
        # One dated in the future was made under a wrong clock, and must not outlast the rest.
        copies = sorted(
            own_copies(database), key=lambda copy: (copy.name <= target.name, copy.name)
        )
        for old in copies[:-kept]:
            old.unlink()
    except OSError as error:
        raise UnusableDatabase(f"Could not back up to {target.parent}: {cause(error)}.") from error


def own_copies(database: Path) -> list[Path]:
    """List the daily backups, oldest first. A file counts if it has the name and header of one."""
    name = re.compile(rf"{re.escape(_name(database))}-daily-\d{{4}}-\d\d-\d\d\.db")
    named = [each for each in _folder(database).glob("*.db") if name.fullmatch(each.name)]
    return sorted(filter(_is_own_copy, named))


def require_no_loss(database: Path) -> None:
    """Refuse an empty database if its backups hold games, as the real one has probably been
    lost.
    """
    copies = own_copies(database)
    if not copies:
        return
    secret, has_data = _contents(database)
    if has_data:
        return
    for copy in reversed(copies):
        its_secret, holds_data = _contents(copy)
        if holds_data and its_secret != secret:
            checking.inspect(database)  # if the file is damaged, that is the better reason to give
            raise UnusableDatabase(
                f"{database} is missing or holds no data, but its backups hold some.",
                f"Nothing has changed. To go on from the newest, run: shutbox restore {copy}\n"
                f"To start afresh on purpose, first move {copy.parent} somewhere else.",
            )


def is_spare(database: Path, file: Path) -> bool:
    """Whether a file is named as a spare is, or as an unfinished spare or restore is."""
    copy = r"format-\d+\.backup|before-restore-\d{8}-\d{6}(-\d+)?|restoring"
    ending = r"(\.\d+(\.shutbox)?\.partial)?(-wal|-shm|-journal)?"
    return bool(re.fullmatch(rf"{re.escape(str(beside(database)))}\.({copy}){ending}", str(file)))


def drop_old_spares(database: Path, earliest: float, latest: float) -> None:
    """Delete each spare 30 days after this function first saw it.

    The time now lies between `earliest` and `latest`, which are two readings of the clock. The
    safer one is used each time, so that one wrong reading deletes nothing early.
    """
    record = beside(database, ".spares")
    known = {}
    seen = {}
    with suppress(FileNotFoundError, ValueError):
        known = json.loads(record.read_bytes())
    for file in record.parent.iterdir():
        if is_spare(database, file) and file.is_file() and not file.is_symlink():
            key = f"{file.name} {file.stat().st_mtime_ns}"
            seen[key] = min(known.get(key, latest), latest)
            if earliest - seen[key] >= SPARES_KEPT_SECONDS:
                file.unlink()
                log.info("Deleted %s, which had been kept for 30 days", file)
    if seen != known:
        record.write_text(json.dumps(seen), "utf-8")


def size_on_disk(database: Path) -> int:
    return sum(
        part.stat().st_size for part in (database, beside(database, "-wal")) if part.exists()
    )


def _is_own_copy(file: Path) -> bool:
    try:
        return not file.is_symlink() and checking.is_backup(file)
    except OSError as error:
        _warn_once(f"The backup {file} cannot be read ({cause(error)}), so it is left alone")
        return False


@cache
def _warn_once(warning: str) -> None:
    log.warning("%s", warning)


def _contents(file: Path) -> tuple[str | None, bool]:
    """A database's secret, which its backups share, and whether it holds a game or a setting."""
    sql = """SELECT (SELECT value FROM notes WHERE key = 'secret') AS secret,
        EXISTS (SELECT 1 FROM servers) OR EXISTS (SELECT 1 FROM games) AS has_data"""
    with suppress(sqlite3.Error):
        if file.is_file():
            with closing(checking.read_only(file)) as db:
                row = db.execute(sql).fetchone()
                return row["secret"], bool(row["has_data"])
    return None, False


def _require_room(database: Path, target: Path) -> None:
    needed = size_on_disk(database) + ROOM_FOR_GAMES_BYTES
    free = shutil.disk_usage(target.parent).free
    if free < needed:
        raise UnusableDatabase(
            f"The backup was skipped: it needs {needed / 1e6:,.0f} MB free, to leave room for the "
            "games, "
            f"and the disk has {free / 1e6:,.0f} MB."
        )


def _folder(database: Path) -> Path:
    return database.parent / "backups"


def _name(database: Path) -> str:
    return database.name.removesuffix(".db")
