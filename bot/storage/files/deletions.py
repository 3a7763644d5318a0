"""This module keeps the list of deleted players, in a text file that outlives every backup.

Each line has a time, the request's id, the id of the first game that the deletion spares, and a
one-way code for the player. The table `erasures` holds the ids of the requests that a database
knows. So after a restore, `unrecorded` finds just the deletions that must be made again. `shutbox
forget` also asks for a deletion by adding a line, since only the bot may write to the database.
"""

import hashlib
import os
import re
import sqlite3
import time
from datetime import UTC, datetime
from pathlib import Path

from bot.storage.files import paths
from bot.storage.files.paths import beside
from bot.storage.sql import Values

RECORD = (
    "INSERT OR IGNORE INTO erasures (card_id, guild_id, user_id, before_id) VALUES (?, ?, ?, ?)"
)
_LINE = re.compile(rb" (-?\d{1,19}) (\d{1,19}) ([0-9a-f]{64})")
# Every stored player's id is in at least one of these columns.
_IDS = {
    "seats": "user_id",
    "players": "user_id",
    "exclusions": "user_id",
    "newcomers": "user_id",
    "parties": "opener_id",
}


def file_for(database: Path) -> Path:
    """Return the path of a database's list."""
    return beside(database).with_name(
        f"deleted-from-{beside(database).name.removesuffix('.db')}.txt"
    )


def add(database: Path, request_id: int, user_id: int, before: int) -> None:
    """List a deletion of a player's games with ids below `before`. A repeat does nothing."""
    if request_id in listed(database):
        return
    (path := file_for(database)).touch(mode=0o600)
    paths.hand_over(database, path)
    at = datetime.fromtimestamp(time.time(), UTC).isoformat(timespec="seconds")
    with path.open("ab", buffering=0) as file:
        file.write(f"{at} {request_id} {before} ".encode() + _code(user_id) + b"\n")
        os.fsync(file)


def unrecorded(db: sqlite3.Connection, database: Path) -> list[Values]:
    """Return the parameters of `RECORD` for each listed deletion that `db` does not know of.

    The user is None if nobody in `db` has the line's code.
    """
    recorded = {row["card_id"] for row in db.execute("SELECT card_id FROM erasures")}
    if not (new := {key: line for key, line in listed(database).items() if key not in recorded}):
        return []
    everyone = " UNION ".join(
        f"SELECT {column} AS id FROM {table}" for table, column in _IDS.items()
    )
    codes = {code for _, code in new.values()}
    users = {code: row["id"] for row in db.execute(everyone) if (code := _code(row["id"])) in codes}
    return [(key, None, users.get(code), before) for key, (before, code) in new.items()]


def listed(database: Path) -> dict[int, tuple[int, bytes]]:
    """Read the list: for each request's id, the first game that it spares and the player's code."""
    try:
        lines = _LINE.findall(file_for(database).read_bytes())
    except FileNotFoundError:
        return {}
    return {int(key): (int(before), code) for key, before, code in lines}


def _code(user_id: int) -> bytes:
    return hashlib.sha256(f"deleted:{user_id}".encode()).hexdigest().encode()
