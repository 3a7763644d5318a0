"""This module puts a backup in the place of the database, for `shutbox restore`.

The backup is prepared in a copy, and one rename then swaps it in. So a restore that is cut off
leaves either the old database or the new one, whole.
"""

import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bot.storage.errors import DatabaseInUse, NewerFormat, UnusableDatabase, cause
from bot.storage.files import checking, copying, lock, paths
from bot.storage.files.paths import beside
from bot.storage.sql import insert, time_of

_CARRIED_OVER = {
    "daily_posts": "message_id",
    "outbox": "key GLOB 'role:*' OR key GLOB 'post:*'",
}
"""These rows record the daily posts and role pings that have gone out, so a restore repeats none.
"""


class Restored(NamedTuple):
    """This describes what a restored backup holds, and where the replaced database now is."""

    games: int
    players: int
    communities: int
    as_of: float
    """The last moment that the backup knows of."""
    old_database: Path | None


def put_back(backup: Path, path: Path, now: float) -> Restored:
    """Restore `backup` to `path`, or raise `UnusableDatabase` and leave the database as it was.

    The backup keeps its format, so that a host can go back to an older version of the bot. Players
    who were deleted since are deleted again when the database is next opened.
    """
    staged = beside(path, ".restoring")
    _require_sound(backup)
    try:
        held = lock.take(path, lock.Holder.COMMAND)
    except DatabaseInUse:
        raise DatabaseInUse(
            f"A bot is running on {path}. Nothing has changed.\nStop it first."
        ) from None
    try:
        with closing(held):
            Path(f"{staged}-journal").unlink(missing_ok=True)
            copying.copy(backup, staged, checked=True)
            with closing(sqlite3.connect(staged)) as db, db:
                contents = _contents(db, backup)
                _wind_up_old_database(path, db)
            return Restored(*contents, _swap(staged, beside(path), now))
    except (OSError, sqlite3.Error, UnusableDatabase) as error:
        staged.unlink(missing_ok=True)
        why = cause(error.__cause__ if isinstance(error.__cause__, Exception) else error)
        raise UnusableDatabase(
            f"Could not restore {backup}: {why}.\nThe database is as it was."
        ) from error


def _require_sound(backup: Path) -> None:
    advice = "Nothing has changed. Name another backup."
    try:
        version = checking.inspect(backup)
    except NewerFormat as error:
        raise NewerFormat(
            error.fault, "Nothing has changed. Upgrade the bot, or name another backup."
        ) from error
    except UnusableDatabase as error:
        raise UnusableDatabase(error.fault, advice) from error
    if not version:
        raise UnusableDatabase(f"{backup} is missing or empty.", advice)


def _contents(db: sqlite3.Connection, backup: Path) -> tuple[int, int, int, float]:
    games, players, communities, newest = db.execute(
        """SELECT (SELECT count(*) FROM games), (SELECT count(DISTINCT user_id) FROM seats),
        (SELECT count(*) FROM servers), (SELECT max(id) FROM games)"""
    ).fetchone()
    played_at = time_of(newest) if newest else 0
    (up_at,) = db.execute("SELECT total(value) FROM notes WHERE key = 'up_at'").fetchone()
    return games, players, communities, max(played_at, up_at) or backup.stat().st_mtime


def _wind_up_old_database(path: Path, staged: sqlite3.Connection) -> None:
    """Make the present database whole in one file, and copy its record of posts into `staged`.

    A database that is missing or damaged is left alone.
    """
    with suppress(UnusableDatabase):
        if not checking.inspect(path, sys.maxsize):
            return
        with closing(sqlite3.connect(path, isolation_level=None, timeout=10)) as db:
            db.execute("PRAGMA journal_mode = DELETE")  # fails if another program has it open
            db.execute("PRAGMA journal_mode = WAL")
            for table, condition in _CARRIED_OVER.items():
                # The two files may have different formats, so only their common columns are copied.
                sql = f"SELECT name FROM pragma_table_info('{table}')"
                ours, theirs = ({name for (name,) in each.execute(sql)} for each in (staged, db))
                if shared := list(ours & theirs):
                    rows = db.execute(f"SELECT {', '.join(shared)} FROM {table} WHERE {condition}")
                    staged.executemany(insert(table, shared, "INSERT OR IGNORE"), rows)


def _swap(staged: Path, path: Path, now: float) -> Path | None:
    """Put `staged` at `path`, and return the old database's new name, if there was one.

    The old file gets a second name before one rename replaces it, so `path` is never missing.
    """
    stamp = f"{path}.before-restore-{datetime.fromtimestamp(now, UTC):%Y%m%d-%H%M%S}"
    names = (Path(f"{stamp}-{n}" if n > 1 else stamp) for n in count(1))
    aside = next(name for name in names if not (name.exists() or Path(f"{name}-wal").exists()))
    present = [
        ending for ending in ("", "-wal", "-shm", "-journal") if Path(f"{path}{ending}").exists()
    ]
    paths.hand_over(path, staged, Path(f"{path}.lock"))
    for ending in present:
        if ending:
            Path(f"{path}{ending}").rename(f"{aside}{ending}")
        else:
            _second_name(path, aside)
    staged.replace(path)
    return aside if present else None


def _second_name(path: Path, name: Path) -> None:
    try:
        name.hardlink_to(path)
    except OSError:  # some disks have no hard links
        shutil.copy2(path, name)
