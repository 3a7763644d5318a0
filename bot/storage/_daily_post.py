"""Daily posts: which have gone out, and what they say."""

from datetime import date
from itertools import groupby

from bot.game import calendar
from bot.game.boards import ScoreGroup
from bot.game.calendar import DAY, DAY_SECONDS
from bot.storage._exclusions import VISIBLE
from bot.storage.dailies import played_and_excused
from bot.storage.database import Database

_KEPT = 8


class DailyPostStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def claim(self, guild_id: int, day: date, zone: str, channel_id: int, now: float) -> bool:
        """Record a post before sending it. False if there has been one, by this calendar or by another."""
        values = {"guild": guild_id, "day": str(day), "zone": zone, "now": now, "channel": channel_id}
        async with self._database.transaction() as db:
            claimed = await db.execute(
                f"""INSERT INTO daily_posts (guild_id, day, zone, at, channel_id)
                SELECT :guild, :day, :zone, :now, :channel WHERE NOT EXISTS (
                    SELECT 1 FROM daily_posts WHERE guild_id = :guild AND (
                        day BETWEEN :day AND date(:day, '+2 days')
                        OR (zone != :zone AND abs(at - :now) < {DAY_SECONDS / 2})
                    )
                )""",
                values,
            )
            await db.execute(
                f"""DELETE FROM daily_posts WHERE guild_id = :guild AND day != :day AND day NOT IN (
                    SELECT day FROM daily_posts WHERE guild_id = :guild ORDER BY day DESC LIMIT {_KEPT}
                )""",
                values,
            )
            return bool(claimed.rowcount)

    async def release(self, guild_id: int, day: date) -> None:
        """Undo a claim whose post certainly did not arrive."""
        await self._database.write(
            "DELETE FROM daily_posts WHERE guild_id = ? AND day = ?", (guild_id, str(day))
        )

    async def sent(self, guild_id: int, day: date, message_id: int) -> None:
        sql = "UPDATE daily_posts SET message_id = ? WHERE guild_id = ? AND day = ?"
        await self._database.write(sql, (message_id, guild_id, str(day)))

    async def find(self, guild_id: int, day: date) -> tuple[int, int | None] | None:
        """The channel and the message of a day's post, if it was claimed."""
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
