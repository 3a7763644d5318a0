"""Who has played which daily box. `Games` writes an attempt; this reads it."""

from datetime import date

from bot.game import calendar
from bot.storage.database import Database


class Dailies:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_used(self, guild_id: int, day: date, ticket: bytes) -> bool:
        sql = "SELECT 1 FROM daily_tickets WHERE guild_id = ? AND day = ? AND ticket = ?"
        return bool(await self._database.lookup(sql, (guild_id, str(day), ticket)))

    async def finished_game(self, guild_id: int, day: date, user_id: int) -> int | None:
        sql = "SELECT game_id FROM dailies WHERE user_id = ? AND guild_id = ? AND day = ?"
        rows = await self._database.lookup(sql, (user_id, guild_id, str(day)))
        return rows[0][0] if rows else None

    async def place(self, game_id: int) -> tuple[int | None, int]:
        """A result's rank on its day, or None if it was cleared, and how many finished that day."""
        ((ahead, players),) = await self._database.lookup(
            """SELECT total(other.total < own.total), count(*) FROM dailies AS own
            JOIN dailies AS other USING (guild_id, day) WHERE own.game_id = ?""",
            (game_id,),
        )
        return int(ahead) + 1 if players else None, players

    async def streak(self, guild_id: int, user_id: int, today: date) -> int:
        rows = await self._database.lookup(
            """SELECT day, TRUE FROM dailies WHERE user_id = :user AND guild_id = :guild
            UNION ALL SELECT day, FALSE FROM excused_days WHERE guild_id = :guild""",
            {"user": user_id, "guild": guild_id},
        )
        played = {date.fromisoformat(day) for day, was_played in rows if was_played}
        excused = {date.fromisoformat(day) for day, was_played in rows if not was_played}
        return calendar.streak(played, excused, today)

    async def count(self, guild_id: int, user_id: int) -> int:
        sql = "SELECT count(*) FROM dailies WHERE user_id = ? AND guild_id = ?"
        return int((await self._database.lookup(sql, (user_id, guild_id)))[0][0])

    async def set_shared(self, game_id: int, shared: bool) -> bool:
        """Whether this call changed the mark. Of several at once, one does."""
        sql = "UPDATE dailies SET shared = :shared WHERE game_id = :game AND shared != :shared"
        return bool(await self._database.write(sql, {"shared": shared, "game": game_id}))
