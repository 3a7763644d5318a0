"""Who has played which daily box or puzzle. `Games` writes an attempt; this reads it."""

from collections.abc import Set
from datetime import date

from bot.game import calendar
from bot.game.calendar import Calendar
from bot.game.table import Kind
from bot.storage.database import Database
from bot.storage.exclusions import VISIBLE
from bot.storage.sql import upsert

_SHORTEST_DAY_SECONDS = 23 * 3600


class Dailies:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_used(self, guild_id: int, day: date, ticket: bytes) -> bool:
        sql = "SELECT 1 FROM daily_tickets WHERE guild_id = ? AND day = ? AND ticket = ?"
        return bool(await self._database.lookup(sql, (guild_id, str(day), ticket)))

    async def finished_game(
        self, guild_id: int, day: date, user_id: int, kind: Kind = Kind.DAILY
    ) -> int | None:
        sql = "SELECT game_id FROM dailies WHERE user_id = ? AND guild_id = ? AND day = ? AND kind = ?"
        rows = await self._database.lookup(sql, (user_id, guild_id, str(day), kind))
        return rows[0][0] if rows else None

    async def place(self, game_id: int) -> tuple[int | None, int]:
        """A result's rank on its day, and how many finished that day. No rank if it is cleared or hidden."""
        own = await self._database.lookup(
            "SELECT guild_id, day, kind, total, user_id FROM dailies WHERE game_id = ?", (game_id,)
        )
        if not own:
            return None, 0
        ((ahead, is_listed, players),) = await self._database.lookup(
            f"""SELECT total(total < :total), total(user_id = :user), count(*) FROM dailies
            WHERE guild_id = :guild AND day = :day AND kind = :kind AND {VISIBLE}""",
            dict(zip(("guild", "day", "kind", "total", "user"), own[0], strict=True)),
        )
        return int(ahead) + 1 if is_listed else None, players

    async def streak(self, guild_id: int, user_id: int, today: date) -> int:
        return calendar.streak(await self._days(guild_id, user_id), await self.excused(guild_id), today)

    async def best_streak(self, guild_id: int, user_id: int) -> int:
        return calendar.best_streak(await self._days(guild_id, user_id), await self.excused(guild_id))

    async def count(self, guild_id: int, user_id: int) -> int:
        """The days on which a player finished either game."""
        return len(await self._days(guild_id, user_id))

    async def average_and_best_time(self, guild_id: int, user_id: int) -> tuple[float | None, int | None]:
        ((average, best_time),) = await self._database.report(
            """SELECT avg(CASE kind WHEN 'daily' THEN total END), min(CASE kind WHEN 'puzzle' THEN total END)
            FROM dailies WHERE user_id = ? AND guild_id = ?""",
            (user_id, guild_id),
        )
        return average, best_time

    async def set_shared(self, game_id: int, shared: bool) -> bool:
        """Whether this call changed the mark. Of several at once, one does."""
        sql = "UPDATE dailies SET shared = :shared WHERE game_id = :game AND shared != :shared"
        return bool(await self._database.write(sql, {"shared": shared, "game": game_id}))

    async def note_absence(self, since: float, until: float) -> None:
        """Nobody could play between these times. It is kept if a whole day could lie between them."""
        if until - since >= _SHORTEST_DAY_SECONDS:
            await self._database.write(upsert("absences", ["since"], ["until"]), (since, until))
        elif until < since - _SHORTEST_DAY_SECONDS:  # the clock had been ahead, and is put right
            async with self._database.transaction() as db:
                await db.execute("DELETE FROM absences WHERE since >= ?", (until,))
                await db.execute("UPDATE absences SET until = ?1 WHERE until > ?1", (until,))

    async def excused(self, guild_id: int) -> Set[date]:
        """The days that break no streak: a change of zone cut them short, or the bot was away for them."""
        rows = await self._database.lookup(
            """SELECT day, NULL, NULL FROM excused_days WHERE guild_id = :guild UNION ALL
            SELECT ifnull((SELECT zone FROM servers WHERE guild_id = :guild), 'UTC'), since, until
            FROM absences""",
            {"guild": guild_id},
        )
        away = (Calendar(zone).days_within(since, until) for zone, since, until in rows if until)
        return {date.fromisoformat(day) for day, _, until in rows if not until}.union(*away)

    async def _days(self, guild_id: int, user_id: int) -> set[date]:
        sql = "SELECT day FROM dailies WHERE user_id = ? AND guild_id = ?"
        return {date.fromisoformat(day) for (day,) in await self._database.lookup(sql, (user_id, guild_id))}
