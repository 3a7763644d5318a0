"""The list of deleted players, in a file that outlives the database and every backup of it. These block.

A line is a time, the request's id, the id of the first game that it spares, and a one-way code. A database
knows a line by that request in `erasures`. So a restored backup lacks just the deletions made after it, and
`shutbox forget` can ask for one without writing to the database.
"""

import hashlib
import os
import re
import sqlite3
import time
from datetime import UTC, datetime
from pathlib import Path

from bot.storage import files
from bot.storage.files import beside
from bot.storage.sql import Values

RECORD = "INSERT OR IGNORE INTO erasures (card_id, guild_id, user_id, before_id) VALUES (?, ?, ?, ?)"
_LINE = re.compile(rb" (-?\d{1,19}) (\d{1,19}) ([0-9a-f]{64})")
_IDS = {
    "seats": "user_id",
    "players": "user_id",
    "exclusions": "user_id",
    "newcomers": "user_id",
    "parties": "opener_id",
}


def file_for(database: Path) -> Path:
    return beside(database).with_name(f"deleted-from-{beside(database).name.removesuffix('.db')}.txt")


def add(database: Path, request_id: int, user_id: int, before: int) -> None:
    """Adding a request again does nothing more."""
    if request_id in listed(database):
        return
    (path := file_for(database)).touch(mode=0o600)
    files.hand_over(database, path)
    at = datetime.fromtimestamp(time.time(), UTC).isoformat(timespec="seconds")
    with path.open("ab", buffering=0) as file:
        file.write(f"{at} {request_id} {before} ".encode() + _code(user_id) + b"\n")
        os.fsync(file)


def unrecorded(db: sqlite3.Connection, database: Path) -> list[Values]:
    """A row for `RECORD` for each line that `db` lacks. It has no user if `db` knows of none by that code."""
    recorded = {row["card_id"] for row in db.execute("SELECT card_id FROM erasures")}
    if not (new := {key: line for key, line in listed(database).items() if key not in recorded}):
        return []
    tables = {row["name"] for row in db.execute("SELECT name FROM sqlite_master")} & _IDS.keys()
    everyone = " UNION ".join(f"SELECT {_IDS[table]} AS id FROM {table}" for table in tables)
    codes = {code for _, code in new.values()}
    users = {code: row["id"] for row in db.execute(everyone) if (code := _code(row["id"])) in codes}
    return [(key, None, users.get(code), before) for key, (before, code) in new.items()]


def listed(database: Path) -> dict[int, tuple[int, bytes]]:
    try:
        lines = _LINE.findall(file_for(database).read_bytes())
    except FileNotFoundError:
        return {}
    return {int(key): (int(before), code) for key, before, code in lines}


def _code(user_id: int) -> bytes:
    return hashlib.sha256(f"deleted:{user_id}".encode()).hexdigest().encode()
