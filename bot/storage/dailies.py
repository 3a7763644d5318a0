"""Who has played which daily box or puzzle. `Games` writes an attempt; this reads it."""

from collections.abc import Set
from datetime import date

from bot.game import calendar
from bot.game.boards import DailyRecord
from bot.game.table import Kind
from bot.storage.database import Database
from bot.storage.exclusions import VISIBLE
from bot.storage.servers import Servers
from bot.storage.sql import upsert

_SHORTEST_ABSENCE_SECONDS = 600


class Dailies:
    def __init__(self, database: Database, servers: Servers) -> None:
        self._database, self._servers = database, servers

    async def is_used(self, community_id: int, day: date, ticket: bytes) -> bool:
        sql = "SELECT 1 FROM daily_tickets WHERE guild_id = ? AND day = ? AND ticket = ?"
        return bool(await self._database.lookup(sql, (community_id, str(day), ticket)))

    async def finished_game(
        self, community_id: int, day: date, user_id: int, kind: Kind = Kind.DAILY
    ) -> int | None:
        sql = "SELECT game_id FROM dailies WHERE user_id = ? AND guild_id = ? AND day = ? AND kind = ?"
        game_id: int | None = await self._database.value(sql, (user_id, community_id, str(day), kind))
        return game_id

    async def place(self, community_id: int, game_id: int) -> tuple[int | None, int]:
        """A result's rank on its day, and how many finished that day. No rank if it is cleared or hidden."""
        (row,) = await self._database.lookup(
            f"""WITH own AS (SELECT guild_id, day, kind, total AS mine FROM dailies WHERE game_id = :game)
            SELECT total(total < mine) AS ahead, total(game_id = :game) AS is_listed, count(*) AS players
            FROM own CROSS JOIN dailies USING (guild_id, day, kind) WHERE {VISIBLE}""",
            {"game": game_id, "guild": community_id},
        )
        return int(row["ahead"]) + 1 if row["is_listed"] else None, row["players"]

    async def record(self, community_id: int, user_id: int, today: date) -> DailyRecord:
        """All but its titles."""
        sql = "SELECT day, kind, total FROM dailies WHERE user_id = ? AND guild_id = ?"
        rows = await self._database.lookup(sql, (user_id, community_id))
        played, excused = {date.fromisoformat(row["day"]) for row in rows}, await self.excused(community_id)
        totals = [row["total"] for row in rows if row["kind"] == Kind.DAILY]
        return DailyRecord(
            days=len(played),
            streak=calendar.streak(played, excused, today),
            best_streak=calendar.best_streak(played, excused),
            average=sum(totals) / len(totals) if totals else None,
            best_time=min((row["total"] for row in rows if row["kind"] == Kind.PUZZLE), default=None),
        )

    async def set_shared(self, game_id: int, shared: bool) -> bool:
        """Whether this call changed the mark. Of several at once, one does."""
        sql = "UPDATE dailies SET shared = :shared WHERE game_id = :game AND shared != :shared"
        return bool(await self._database.write(sql, {"shared": shared, "game": game_id}))

    async def note_absence(self, since: float, until: float) -> None:
        """Nobody could play between these times."""
        if until - since >= _SHORTEST_ABSENCE_SECONDS:
            await self._database.write(upsert("absences", ["since"], ["until"]), (since, until))
        elif until < since - _SHORTEST_ABSENCE_SECONDS:  # the clock had been ahead, and is put right
            await self._database.write(
                "UPDATE absences SET until = ?1 WHERE ?1 BETWEEN since AND until", (until,)
            )

    async def excused(self, community_id: int) -> Set[date]:
        """The days that break no streak: a change of zone cut them short, or the bot was mostly away."""
        lookup, zone = self._database.lookup, self._servers[community_id].calendar
        absences = await lookup("SELECT since, until FROM absences")
        away = zone.days_mostly_within((row["since"], row["until"]) for row in absences)
        cut_short = await lookup("SELECT day FROM excused_days WHERE guild_id = ?", (community_id,))
        return {date.fromisoformat(row["day"]) for row in cut_short}.union(away)
