"""Daily posts: which have gone out, and what they say."""

from datetime import date
from itertools import groupby

from bot.game import calendar
from bot.game.boards import ScoreGroup
from bot.game.calendar import DAY, DAY_SECONDS
from bot.storage._exclusions import VISIBLE
from bot.storage._sql import upsert
from bot.storage.dailies import played_and_excused
from bot.storage.database import Database

_KEPT_DAYS = 8


class DailyPostStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def is_owed(self, guild_id: int, day: date, zone: str, now: float) -> bool:
        """False if that day has had its post, by this calendar or by another."""
        return not await self._database.lookup(
            f"""SELECT 1 FROM daily_posts WHERE guild_id = :guild AND (
                day BETWEEN :day AND date(:day, '+2 days')
                OR (zone != :zone AND abs(at - :now) < {DAY_SECONDS / 2})
            )""",
            {"guild": guild_id, "day": str(day), "zone": zone, "now": now},
        )

    async def record(
        self, guild_id: int, day: date, zone: str, now: float, channel_id: int, message_id: int | None
    ) -> None:
        """Note a post that went out, or with no message that it may have."""
        async with self._database.transaction() as db:
            sql = upsert("daily_posts", ("guild_id", "day"), ("zone", "at", "channel_id", "message_id"))
            await db.execute(sql, (guild_id, str(day), zone, now, channel_id, message_id))
            sql = "DELETE FROM daily_posts WHERE guild_id = ? AND day < ?"
            await db.execute(sql, (guild_id, str(day - _KEPT_DAYS * DAY)))

    async def last_sent_at(self, guild_id: int) -> float | None:
        sql = "SELECT max(at) FROM daily_posts WHERE guild_id = ? AND message_id"
        at: float | None = (await self._database.lookup(sql, (guild_id,)))[0][0]
        return at

    async def find(self, guild_id: int, day: date) -> tuple[int, int | None] | None:
        """The channel and the message of a day's post, if it has gone out."""
        sql = "SELECT channel_id, message_id FROM daily_posts WHERE guild_id = ? AND day = ?"
        rows = await self._database.report(sql, (guild_id, str(day)))
        return (rows[0][0], rows[0][1]) if rows else None

    async def players(self, guild_id: int, day: date) -> int:
        sql = f"SELECT count(*) FROM dailies WHERE guild_id = :guild AND day = :day AND {VISIBLE}"
        return int((await self._database.report(sql, {"guild": guild_id, "day": str(day)}))[0][0])

    async def best(self, guild_id: int, day: date, groups: int, names: int) -> list[ScoreGroup]:
        rows = await self._database.report(
            f"""SELECT total, tied, user_id, ifnull(name, '') FROM (
                SELECT guild_id, total, user_id, count(*) OVER (PARTITION BY total) AS tied,
                    dense_rank() OVER (ORDER BY total) AS place,
                    row_number() OVER (PARTITION BY total ORDER BY game_id) AS number
                FROM dailies WHERE guild_id = :guild AND day = :day AND {VISIBLE}
            ) LEFT JOIN players USING (guild_id, user_id)
            WHERE place <= :groups AND number <= :names ORDER BY total, number""",
            {"guild": guild_id, "day": str(day), "groups": groups, "names": names},
        )
        grouped = groupby(rows, key=lambda row: (row[0], row[1]))
        return [ScoreGroup(*key, [(row[2], row[3]) for row in group]) for key, group in grouped]

    async def streak(self, guild_id: int, today: date) -> int:
        """Days in a row on which somebody played. It steps from day to day, however many did."""
        rows = await self._database.report(
            """WITH RECURSIVE days (day) AS (
                SELECT :tomorrow UNION ALL
                SELECT (SELECT max(day) FROM dailies WHERE guild_id = :guild AND dailies.day < days.day)
                FROM days WHERE day IS NOT NULL
            ) SELECT day, TRUE FROM days WHERE day < :tomorrow
            UNION ALL SELECT day, FALSE FROM excused_days WHERE guild_id = :guild""",
            {"guild": guild_id, "tomorrow": str(today + DAY)},
        )
        return calendar.streak(*played_and_excused(rows), today)
