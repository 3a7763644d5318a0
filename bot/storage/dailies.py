"""This module reads who has finished which daily game. `Games` writes the results."""

from datetime import date

from bot.game import calendar
from bot.game.boards import DailyRecord
from bot.game.calendar import DAY_SECONDS
from bot.game.daily import DAILY_GAMES
from bot.game.table import Kind, Table
from bot.storage.absences import Absences
from bot.storage.database import Database
from bot.storage.exclusions import LISTED
from bot.storage.sql import sql_time_of


class Dailies:
    """This reads the results of daily games, and the streaks that they make."""

    def __init__(self, database: Database, absences: Absences) -> None:
        self._database = database
        self._absences = absences

    async def is_clock_behind(self, community_id: int, now: float) -> bool:
        """Whether `now` is over a day before the community's latest daily post or result.

        Discord's own time, in their ids, must bear that out. Otherwise it is they that were made
        under a wrong clock.
        """
        latest = await self._database.value(
            f"""SELECT max(at) FROM (
                SELECT min(at, {sql_time_of("message_id")}) AS at FROM daily_posts
                WHERE guild_id = ?1
                UNION ALL SELECT * FROM (
                    SELECT min(CAST(strftime('%s', day) AS REAL), {sql_time_of("game_id")})
                    FROM dailies WHERE guild_id = ?1 ORDER BY day DESC LIMIT 1
                )
            )""",
            (community_id,),
        )
        return latest is not None and now < latest - DAY_SECONDS

    async def is_used(self, community_id: int, day: date, ticket: bytes) -> bool:
        """Whether the attempt with this ticket has been started."""
        sql = "SELECT 1 FROM daily_tickets WHERE guild_id = ? AND day = ? AND ticket = ?"
        return bool(await self._database.lookup(sql, (community_id, str(day), ticket)))

    async def finished_game(
        self, community_id: int, day: date, user_id: int, kind: Kind
    ) -> int | None:
        """Return the id of a player's finished attempt at one of a day's games, if it counts."""
        sql = (
            "SELECT game_id FROM dailies "
            "WHERE user_id = ? AND guild_id = ? AND day = ? AND kind = ?"
        )
        game_id: int | None = await self._database.value(
            sql, (user_id, community_id, str(day), kind)
        )
        return game_id

    async def best_rival(self, table: Table) -> int | None:
        """Return the game of the best listed player whose result differs from this one's."""
        game_id: int | None = await self._database.value(
            f"""SELECT game_id FROM dailies
            WHERE guild_id = :guild AND day = :day AND kind = :kind AND total != :total AND {LISTED}
            ORDER BY total, user_id LIMIT 1""",
            {
                "guild": table.community_id,
                "day": str(table.day),
                "kind": table.kind,
                "total": DAILY_GAMES[table.kind].figure(table),
            },
        )
        return game_id

    async def servers_played_since(self, day: date) -> list[int]:
        """List the servers that have a channel for the daily post, and a result on this day or
        later.
        """
        rows = await self._database.report(
            """SELECT guild_id FROM servers WHERE daily_channel
            AND EXISTS (SELECT 1 FROM dailies WHERE guild_id = servers.guild_id AND day >= ?)""",
            (str(day),),
        )
        return [guild_id for (guild_id,) in rows]

    async def communities_of(self, user_id: int) -> list[int]:
        rows = await self._database.report(
            "SELECT DISTINCT guild_id FROM dailies WHERE user_id = ?", (user_id,)
        )
        return [row["guild_id"] for row in rows]

    async def record(self, community_id: int, user_id: int, today: date) -> DailyRecord:
        """Sum up a player's daily games. The weeks and months that they won are left for the
        caller.
        """
        sql = """SELECT day, kind, total FROM dailies INDEXED BY dailies_by_player
            WHERE user_id = ? AND guild_id = ?"""
        rows = await self._database.lookup(sql, (user_id, community_id))
        played = {date.fromisoformat(row["day"]) for row in rows}
        excused = await self._absences.excused_days(community_id)
        totals = [row["total"] for row in rows if row["kind"] == Kind.DAILY]
        return DailyRecord(
            days=len(played),
            streak=calendar.streak(played, excused, today),
            best_streak=calendar.best_streak(played, excused),
            average=sum(totals) / len(totals) if totals else None,
            best_time=min(
                (row["total"] for row in rows if row["kind"] == Kind.PUZZLE), default=None
            ),
        )

    async def set_shared(self, game_id: int, shared: bool) -> bool:
        """Mark a result as shared or not. Return whether that changed it, so only one press shares
        it.
        """
        sql = "UPDATE dailies SET shared = :shared WHERE game_id = :game AND shared != :shared"
        return bool(await self._database.write(sql, {"shared": shared, "game": game_id}))
