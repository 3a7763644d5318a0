"""Puts a backup in the database's place. Cut off anywhere, it leaves one of the two, whole. It blocks."""

import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bot.storage import deletions, files, lock
from bot.storage.database import Row
from bot.storage.errors import DatabaseInUse, UnusableDatabase, cause
from bot.storage.files import beside
from bot.storage.sql import insert, time_of

_CARRIED_OVER = {
    "daily_posts": "message_id",
    "outbox": "key GLOB 'role:*' OR key GLOB 'post:*'",
}
"""The rows that say which daily posts have gone out, so that a restore repeats none that is known of."""


class Restored(NamedTuple):
    games: int
    players: int
    communities: int
    as_of: float
    """The last moment that the backup knows of."""
    old_database: Path | None


def put_back(backup: Path, path: Path, now: float) -> Restored:
    """Raises `UnusableDatabase`. The backup keeps its format, so that an older version can go on from it."""
    staged = beside(path, ".restoring")
    version = _require_sound(backup)
    try:
        held = lock.take(path, lock.Holder.COMMAND)
    except DatabaseInUse:
        raise DatabaseInUse(f"A bot is running on {path}. Nothing has changed.\nStop it first.") from None
    try:
        with closing(held):
            Path(f"{staged}-journal").unlink(missing_ok=True)
            files.copy(backup, staged, checked=True)
            with closing(sqlite3.connect(staged)) as db, db:
                db.row_factory = Row
                contents = _contents(db, backup)
                _close_present(path, db)
                if version > 1:  # so that the older version, too, would carry them out
                    db.executemany(deletions.RECORD, deletions.unrecorded(db, path))
            return Restored(*contents, _swap(staged, beside(path), now))
    except (OSError, sqlite3.Error, UnusableDatabase) as error:
        staged.unlink(missing_ok=True)
        why = cause(error.__cause__ if isinstance(error.__cause__, Exception) else error)
        raise UnusableDatabase(f"Could not restore {backup}: {why}.\nThe database is as it was.") from error


def _require_sound(backup: Path) -> int:
    try:
        if version := files.inspect(backup):
            return version
        fault = f"{backup} is missing or empty."
    except UnusableDatabase as error:  # its advice is about the live database
        fault = (
            str(error).splitlines()[0].partition(" Set SHUTBOX")[0].removesuffix(" It has not been changed.")
        )
    advice = "Upgrade the bot, or name" if "newer version" in fault else "Name"
    raise UnusableDatabase(f"{fault}\nNothing has changed. {advice} another backup.")


def _contents(db: sqlite3.Connection, backup: Path) -> tuple[int, int, int, float]:
    games, players, communities, newest = db.execute(
        """SELECT (SELECT count(*) FROM games), (SELECT count(DISTINCT user_id) FROM seats),
        (SELECT count(*) FROM servers), (SELECT max(id) FROM games)"""
    ).fetchone()
    played_at = time_of(newest) if newest else 0
    (up_at,) = db.execute("SELECT total(value) FROM notes WHERE key = 'up_at'").fetchone()
    return games, players, communities, max(played_at, up_at) or backup.stat().st_mtime


def _close_present(path: Path, staged: sqlite3.Connection) -> None:
    """Fold a sound database's log into it, so that it is whole in one file, and carry its posts over."""
    with suppress(UnusableDatabase):
        if not files.inspect(path, sys.maxsize):
            return
        with closing(sqlite3.connect(path, isolation_level=None, timeout=10)) as db:
            db.execute("PRAGMA journal_mode = DELETE")  # which fails if another program has it open
            db.execute("PRAGMA journal_mode = WAL")
            for table, condition in _CARRIED_OVER.items():
                sql = f"SELECT name FROM pragma_table_info('{table}')"  # each format has its own, or none
                ours, theirs = ({name for (name,) in each.execute(sql)} for each in (staged, db))
                if shared := list(ours & theirs):
                    rows = db.execute(f"SELECT {', '.join(shared)} FROM {table} WHERE {condition}")
                    staged.executemany(insert(table, shared, "INSERT OR IGNORE"), rows)


def _swap(staged: Path, path: Path, now: float) -> Path | None:
    """The old file gets a second name before one rename replaces it, so `path` is never missing."""
    stamp = f"{path}.before-restore-{datetime.fromtimestamp(now, UTC):%Y%m%d-%H%M%S}"
    names = (Path(f"{stamp}-{n}" if n > 1 else stamp) for n in count(1))
    aside = next(name for name in names if not (name.exists() or Path(f"{name}-wal").exists()))
    present = [ending for ending in ("", "-wal", "-shm", "-journal") if Path(f"{path}{ending}").exists()]
    files.hand_over(path, staged, Path(f"{path}.lock"))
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
