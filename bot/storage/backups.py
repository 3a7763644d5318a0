"""The copies that the bot makes by itself, one a day, in `backups/` beside the database. These block."""

import os
import re
import shutil
from collections.abc import Callable
from datetime import date
from pathlib import Path

from bot.storage import files
from bot.storage.errors import UnusableDatabase, cause
from bot.storage.files import beside

SPARE_BYTES = 100_000_000
"""What a backup must leave free on the disk, for the games."""


def back_up(database: Path, today: date, kept: int, is_wanted: Callable[[], bool] = lambda: True) -> None:
    """Make today's copy if it is missing, and only then drop the oldest. Raises `UnusableDatabase`."""
    target = _folder(database) / f"{_name(database)}-daily-{today}.db"
    try:
        if target not in own_copies(database):
            if os.path.lexists(target):
                raise UnusableDatabase(f"The backup was skipped: another file is in the way, at {target}.")
            target.parent.mkdir(mode=0o700, exist_ok=True)
            files.discard_partial_copies(target)
            _require_room(database, target)
            files.copy(database, target, checked=True, is_wanted=is_wanted)
        # One dated in the future was made under a wrong clock, and must not outlast the rest.
        copies = sorted(own_copies(database), key=lambda copy: (copy.name <= target.name, copy.name))
        for old in copies[:-kept]:
            old.unlink()
    except OSError as error:
        raise UnusableDatabase(f"Could not back up to {target.parent}: {cause(error)}.") from error


def own_copies(database: Path) -> list[Path]:
    """Oldest first. A file is the bot's own if it has both the name and the header of one."""
    name = re.compile(rf"{re.escape(_name(database))}-daily-\d{{4}}-\d\d-\d\d\.db")
    named = [each for each in _folder(database).glob("*.db") if name.fullmatch(each.name)]
    return sorted(each for each in named if not each.is_symlink() and files.is_backup(each))


def size_on_disk(database: Path) -> int:
    return sum(part.stat().st_size for part in (database, beside(database, "-wal")) if part.exists())


def _require_room(database: Path, target: Path) -> None:
    needed, free = size_on_disk(database) + SPARE_BYTES, shutil.disk_usage(target.parent).free
    if free < needed:
        raise UnusableDatabase(
            f"The backup was skipped: it needs {needed / 1e6:,.0f} MB free, to leave room for the games, "
            f"and the disk has {free / 1e6:,.0f} MB."
        )


def _folder(database: Path) -> Path:
    return database.parent / "backups"


def _name(database: Path) -> str:
    return database.name.removesuffix(".db")
