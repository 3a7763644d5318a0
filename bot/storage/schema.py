"""Brings a database up to the newest format with the numbered files in `migrations/`."""

import logging
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from importlib import resources
from pathlib import Path

from bot.storage import files
from bot.storage.errors import UnusableDatabase, cause

log = logging.getLogger(__name__)


def migrations() -> list[str]:
    """The SQL of each migration, oldest first. A database's format is how many it has had."""
    folder = resources.files("bot.storage") / "migrations"
    scripts = sorted((each for each in folder.iterdir() if each.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text(encoding="utf-8") for script in scripts]


def upgrade(path: Path, scripts: Sequence[str]) -> None:
    """Create or migrate the file: a backup first, then every pending step in one transaction. Blocks."""
    version = files.inspect(path, len(scripts))
    files.try_writing(path)
    if version == len(scripts):
        return
    if version:
        backup = path.with_name(f"{path.name}.format-{version}.backup")
        log.warning(
            "Upgrading the database, which can take a while. The old one is kept as %s. "
            "Delete that once all is well, as players' own deletions do not reach it",
            backup,
        )
        files.copy(path, backup)
    steps = ";\n".join(scripts[version:])
    stamp = f"PRAGMA application_id = {files.APPLICATION_ID}; PRAGMA user_version = {len(scripts)}"
    try:
        if not path.exists():
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.executescript("PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL")
            db.executescript(f"BEGIN IMMEDIATE;\n{steps};\n{stamp}; COMMIT;")
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(
            f"Could not set up {path}: {cause(error)}. Its contents are as they were."
        ) from error
