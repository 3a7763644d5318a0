"""This module keeps the players whom an admin has excluded from a server's leaderboards.

An excluded player's results are kept. Queries leave them out with `VISIBLE` or `LISTED`.
"""

import hmac

import aiosqlite

from bot.storage.database import Database
from bot.storage.sql import UNSETTLE, upsert

_LINK = upsert("exclusions", ("guild_id", "code"), ("user_id", "name"))
_RECOUNT = UNSETTLE.format(
    days="SELECT guild_id, day FROM dailies WHERE guild_id = ? AND user_id = ?"
)

_EXCLUDED = "(SELECT user_id FROM exclusions WHERE guild_id = :guild AND user_id IS NOT NULL)"
# Most servers exclude nobody, and the first test saves looking up each row there.
VISIBLE = f"(NOT EXISTS {_EXCLUDED} OR user_id NOT IN {_EXCLUDED})"
"""This SQL condition leaves out excluded players. Its statement must bind `:guild`."""
LISTED = f"+user_id > 0 AND {VISIBLE}"
"""This condition also leaves out deleted players, whose daily results have negative user ids."""


class Exclusions:
    """This holds every exclusion in memory, so that `has` costs no query. Call `load` first.

    An exclusion is stored under a one-way code as well as the player's id. Deleting one's data
    removes the id but not the code, so it does not lift the exclusion.
    """

    def __init__(self, database: Database, secret: bytes) -> None:
        self._database = database
        self._secret = secret
        self._users: dict[int, dict[bytes, int | None]] = {}
        """By server and code.

        The user is None if they have deleted their data and not played since.
        """

    async def load(self) -> None:
        users: dict[int, dict[bytes, int | None]] = {}
        for row in await self._database.report("SELECT guild_id, code, user_id FROM exclusions"):
            users.setdefault(row["guild_id"], {})[row["code"]] = row["user_id"]
        self._users = users

    def has(self, community_id: int, user_id: int) -> bool:
        return (
            community_id in self._users
            and self._code(community_id, user_id) in self._users[community_id]
        )

    async def names(self, community_id: int) -> list[tuple[int | None, str]]:
        """List the (id, name) of a server's excluded players. A deleted one has neither."""
        sql = "SELECT user_id, name FROM exclusions WHERE guild_id = ? ORDER BY name IS NULL, name"
        rows = await self._database.lookup(sql, (community_id,))
        return [(row["user_id"], row["name"] or "") for row in rows]

    async def add(self, community_id: int, user_id: int, name: str) -> None:
        """Exclude a player, and have the days on which they played counted again."""
        code = self._code(community_id, user_id)
        async with self._database.transaction() as db:
            await db.execute(_LINK, (community_id, code, user_id, name))
            await db.execute(_RECOUNT, (community_id, user_id))
        self._users.setdefault(community_id, {})[code] = user_id

    async def remove(self, community_id: int, user_id: int) -> None:
        """Bring a player back, and have the days on which they played counted again."""
        code = self._code(community_id, user_id)
        async with self._database.transaction() as db:
            await db.execute(
                "DELETE FROM exclusions WHERE guild_id = ? AND code = ?", (community_id, code)
            )
            await db.execute(_RECOUNT, (community_id, user_id))
        self._users.get(community_id, {}).pop(code, None)

    async def recognise(
        self, db: aiosqlite.Connection, user_id: int, community_id: int, name: str
    ) -> None:
        """Put a player's id back on their exclusion, if they deleted their data and now play again.

        Call it in the transaction that saves their result.
        """
        if self.has(community_id, user_id):
            code = self._code(community_id, user_id)
            await db.execute(_LINK, (community_id, code, user_id, name))
            self._users[community_id][code] = user_id

    def _code(self, community_id: int, user_id: int) -> bytes:
        return hmac.digest(self._secret, f"excluded:{community_id}:{user_id}".encode(), "sha256")
