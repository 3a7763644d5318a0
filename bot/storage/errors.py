"""These are the errors that storage raises, and the means to tell SQLite's own errors apart."""

import errno
import sqlite3


class UnusableDatabase(Exception):
    """A database file cannot be used as it is. The message is for the operator.

    `fault` says what is wrong. `advice` says what to do if it is the bot's own database, so a
    command that was looking at another file gives its own advice instead.
    """

    def __init__(self, fault: str, advice: str = "") -> None:
        super().__init__(f"{fault}\n{advice}".rstrip())
        self.fault = fault


class NewerFormat(UnusableDatabase):
    """A later version of the bot wrote this file."""


class DatabaseInUse(UnusableDatabase):
    """Another bot is running on this file."""


class NotSaved(Exception):
    """A write failed, as on a full disk or a locked file, and none of it took effect."""


def sqlite_code(error: Exception) -> int:
    """Return SQLite's main code for an error, or 0 if the error is not SQLite's."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_busy(error: Exception) -> bool:
    """Whether SQLite failed only because another connection holds a lock."""
    return sqlite_code(error) == sqlite3.SQLITE_BUSY


def is_damage(error: Exception) -> bool:
    return sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def cause(error: Exception) -> str:
    """Say in plain words why a file could not be used.

    SQLite's own words for a full disk are often just "disk I/O error".
    """
    if sqlite_code(error) == sqlite3.SQLITE_IOERR or getattr(error, "errno", None) == errno.EFBIG:
        return f"the disk is full, over a quota or size limit, or failing ({error})"
    if sqlite_code(error) == sqlite3.SQLITE_READONLY:
        return "it is read-only. Let this user write to it and to its folder"
    return getattr(error, "strerror", None) or str(error)
