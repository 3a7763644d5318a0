"""These functions check that a file is a sound database of ours, before anything relies on it.

They change no data. A check that fails raises `UnusableDatabase`, with words for the operator.
"""

import errno
import os
import sqlite3
import stat
import tempfile
from contextlib import closing
from pathlib import Path

from bot.storage import migrations
from bot.storage.errors import NewerFormat, UnusableDatabase, cause, is_busy, is_damage, sqlite_code
from bot.storage.files.paths import PARTS, beside

APPLICATION_ID = int.from_bytes(b"SHUT")
"""This number in a file's header marks the database as ours."""
OLDEST_SQLITE = (3, 28)
"""Earlier versions cannot have a window function in a correlated subquery."""


_SMALLEST_PAGE = 512

_ROOM_TO_START = 256 * 1024


def inspect(path: Path, newest: int | None = None) -> int:
    """Return the file's format, or 0 if it is missing or empty.

    It refuses a file that is damaged, is another program's, or has a format above `newest`, which
    by default is this version's own.
    """
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UnusableDatabase(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the bot needs "
            f"{OLDEST_SQLITE[0]}."
            f"{OLDEST_SQLITE[1]} or later.",
            "Use a newer system, or a Python that brings its own.",
        )
    status = _status(path)
    require_own_log(path, status)
    if status is None:
        return 0
    if stat.S_ISDIR(status.st_mode):
        raise UnusableDatabase(f"{path} is a folder.", "Set SHUTBOX_DATABASE to a file inside it.")
    # SQLite would wait for ever on a pipe, and take a one-byte file for an empty one.
    if not stat.S_ISREG(status.st_mode) or 0 < status.st_size < _SMALLEST_PAGE:
        raise UnusableDatabase(f"{path} is not a database.", _ELSEWHERE)
    try:
        with closing(read_only(path)) as db:
            (application,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
            (tables,) = db.execute("SELECT count(*) FROM sqlite_master").fetchone()
            (health,) = db.execute("PRAGMA quick_check(1)").fetchone()
            if tables and not (application or version) and (version := _format_of_a_dump(db, path)):
                application = APPLICATION_ID
    except sqlite3.Error as error:
        raise _unreadable(path, error) from error
    if application != APPLICATION_ID and (tables or application or version):
        raise UnusableDatabase(f"{path} is another program's database.", _ELSEWHERE)
    if version > (newest := newest or len(migrations.scripts())):
        raise NewerFormat(
            f"{path} was written by a newer version of the bot (format {version}; this one reads "
            f"up to {newest}).",
            "It has not been changed. Upgrade the bot, or restore an older backup.",
        )
    if health != "ok":
        raise _damaged(path, health.splitlines()[-1])
    return int(version)


def damage(path: Path) -> str | None:
    """Check every page and index, which is slow. Return what is wrong, or None."""
    try:
        with closing(read_only(path)) as db:
            (health,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        return str(error) if is_damage(error) else None
    return None if health == "ok" else str(health.splitlines()[-1])


def try_writing(path: Path) -> None:
    """Refuse a database that the bot could not save to. The trial write is rolled back."""
    folder = next(parent for parent in path.parents if parent.exists())
    try:
        with tempfile.TemporaryFile(dir=folder) as scratch:
            scratch.write(bytes(_ROOM_TO_START))
        for part in (beside(path, ending) for ending in PARTS):
            if part.exists() and not os.access(part, os.W_OK):
                raise PermissionError(errno.EACCES, f"this user may not write to {part.name}")
        if path.exists():
            with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as db:
                db.executescript("BEGIN IMMEDIATE; CREATE TABLE never_kept (anything); ROLLBACK")
    except (OSError, sqlite3.Error) as error:
        if not is_busy(error):
            raise UnusableDatabase(f"Cannot write to {path}: {cause(error)}.") from error


def is_backup(path: Path) -> bool:
    """Whether this file is a copy that no bot has run on.

    The bot uses a write-ahead log and its copies do not, which two bytes of the header show.
    """
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(20)
    return header.startswith(b"SQLite") and header[18:] == b"\1\1"


def require_own_log(path: Path, status: os.stat_result | None) -> None:
    """Refuse a database whose write-ahead log belongs to another file.

    SQLite would replay a stray log over a restored backup, and would delete a log whose database
    has gone. `status` is the database's `stat`, or None if it is missing.
    """
    log = beside(path, "-wal")
    if not log.is_file():
        return
    if (status and not status.st_size) or (status is None and log.stat().st_size):
        raise UnusableDatabase(
            f"{path} is {'empty' if status else 'missing'}, but its log {log} is still there.",
            "Neither has been changed. "
            "Put the database back, or restore a backup. To start afresh, move the log away.",
        )
    if log.stat().st_size and is_backup(path):
        raise UnusableDatabase(
            f"{path} is a restored backup, but {log} is the old database's log, and would undo "
            "the restore.",
            f"Neither has been changed. Move {log.name} away, with {path.name}-shm if it is there.",
        )


def _format_of_a_dump(db: sqlite3.Connection, path: Path) -> int:
    """Tell the format of a database that was rebuilt from sqlite3's `.dump`, or 0 if it is not
    ours.

    A dump leaves out the numbers in the header, so the tables are compared with each format's.
    """
    sql = """SELECT t.name, c.name FROM sqlite_master AS t LEFT JOIN pragma_table_info(t.name) AS c
        WHERE t.name NOT GLOB 'sqlite_*' AND t.name != 'lost_and_found'"""
    found = set(map(tuple, db.execute(sql)))
    with closing(sqlite3.connect(":memory:")) as model:
        for version, script in enumerate(migrations.scripts(), 1):
            if set(model.executescript(script).execute(sql)) == found:
                return version
    if {("games", "boxes"), ("seats", "roll_off")} & found:
        raise UnusableDatabase(
            f"{path} was rebuilt from a dump, and lacks some of its tables or indexes.",
            "It has not been changed. Rebuild it with sqlite3's .recover, or restore a backup.",
        )
    return 0


_ELSEWHERE = "It has not been changed. Set SHUTBOX_DATABASE to another file."


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UnusableDatabase(
            f"Cannot write to {path}: {error.strerror}.", "Set SHUTBOX_DATABASE to another file."
        ) from error


def read_only(path: Path) -> sqlite3.Connection:
    """Open a database for reading, even on a full disk. The caller closes it.

    On a full disk SQLite cannot make its `-shm` file, so the reader takes the whole lock, which
    needs none. That also rolls back the journal that a kill leaves during a change of journal mode.
    """
    uri = beside(path).as_uri()
    db = sqlite3.connect(f"{uri}?mode=ro", uri=True)
    try:
        db.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        db.close()
        is_full = sqlite_code(error) in (
            sqlite3.SQLITE_IOERR,
            sqlite3.SQLITE_FULL,
            sqlite3.SQLITE_CANTOPEN,
        )
        if not (is_full or error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK):
            raise
        db = sqlite3.connect(f"{uri}?mode=rw", uri=True)
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA query_only = ON")
    db.row_factory = sqlite3.Row
    return db


def _unreadable(path: Path, error: sqlite3.Error) -> UnusableDatabase:
    match error.sqlite_errorcode:
        case sqlite3.SQLITE_NOTADB:
            return UnusableDatabase(f"{path} is not a database.", _ELSEWHERE)
        case sqlite3.SQLITE_CORRUPT:
            return _damaged(path, str(error))
    return UnusableDatabase(f"Cannot read {path}: {cause(error)}.")


def _damaged(path: Path, detail: str) -> UnusableDatabase:
    return UnusableDatabase(
        f"{path} is damaged ({detail}).",
        "It has not been changed. Restore a backup, or move the file away to start afresh.",
    )
