"""The database as a file: claiming it, checking it and copying it. These calls block."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.storage.errors import DatabaseInUse, UnusableDatabase

APPLICATION_ID = int.from_bytes(b"SHUT")
_SMALLEST_PAGE = 512


def claim(path: Path) -> sqlite3.Connection:
    """Keep other bots off the database until the returned connection closes or this process dies.

    The lock is SQLite's own, on an empty file beside the database, so it works on every system.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(f"{path.resolve()}.lock", timeout=0, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(
            f"Cannot write to the folder {path.parent}: {error}.\n"
            "Set SHUTBOX_DATABASE to a file in a folder that this user can write to."
        ) from error
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise UnusableDatabase(f"Cannot lock {path}.lock: {error}.") from error
        raise DatabaseInUse(
            f"Another Shut the Box bot is already running on {path}.\n"
            "Stop that one first, or give this one its own SHUTBOX_DATABASE and its own token."
        ) from error
    return lock


def inspect(path: Path, newest: int) -> int:
    """The file's format version, or 0 if it is missing or empty. Never writes to the file."""
    if not path.exists():
        return 0
    if path.is_dir():
        raise UnusableDatabase(f"{path} is a folder. Set SHUTBOX_DATABASE to a file inside it.")
    if 0 < path.stat().st_size < _SMALLEST_PAGE:  # SQLite would take a one-byte file for an empty one
        raise UnusableDatabase(f"{path} is not a database. {_ELSEWHERE}")
    try:
        with closing(_read_only(path)) as db:
            (application,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
            (tables,) = db.execute("SELECT count(*) FROM sqlite_master").fetchone()
            (health,) = db.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        raise _unreadable(path, error) from error
    if application != APPLICATION_ID and (tables or application or version):
        raise UnusableDatabase(f"{path} is another program's database. {_ELSEWHERE}")
    if version > newest:
        raise UnusableDatabase(
            f"{path} was written by a newer version of the bot (format {version}; this one reads up to "
            f"{newest}). It has not been changed.\nUpgrade the bot, or restore an older backup."
        )
    if health != "ok":
        raise _damaged(path, health.splitlines()[-1])
    return int(version)


def copy(source: Path, target: Path) -> None:
    """Write a consistent copy while the bot plays on. `target` appears whole or not at all."""
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(mode=0o600)
        try:
            with closing(_read_only(source)) as db, closing(sqlite3.connect(partial)) as backup:
                db.backup(backup)
                backup.execute("PRAGMA journal_mode = DELETE")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(f"Could not back up {source} to {target}: {error}.") from error


_ELSEWHERE = "It has not been changed.\nSet SHUTBOX_DATABASE to another file."


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _unreadable(path: Path, error: sqlite3.Error) -> UnusableDatabase:
    match error.sqlite_errorcode:
        case sqlite3.SQLITE_NOTADB:
            return UnusableDatabase(f"{path} is not a database. {_ELSEWHERE}")
        case sqlite3.SQLITE_CORRUPT:
            return _damaged(path, str(error))
    return UnusableDatabase(f"Cannot read {path}: {error}.")


def _damaged(path: Path, detail: str) -> UnusableDatabase:
    return UnusableDatabase(
        f"{path} is damaged ({detail}). It has not been changed.\n"
        "Restore a backup, or move the file away to start afresh."
    )
