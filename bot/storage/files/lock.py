"""This lock makes sure that only one process writes to a database: a bot, or else a command.

The lock is SQLite's own, on an empty file beside the database, so it works on every system and ends
with its process. A bot's lock keeps readers of that file out and a command's does not, which is how
the two are told apart.
"""

import logging
import sqlite3
import time
from contextlib import closing, suppress
from enum import StrEnum
from itertools import count
from pathlib import Path

from bot.storage.errors import DatabaseInUse, UnusableDatabase, cause, is_busy
from bot.storage.files.paths import beside

log = logging.getLogger(__name__)


class Holder(StrEnum):
    """A holder is the sort of process that takes the lock. The value is SQLite's lock mode."""

    BOT = "EXCLUSIVE"
    COMMAND = "IMMEDIATE"


def take(path: Path, holder: Holder) -> sqlite3.Connection:
    """Take the lock, which is held until the returned connection is closed.

    If a command has it, this waits. If a bot has it, this raises `DatabaseInUse`.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            path.stat()  # SQLite would not say what is wrong with the path
        lock = sqlite3.connect(
            _file(path), timeout=0, isolation_level=None, check_same_thread=False
        )
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(
            f"Cannot write to {path}: {cause(error)}.\n"
            "Set SHUTBOX_DATABASE to a file in a folder that this user can write to."
        ) from error
    for tries in count():
        try:
            lock.executescript(f"PRAGMA journal_mode = OFF; BEGIN {holder}")
            break
        except sqlite3.Error as error:
            if not is_busy(error):
                lock.close()
                raise UnusableDatabase(f"Cannot lock {path}.lock: {cause(error)}.") from error
        if is_held_by_a_bot(path):
            lock.close()
            raise DatabaseInUse(
                f"Another Shut the Box bot is already running on {path}.\n"
                "Stop that one first, or give this one its own SHUTBOX_DATABASE and its own token."
            )
        if tries == 20:
            log.warning("Waiting for another shutbox command to finish with the database")
        time.sleep(0.05)
    return lock


def is_held_by_a_bot(path: Path) -> bool:
    """Whether a bot is running on this database."""
    if not _file(path).exists():
        return False
    try:
        with closing(
            sqlite3.connect(f"{_file(path).as_uri()}?mode=ro", uri=True, timeout=0)
        ) as lock:
            lock.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        if not is_busy(error):
            raise UnusableDatabase(f"Cannot read {path}.lock: {cause(error)}.") from error
        return True
    return False


def _file(path: Path) -> Path:
    return beside(path, ".lock")
