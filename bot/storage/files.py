"""The database as a file: checking it and copying it. These calls block."""

import errno
import glob
import os
import sqlite3
import stat
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from importlib import resources
from pathlib import Path

from bot.storage.errors import UnusableDatabase, cause, is_busy, is_damage, sqlite_code


def beside(database: Path, ending: str = "") -> Path:
    """SQLite names them after the file that a link leads to. `Path.resolve` would raise for a loop."""
    return Path(os.path.realpath(database) + ending)


APPLICATION_ID = int.from_bytes(b"SHUT")
OLDEST_SQLITE = (3, 28)
"""Earlier ones cannot have a window function in a correlated subquery."""
PARTS = ("", "-wal", "-shm", ".lock", ".status")
"""The endings of the files that make up a live database."""

SMALL_CACHE = "PRAGMA cache_size = -400"
"""In KB. The system caches the file too, and the default of 2 MB a connection would fill over weeks."""

_PARTIAL = ".shutbox.partial"
_SMALLEST_PAGE = 512
_PAGES_PER_STEP = 1000
_ROOM_TO_START = 256 * 1024


def migrations() -> list[str]:
    """The SQL of each migration, oldest first. A database's format is how many it has had."""
    folder = resources.files("bot.storage") / "migrations"
    scripts = sorted((each for each in folder.iterdir() if each.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text(encoding="utf-8") for script in scripts]


def inspect(path: Path, newest: int | None = None) -> int:
    """The file's format version, or 0 if it is missing or empty. Never changes what it holds."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UnusableDatabase(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the bot needs {OLDEST_SQLITE[0]}."
            f"{OLDEST_SQLITE[1]} or later.\nUse a newer system, or a Python that brings its own."
        )
    status = _status(path)
    require_own_log(path, status)
    if status is None:
        return 0
    if stat.S_ISDIR(status.st_mode):
        raise UnusableDatabase(f"{path} is a folder. Set SHUTBOX_DATABASE to a file inside it.")
    # SQLite would wait for ever on a pipe, and take a one-byte file for an empty one.
    if not stat.S_ISREG(status.st_mode) or 0 < status.st_size < _SMALLEST_PAGE:
        raise UnusableDatabase(f"{path} is not a database. {_ELSEWHERE}")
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
        raise UnusableDatabase(f"{path} is another program's database. {_ELSEWHERE}")
    if version > (newest := newest or len(migrations())):
        raise UnusableDatabase(
            f"{path} was written by a newer version of the bot (format {version}; this one reads up to "
            f"{newest}). It has not been changed.\nUpgrade the bot, or restore an older backup."
        )
    if health != "ok":
        raise _damaged(path, health.splitlines()[-1])
    return int(version)


def damage(path: Path) -> str | None:
    """What a full check finds wrong, if anything."""
    try:
        with closing(read_only(path)) as db:
            (health,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        return str(error) if is_damage(error) else None
    return None if health == "ok" else str(health.splitlines()[-1])


def identities(paths: list[str]) -> list[int | None]:
    """Which file each path now leads to, if any."""
    found: list[int | None] = []
    for path in paths:
        try:
            found.append(os.stat(path).st_ino)  # noqa: PTH116 - every commit asks, and this is quicker
        except OSError:
            found.append(None)
    return found


def hand_over(database: Path, *made: Path) -> None:
    """What a command makes under sudo must still be the bot's."""
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            owner = (database if database.exists() else database.parent).stat()
            for each in made:
                os.chown(each, owner.st_uid, owner.st_gid)


def try_writing(path: Path) -> None:
    """Raise `UnusableDatabase` if the bot could not save to this file. Leaves it as it was."""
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


def copy(
    source: Path, target: Path, *, checked: bool = False, is_wanted: Callable[[], bool] = lambda: True
) -> None:
    """Write a consistent copy while the bot plays on. `target` appears whole or not at all.

    With `checked`, a copy that is damaged anywhere is refused. `is_wanted` is asked as it goes.
    """

    def go_on(*_: int) -> None:
        if not is_wanted():
            raise InterruptedError(errno.EINTR, "it was interrupted")
        os.fsync(written)  # or one great sync at the end would hold up the moves' own

    partial = target.with_name(f"{target.name[:50]}.{os.getpid()}{_PARTIAL}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        discard_partial_copies(target)
        partial.touch(mode=0o600)
        try:
            with (
                partial.open("r+b") as written,
                closing(read_only(source)) as db,
                closing(sqlite3.connect(partial)) as backup,
            ):
                db.execute(SMALL_CACHE)
                backup.execute(SMALL_CACHE)
                backup.execute("PRAGMA locking_mode = EXCLUSIVE")  # which shows that it is not abandoned
                # In one read transaction, or each move that is saved would start the copy over.
                db.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
                db.backup(backup, pages=_PAGES_PER_STEP, progress=go_on)
                db.rollback()
                backup.execute("PRAGMA journal_mode = DELETE")
                backup.set_progress_handler(lambda: not is_wanted(), 1_000_000)
                if checked and (health := backup.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(f"it is damaged ({health.splitlines()[-1]})")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(f"Could not back up {source} to {target}: {cause(error)}.") from error


def discard_partial_copies(target: Path) -> None:
    """Remove what any killed `copy` left in the folder of `target`. A copy under way is left alone."""
    for pattern in (f"*{_PARTIAL}", f"{glob.escape(target.name[:50])}.[0-9]*.partial"):
        for partial in target.parent.glob(pattern):
            if not _is_locked(partial):
                for ending in ("-journal", "-wal", "-shm", ""):
                    Path(f"{partial}{ending}").unlink(missing_ok=True)


def is_backup(path: Path) -> bool:
    """Whether this is a `copy` that no bot has run on. Its header says that it has no write-ahead log."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(20)
    return header.startswith(b"SQLite") and header[18:] == b"\1\1"


def require_own_log(path: Path, status: os.stat_result | None) -> None:
    """SQLite would replay a stray log over a restored backup, and delete one whose database has gone."""
    log = beside(path, "-wal")
    if not log.is_file():
        return
    if (status and not status.st_size) or (status is None and log.stat().st_size):
        raise UnusableDatabase(
            f"{path} is {'empty' if status else 'missing'}, but its log {log} is still there. "
            "Neither has been changed.\n"
            "Put the database back, or restore a backup. To start afresh, move the log away."
        )
    if log.stat().st_size and is_backup(path):
        raise UnusableDatabase(
            f"{path} is a restored backup, but {log} is the old database's log, and would undo the restore. "
            f"Neither has been changed.\nMove {log.name} away, with {path.name}-shm if it is there."
        )


def _format_of_a_dump(db: sqlite3.Connection, path: Path) -> int:
    """`.dump` leaves out the numbers that mark a database as ours, so its tables must say. 0 if it is not."""
    sql = """SELECT t.name, c.name FROM sqlite_master AS t LEFT JOIN pragma_table_info(t.name) AS c
        WHERE t.name NOT GLOB 'sqlite_*' AND t.name != 'lost_and_found'"""
    found = set(map(tuple, db.execute(sql)))
    with closing(sqlite3.connect(":memory:")) as model:
        for version, script in enumerate(migrations(), 1):
            if set(model.executescript(script).execute(sql)) == found:
                return version
    if {("games", "boxes"), ("seats", "roll_off")} & found:
        raise UnusableDatabase(
            f"{path} was rebuilt from a dump, and lacks some of its tables or indexes. It has not been "
            "changed.\nRebuild it with sqlite3's .recover, or restore a backup."
        )
    return 0


def _is_locked(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        return is_busy(error)
    return False


_ELSEWHERE = "It has not been changed.\nSet SHUTBOX_DATABASE to another file."


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UnusableDatabase(
            f"Cannot write to {path}: {error.strerror}.\nSet SHUTBOX_DATABASE to another file."
        ) from error


def read_only(path: Path) -> sqlite3.Connection:
    """On a full disk SQLite cannot make the `-shm` file. A reader that holds the whole lock needs none.

    Such a reader also rolls back the journal that a kill leaves in a change of journal mode.
    """
    uri = beside(path).as_uri()
    db = sqlite3.connect(f"{uri}?mode=ro", uri=True)
    try:
        db.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        db.close()
        is_full = sqlite_code(error) in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN)
        if not (is_full or error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK):
            raise
        db = sqlite3.connect(f"{uri}?mode=rw", uri=True)
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA query_only = ON")
    db.row_factory = sqlite3.Row
    return db


def _unreadable(path: Path, error: sqlite3.Error) -> UnusableDatabase:
    match error.sqlite_errorcode:
        case sqlite3.SQLITE_NOTADB:
            return UnusableDatabase(f"{path} is not a database. {_ELSEWHERE}")
        case sqlite3.SQLITE_CORRUPT:
            return _damaged(path, str(error))
    return UnusableDatabase(f"Cannot read {path}: {cause(error)}.")


def _damaged(path: Path, detail: str) -> UnusableDatabase:
    return UnusableDatabase(
        f"{path} is damaged ({detail}). It has not been changed.\n"
        "Restore a backup, or move the file away to start afresh."
    )
