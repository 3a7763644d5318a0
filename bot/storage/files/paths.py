"""These functions find the files that belong to a database, and keep them the bot's own."""

import os
from contextlib import suppress
from pathlib import Path


def beside(database: Path, ending: str = "") -> Path:
    """Return the path of the database, or of its file with this ending, such as "-wal".

    Links are followed, as SQLite follows them. `Path.resolve` would raise an error for a loop of
    links.
    """
    return Path(os.path.realpath(database) + ending)


PARTS = ("", "-wal", "-shm", ".lock", ".status")
"""The endings of the files that make up a live database."""


def identities(paths: list[str]) -> list[int | None]:
    """Return the inode of each path, or None if it is missing. A replaced file has a new one."""
    found: list[int | None] = []
    for path in paths:
        try:
            found.append(os.stat(path).st_ino)  # noqa: PTH116 - every commit asks, and this is quicker
        except OSError:
            found.append(None)
    return found


def hand_over(database: Path, *made: Path) -> None:
    """Give newly made files to the database's owner, so that the bot can use them after sudo."""
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            owner = (database if database.exists() else database.parent).stat()
            for each in made:
                os.chown(each, owner.st_uid, owner.st_gid)
