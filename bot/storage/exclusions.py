"""Players whom an admin has hidden from a server's boards."""

import hmac

import aiosqlite

from bot.storage.database import Database
from bot.storage.sql import UNSETTLE, upsert

_LINK = upsert("exclusions", ("guild_id", "code"), ("user_id", "name"))
_RECOUNT = UNSETTLE.format(days="SELECT guild_id, day FROM dailies WHERE guild_id = ? AND user_id = ?")

VISIBLE = "user_id NOT IN (SELECT user_id FROM exclusions WHERE guild_id = :guild AND user_id IS NOT NULL)"
"""The SQL condition that leaves the excluded out. Its statement binds `:guild`."""


class Exclusions:
    def __init__(self, database: Database, secret: bytes) -> None:
        self._database, self._secret = database, secret
        self._users: dict[int, dict[bytes, int | None]] = {}
        """By server and code. The user is None if they have deleted their data and not played since."""

    async def load(self) -> None:
        users: dict[int, dict[bytes, int | None]] = {}
        for guild_id, code, user_id in await self._database.report(
            "SELECT guild_id, code, user_id FROM exclusions"
        ):
            users.setdefault(guild_id, {})[code] = user_id
        self._users = users

    def has(self, guild_id: int, user_id: int) -> bool:
        return guild_id in self._users and self._code(guild_id, user_id) in self._users[guild_id]

    async def names(self, guild_id: int) -> list[tuple[int | None, str]]:
        sql = (
            "SELECT user_id, ifnull(name, '') FROM exclusions WHERE guild_id = ? ORDER BY name IS NULL, name"
        )
        return [(row[0], row[1]) for row in await self._database.lookup(sql, (guild_id,))]

    async def add(self, guild_id: int, user_id: int, name: str) -> None:
        code = self._code(guild_id, user_id)
        async with self._database.transaction() as db:
            await db.execute(_LINK, (guild_id, code, user_id, name))
            await db.execute(_RECOUNT, (guild_id, user_id))
        self._users.setdefault(guild_id, {})[code] = user_id

    async def remove(self, guild_id: int, user_id: int) -> None:
        code = self._code(guild_id, user_id)
        async with self._database.transaction() as db:
            await db.execute("DELETE FROM exclusions WHERE guild_id = ? AND code = ?", (guild_id, code))
            await db.execute(_RECOUNT, (guild_id, user_id))
        self._users.get(guild_id, {}).pop(code, None)

    async def recognise(self, db: aiosqlite.Connection, user_id: int, guild_id: int, name: str) -> None:
        """Call it in the transaction that saves a player's result, so that a deletion lifts nothing."""
        if self.has(guild_id, user_id):
            code = self._code(guild_id, user_id)
            await db.execute(_LINK, (guild_id, code, user_id, name))
            self._users[guild_id][code] = user_id

    def _code(self, guild_id: int, user_id: int) -> bytes:
        return hmac.digest(self._secret, f"excluded:{guild_id}:{user_id}".encode(), "sha256")
