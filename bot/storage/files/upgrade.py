"""This module creates a database, or brings an old one up to date with the migrations."""

import logging
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bot.storage import migrations
from bot.storage.errors import UnusableDatabase, cause
from bot.storage.files import checking, copying
from bot.storage.files.paths import beside

log = logging.getLogger(__name__)


def bring_up_to_date(path: Path, scripts: Sequence[str]) -> None:
    """Create or migrate the file, or raise `UnusableDatabase` and leave its contents as they were.

    An old database is copied first. Then all the `scripts` that it has not had run in one
    transaction.
    """
    version = checking.inspect(path, len(scripts))
    checking.try_writing(path)
    try:
        if version and checking.is_backup(path):
            _note_restore(path, version)
        if version == len(scripts):
            return
        if version:
            backup = beside(path, f".format-{version}.backup")
            log.warning(
                "Upgrading the database, which can take a while. The old one is %s for 30 days",
                backup,
            )
            copying.copy(path, backup)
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
    """Open a database of any format for reading, as if it had the newest. The caller closes it.

    An old one is migrated in a temporary copy, so the file itself does not change.
    """
    db = checking.read_only(path)
    version = db.execute("PRAGMA user_version").fetchone()[0] or checking.inspect(path)
    if version == len(migrations.scripts()):
        return db
    with closing(db):
        db.backup(copy := sqlite3.connect(""))
    copy.executescript(";\n".join(migrations.scripts()[version:]))
    copy.row_factory = sqlite3.Row
    return copy


def _note_restore(path: Path, version: int) -> None:
    """Leave a note for the bot that a backup has taken the database's place.

    Only the file's header shows that, and the header changes as soon as the bot opens it.
    """
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            f"""BEGIN; {_stamp(version)};
            DELETE FROM notes WHERE key = 'restored_at' OR (key = 'stale_cards' AND value = '');
            INSERT OR IGNORE INTO notes (key, value)
                VALUES ('restored_at', {time.time()}), ('stale_cards', '[]');
            COMMIT"""
        )


def _stamp(version: int) -> str:
    return f"PRAGMA application_id = {checking.APPLICATION_ID}; PRAGMA user_version = {version}"
