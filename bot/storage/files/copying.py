"""This module copies a database while the bot plays on, and clears up after a killed copy."""

import errno
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bot.storage.errors import UnusableDatabase, cause, is_busy
from bot.storage.files.checking import read_only

SMALL_CACHE = "PRAGMA cache_size = -400"
"""This limits a connection's cache to 400 KB. The system caches the file too."""
_PARTIAL = ".shutbox.partial"
_PAGES_PER_STEP = 1000


def partial_name(target: Path) -> Path:
    """Return the name under which to write a file, before a rename makes it `target`."""
    return target.with_name(f"{target.name[:50]}.{os.getpid()}{_PARTIAL}")


def copy(
    source: Path,
    target: Path,
    *,
    checked: bool = False,
    is_wanted: Callable[[], bool] = lambda: True,
) -> None:
    """Write a consistent copy of `source`, or raise `UnusableDatabase`.

    `target` appears whole or not at all. With `checked`, a copy that is damaged anywhere is
    refused. The copy is abandoned as soon as `is_wanted` returns False.
    """

    def go_on(*_: int) -> None:
        if not is_wanted():
            raise InterruptedError(errno.EINTR, "it was interrupted")
        # One large sync at the end would hold up the syncs of players' moves.
        os.fsync(written)

    partial = partial_name(target)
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
                # The lock tells `discard_partial_copies` that this copy is still being written.
                backup.execute("PRAGMA locking_mode = EXCLUSIVE")
                # In one read transaction, or each move that is saved would start the copy over.
                db.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
                db.backup(backup, pages=_PAGES_PER_STEP, progress=go_on)
                db.rollback()
                backup.execute("PRAGMA journal_mode = DELETE")
                backup.set_progress_handler(lambda: not is_wanted(), 1_000_000)
                if (
                    checked
                    and (health := backup.execute("PRAGMA integrity_check(1)").fetchone()[0])
                    != "ok"
                ):
                    raise sqlite3.DatabaseError(f"it is damaged ({health.splitlines()[-1]})")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(
            f"Could not back up {source} to {target}: {cause(error)}."
        ) from error


def discard_partial_copies(target: Path) -> None:
    """Remove what any killed copy left in the folder of `target`.

    A copy under way is left alone.
    """
    for partial in target.parent.glob(f"*{_PARTIAL}"):
        if not _is_locked(partial):
            for ending in ("-journal", "-wal", "-shm", ""):
                Path(f"{partial}{ending}").unlink(missing_ok=True)


def _is_locked(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        return is_busy(error)
    return False
