"""Brings a database up to the newest format with the numbered files in `migrations/`."""

import logging
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bot.storage import files
from bot.storage.errors import UnusableDatabase, cause
from bot.storage.files import beside

log = logging.getLogger(__name__)


def upgrade(path: Path, scripts: Sequence[str]) -> None:
    """Create or migrate the file: a backup first, then every pending step in one transaction. Blocks."""
    version = files.inspect(path, len(scripts))
    files.try_writing(path)
    try:
        if version and files.is_backup(path):
            _note_restore(path, version)
        if version == len(scripts):
            return
        if version:
            backup = beside(path, f".format-{version}.backup")
            log.warning(
                "Upgrading the database, which can take a while. The old one is %s for 30 days", backup
            )
            files.copy(path, backup)
        else:
            log.info("There was no database, so this is a new and empty one: %s", beside(path))
            path.touch(mode=0o600)
        steps = ";\n".join(scripts[version:])
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.executescript("PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL")
            db.executescript(f"BEGIN IMMEDIATE;\n{steps};\n{_stamp(len(scripts))}; COMMIT;")
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(
            f"Could not set up {path}: {cause(error)}. Its contents are as they were."
        ) from error


def as_newest(path: Path) -> sqlite3.Connection:
    """For reading. An older format is upgraded in a copy that has no name, and goes with the connection."""
    db = files.read_only(path)
    version = db.execute("PRAGMA user_version").fetchone()[0] or files.inspect(path)
    if version == len(files.migrations()):
        return db
    with closing(db):
        db.backup(copy := sqlite3.connect(""))
    copy.executescript(";\n".join(files.migrations()[version:]))
    copy.row_factory = sqlite3.Row
    return copy


def _note_restore(path: Path, version: int) -> None:
    """Only its header says that a backup has taken the database's place, and opening it changes that."""
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            f"""BEGIN; {_stamp(version)};
            DELETE FROM notes WHERE key = 'restored_at' OR (key = 'stale_cards' AND value = '');
            INSERT OR IGNORE INTO notes (key, value)
                VALUES ('restored_at', {time.time()}), ('stale_cards', '[]');
            COMMIT"""
        )


def _stamp(version: int) -> str:
    return f"PRAGMA application_id = {files.APPLICATION_ID}; PRAGMA user_version = {version}"
