"""Small things that one run of the bot leaves for the next."""

from bot.storage.database import Database
from bot.storage.sql import upsert


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, key: str) -> str | None:
        rows = await self._database.lookup("SELECT value FROM notes WHERE key = ?", (key,))
        return rows[0][0] if rows else None

    async def set(self, key: str, value: str) -> None:
        await self._database.write(upsert("notes", ["key"], ["value"]), (key, value))
