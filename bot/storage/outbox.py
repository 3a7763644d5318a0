"""This module remembers which posts and pings have been sent, so that a restart repeats none.

Each message is known by a key, such as "post:SERVER:DAY". Its words are not stored.
"""

from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.sql import upsert


class Progress(NamedTuple):
    """Progress says how far one message has got."""

    message_id: int | None = None
    """Set once it is known to have arrived."""
    failed_at: float | None = None


class OutboxStore:
    """This reads and writes the progress of the messages that no click asked for."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, key: str) -> Progress:
        sql = f"SELECT {', '.join(Progress._fields)} FROM outbox WHERE key = ?"
        rows = await self._database.lookup(sql, (key,))
        return Progress(**rows[0]) if rows else Progress()

    async def save(self, key: str, until: float, progress: Progress) -> None:
        """Store a message's progress. The record is swept two days after the time `until`."""
        sql = upsert("outbox", ["key"], ["until", *Progress._fields])
        await self._database.write(sql, (key, until, *progress))

    async def last_failure(self, prefix: str) -> float | None:
        """When a message whose key begins so last failed, if it has not arrived since."""
        sql = "SELECT max(failed_at) FROM outbox WHERE key GLOB ? AND message_id IS NULL"
        at: float | None = await self._database.value(sql, (f"{prefix}*",))
        return at
