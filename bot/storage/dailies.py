"""Who has played which daily box. `Games` writes an attempt; this reads it."""

from datetime import date

from bot.game import calendar
from bot.storage._exclusions import VISIBLE, Exclusions
from bot.storage.database import Database, Row


class Dailies:
    def __init__(self, database: Database, exclusions: Exclusions | None = None) -> None:
        """`exclusions` is not needed: each query reads them from the database."""
        self._database = database

    async def is_used(self, guild_id: int, day: date, ticket: bytes) -> bool:
        sql = "SELECT 1 FROM daily_tickets WHERE guild_id = ? AND day = ? AND ticket = ?"
        return bool(await self._database.lookup(sql, (guild_id, str(day), ticket)))

    async def finished_game(self, guild_id: int, day: date, user_id: int) -> int | None:
        sql = "SELECT game_id FROM dailies WHERE user_id = ? AND guild_id = ? AND day = ?"
        rows = await self._database.lookup(sql, (user_id, guild_id, str(day)))
        return rows[0][0] if rows else None

    async def place(self, game_id: int) -> tuple[int | None, int]:
        """A result's rank on its day, and how many finished that day. No rank if it is cleared or hidden."""
        own = await self._database.lookup(
            "SELECT guild_id, day, total, user_id FROM dailies WHERE game_id = ?", (game_id,)
        )
        if not own:
            return None, 0
        guild_id, day, total, user_id = own[0]
        ((ahead, is_listed, players),) = await self._database.lookup(
            f"""SELECT total(total < :total), total(user_id = :user), count(*) FROM dailies
            WHERE guild_id = :guild AND day = :day AND {VISIBLE}""",
            {"total": total, "user": user_id, "guild": guild_id, "day": day},
        )
        return int(ahead) + 1 if is_listed else None, players

    async def streak(self, guild_id: int, user_id: int, today: date) -> int:
        return calendar.streak(*await self._days(guild_id, user_id), today)

    async def best_streak(self, guild_id: int, user_id: int) -> int:
        return calendar.best_streak(*await self._days(guild_id, user_id))

    async def count(self, guild_id: int, user_id: int) -> int:
        sql = "SELECT count(*) FROM dailies WHERE user_id = ? AND guild_id = ?"
        return int((await self._database.lookup(sql, (user_id, guild_id)))[0][0])

    async def set_shared(self, game_id: int, shared: bool) -> bool:
        """Whether this call changed the mark. Of several at once, one does."""
        sql = "UPDATE dailies SET shared = :shared WHERE game_id = :game AND shared != :shared"
        return bool(await self._database.write(sql, {"shared": shared, "game": game_id}))

    async def _days(self, guild_id: int, user_id: int) -> tuple[set[date], set[date]]:
        rows = await self._database.lookup(
            """SELECT day, TRUE FROM dailies WHERE user_id = :user AND guild_id = :guild
            UNION ALL SELECT day, FALSE FROM excused_days WHERE guild_id = :guild""",
            {"user": user_id, "guild": guild_id},
        )
        return played_and_excused(rows)


def played_and_excused(rows: list[Row]) -> tuple[set[date], set[date]]:
    """Each row is a day, and whether it was played."""
    played = {date.fromisoformat(day) for day, was_played in rows if was_played}
    return played, {date.fromisoformat(day) for day, was_played in rows if not was_played}
