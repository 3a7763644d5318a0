"""What is known of each message that no click asked for. It holds none of their words."""

from typing import NamedTuple

from bot.storage.database import Database
from bot.storage.sql import upsert


class Progress(NamedTuple):
    message_id: int | None = None
    """Set once it is known to have arrived."""
    failed_at: float | None = None


class OutboxStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, key: str) -> Progress:
        sql = f"SELECT {', '.join(Progress._fields)} FROM outbox WHERE key = ?"
        rows = await self._database.lookup(sql, (key,))
        return Progress(**rows[0]) if rows else Progress()

    async def save(self, key: str, until: float, progress: Progress) -> None:
        sql = upsert("outbox", ["key"], ["until", *Progress._fields])
        await self._database.write(sql, (key, until, *progress))

    async def last_failure(self, prefix: str) -> float | None:
        """When a message whose key begins so last failed, if it has not arrived since."""
        sql = "SELECT max(failed_at) FROM outbox WHERE key GLOB ? AND message_id IS NULL"
        at: float | None = await self._database.value(sql, (f"{prefix}*",))
        return at
