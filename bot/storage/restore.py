"""Puts a backup in the database's place. Cut off anywhere, it leaves one of the two, whole. It blocks."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bot.game.calendar import Calendar
from bot.storage import files, lock, schema
from bot.storage.errors import DatabaseInUse, UnusableDatabase, cause
from bot.storage.files import beside
from bot.storage.inspection import DISCORD_EPOCH
from bot.storage.sql import Values, insert, upsert

_POST = ("guild_id", "day", "zone", "at", "channel_id", "message_id")
_OUTBOX = ("until", "message_id", "unsure_since")
_TRIED = f"SELECT key, {', '.join(_OUTBOX)} FROM outbox WHERE message_id OR unsure_since"
_SECRET = "SELECT value FROM notes WHERE key = 'secret'"


class Restored(NamedTuple):
    games: int
    players: int
    communities: int
    as_of: float
    """The last moment that the backup knows of."""
    old_database: Path | None
    skipped_posts: int
    """Servers whose post for today may have gone out, and so will not be sent."""


class _Posts(NamedTuple):
    """What the present database knows of the daily posts."""

    secret: Values
    up_at: float
    sent: list[Values]
    tried: dict[str, Values]
    """By key, each message that has arrived, or may have."""
    roles: list[Values]
    """The role that each post was to ping, with its server and day."""


def put_back(backup: Path, path: Path, now: float) -> Restored:
    """Raises `UnusableDatabase`. The backup keeps its format, so that an older version can go on from it."""
    staged = beside(path, ".restoring")
    _require_sound(backup)
    try:
        held = lock.take(path, lock.Holder.COMMAND)
    except DatabaseInUse:
        raise DatabaseInUse(f"A bot is running on {path}. Nothing has changed.\nStop it first.") from None
    try:
        with closing(held):
            Path(f"{staged}-journal").unlink(missing_ok=True)
            files.copy(backup, staged, checked=True)
            with closing(sqlite3.connect(staged)) as db, db:
                contents = _contents(db, backup)
                skipped = _hold_back_posts(db, _close_present(path), now)
            return Restored(*contents, _swap(staged, beside(path), now), skipped)
    except (OSError, sqlite3.Error, UnusableDatabase) as error:
        staged.unlink(missing_ok=True)
        why = cause(error.__cause__ if isinstance(error.__cause__, Exception) else error)
        raise UnusableDatabase(f"Could not restore {backup}: {why}.\nThe database is as it was.") from error


def _require_sound(backup: Path) -> None:
    try:
        fault = None if files.inspect(backup, len(schema.migrations())) else f"{backup} is missing or empty."
    except UnusableDatabase as error:  # its advice is about the live database
        fault = (
            str(error).splitlines()[0].partition(" Set SHUTBOX")[0].removesuffix(" It has not been changed.")
        )
    if fault:
        advice = "Upgrade the bot, or name" if "newer version" in fault else "Name"
        raise UnusableDatabase(f"{fault}\nNothing has changed. {advice} another backup.")


def _contents(db: sqlite3.Connection, backup: Path) -> tuple[int, int, int, float]:
    games, players, communities, newest = db.execute(
        """SELECT (SELECT count(*) FROM games), (SELECT count(DISTINCT user_id) FROM seats),
        (SELECT count(*) FROM servers), (SELECT max(id) FROM games)"""
    ).fetchone()
    played_at = (newest >> 22) / 1000 + DISCORD_EPOCH if newest else 0
    return games, players, communities, max(played_at, _up_at(db)) or backup.stat().st_mtime


def _up_at(db: sqlite3.Connection) -> float:
    return float(db.execute("SELECT total(value) FROM notes WHERE key = 'up_at'").fetchone()[0])


def _close_present(path: Path) -> _Posts | None:
    """Fold a sound database's log into it, so that it is whole in one file. None if it is not sound."""
    with suppress(UnusableDatabase):
        if version := files.inspect(path, sys.maxsize):
            with closing(sqlite3.connect(path, isolation_level=None, timeout=10)) as db:
                db.execute("PRAGMA journal_mode = DELETE")  # which fails if another program has it open
                db.execute("PRAGMA journal_mode = WAL")
                with suppress(sqlite3.OperationalError):  # a format that has no posts, or a newer one
                    sent = db.execute(f"SELECT {', '.join(_POST)} FROM daily_posts").fetchall()
                    posts = _Posts(db.execute(_SECRET).fetchone(), _up_at(db), sent, {}, [])
                    if version > 2:
                        posts.tried.update((row[0], row) for row in db.execute(_TRIED))
                        posts.roles.extend(db.execute("SELECT role_id, guild_id, day FROM daily_posts"))
                    return posts
    return None


def _hold_back_posts(db: sqlite3.Connection, known: _Posts | None, now: float) -> int:
    """Carry over the posts that went out, and mark today's as sent wherever it may have been."""
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) < 2:
        return 0
    if known and known.secret != db.execute(_SECRET).fetchone():  # a fresh start, which knows nothing
        known = None
    can_tell = known is not None and known.up_at >= _up_at(db)
    record, skipped = insert("daily_posts", _POST, "INSERT OR IGNORE"), 0
    db.executemany(record, known.sent if known else ())
    if known and version > 2:  # so that each post's role is pinged once
        db.executemany("UPDATE daily_posts SET role_id = ? WHERE guild_id = ? AND day = ?", known.roles)
        pings = [row for key, row in known.tried.items() if key.startswith("role:")]
        db.executemany(upsert("outbox", ["key"], _OUTBOX), pings)
    for community_id, zone, earliest, hour, channel_id in db.execute(
        "SELECT guild_id, zone, earliest_daily, daily_hour, daily_channel FROM servers WHERE daily_channel"
    ).fetchall():
        calendar = Calendar(zone, date.fromisoformat(earliest))
        day = calendar.daily_at(now)
        was_tried = known is not None and f"post:{community_id}:{day}" in known.tried
        if was_tried or (not can_tell and now >= calendar.start_of(day, hour)):
            skipped += db.execute(record, (community_id, str(day), zone, now, channel_id, None)).rowcount
    return skipped


def _swap(staged: Path, path: Path, now: float) -> Path | None:
    """The old file gets a second name before one rename replaces it, so `path` is never missing."""
    stamp = f"{path}.before-restore-{datetime.fromtimestamp(now, UTC):%Y%m%d-%H%M%S}"
    names = (Path(f"{stamp}-{n}" if n > 1 else stamp) for n in count(1))
    aside = next(name for name in names if not (name.exists() or Path(f"{name}-wal").exists()))
    present = [ending for ending in ("", "-wal", "-shm", "-journal") if Path(f"{path}{ending}").exists()]
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # under sudo, the file must still be the bot's
            owner = (path if path.exists() else path.parent).stat()
            for made in (staged, Path(f"{path}.lock")):
                os.chown(made, owner.st_uid, owner.st_gid)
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
