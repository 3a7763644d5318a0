"""Who has played which daily box or puzzle. `Games` writes an attempt; this reads it."""

from datetime import date

from bot.game import calendar
from bot.game.boards import DailyRecord
from bot.game.calendar import DAY_SECONDS
from bot.game.table import Kind
from bot.storage.absences import Absences
from bot.storage.database import Database
from bot.storage.exclusions import VISIBLE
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
        sql = "SELECT 1 FROM daily_tickets WHERE guild_id = ? AND day = ? AND ticket = ?"
        return bool(await self._database.lookup(sql, (community_id, str(day), ticket)))

    async def finished_game(
        self, community_id: int, day: date, user_id: int, kind: Kind = Kind.DAILY
    ) -> int | None:
        sql = (
            "SELECT game_id FROM dailies "
            "WHERE user_id = ? AND guild_id = ? AND day = ? AND kind = ?"
        )
        game_id: int | None = await self._database.value(
            sql, (user_id, community_id, str(day), kind)
        )
        return game_id

    async def place(self, community_id: int, game_id: int) -> tuple[int | None, int, int]:
        """A result's rank on its day, how many have one, and its points.

        A hidden one has no rank.
        """
        (row,) = await self._database.lookup(
            f"""WITH own AS (SELECT guild_id, day, kind, total AS mine FROM dailies
                WHERE game_id = :game)
            SELECT total(total < mine AND user_id > 0) AS ahead, total(user_id > 0) AS players,
                total(total > mine) AS beaten, total(game_id = :game AND user_id > 0) AS is_listed
            FROM own CROSS JOIN dailies USING (guild_id, day, kind) WHERE {VISIBLE}""",
            {"game": game_id, "guild": community_id},
        )
        ahead, players, beaten, is_listed = map(int, row)
        return ahead + 1 if is_listed else None, players, beaten + 1

    async def communities_of(self, user_id: int) -> list[int]:
        rows = await self._database.report(
            "SELECT DISTINCT guild_id FROM dailies WHERE user_id = ?", (user_id,)
        )
        return [row["guild_id"] for row in rows]

    async def record(self, community_id: int, user_id: int, today: date) -> DailyRecord:
        """All but its titles."""
        sql = "SELECT day, kind, total FROM dailies WHERE user_id = ? AND guild_id = ?"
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
        """Whether this call changed the mark. Of several at once, one does."""
        sql = "UPDATE dailies SET shared = :shared WHERE game_id = :game AND shared != :shared"
        return bool(await self._database.write(sql, {"shared": shared, "game": game_id}))
