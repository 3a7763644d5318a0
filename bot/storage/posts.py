"""Which daily posts have gone out, and what one says: who played, who leads, and the server's
streak.
"""

from datetime import date
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from bot.game import calendar
from bot.game.boards import ScoreGroup
from bot.game.calendar import DAY, DAY_SECONDS, Period
from bot.game.table import Kind
from bot.storage.absences import Absences
from bot.storage.database import Database
from bot.storage.exclusions import LISTED
from bot.storage.seasons import Seasons
from bot.storage.sql import upsert

_KEPT_POSTS = 8
_PRIME = 1_000_003
_SHUFFLED = f"user_id % {_PRIME} * :luck % {_PRIME}"


class SentPost(NamedTuple):
    """This records where one day's post went."""

    channel_id: int
    message_id: int | None
    """None if an earlier release could not tell whether it arrived."""
    role_id: int | None


class DailyPostStore:
    """This records the daily posts that have gone out, and reads what a post says."""

    def __init__(self, database: Database, absences: Absences, seasons: Seasons) -> None:
        self._database = database
        self._absences = absences
        self._seasons = seasons

    async def is_owed(self, community_id: int, day: date, zone: str, now: float) -> bool:
        """False if that day has had its post, by this calendar or by another."""
        return not await self._database.lookup(
            f"""SELECT 1 FROM daily_posts WHERE guild_id = :guild AND (
                day BETWEEN :day AND date(:day, '+2 days')
                OR (zone != :zone AND abs(at - :now) < {DAY_SECONDS / 2})
            )""",
            {"guild": community_id, "day": str(day), "zone": zone, "now": now},
        )

    async def record(
        self, community_id: int, day: date, zone: str, now: float, post: SentPost
    ) -> None:
        async with self._database.transaction() as db:
            sql = upsert("daily_posts", ("guild_id", "day"), ("zone", "at", *SentPost._fields))
            await db.execute(sql, (community_id, str(day), zone, now, *post))
            await db.execute(
                f"""DELETE FROM daily_posts WHERE guild_id = :guild AND day NOT IN (
                    SELECT day FROM daily_posts WHERE guild_id = :guild ORDER BY day DESC
                    LIMIT {_KEPT_POSTS}
                )""",
                {"guild": community_id},
            )

    async def last_sent_at(self, community_id: int) -> float | None:
        sql = "SELECT max(at) FROM daily_posts WHERE guild_id = ? AND message_id"
        at: float | None = await self._database.value(sql, (community_id,))
        return at

    async def find(self, community_id: int, day: date) -> SentPost | None:
        sql = (
            f"SELECT {', '.join(SentPost._fields)} FROM daily_posts WHERE guild_id = ? AND day = ?"
        )
        rows = await self._database.lookup(sql, (community_id, str(day)))
        return SentPost(**rows[0]) if rows else None

    async def players(self, community_id: int, day: date, kind: Kind | None = None) -> int:
        """With no `kind`, those who finished either game."""
        sql = f"""SELECT count(DISTINCT user_id) FROM dailies
            WHERE guild_id = :guild AND day = :day AND kind = ifnull(:kind, kind) AND {LISTED}"""
        return int(
            await self._database.value(sql, {"guild": community_id, "day": str(day), "kind": kind})
        )

    async def best(
        self, community_id: int, day: date, kind: Kind, places: int, names: int
    ) -> list[ScoreGroup]:
        results = """SELECT user_id, total AS merit FROM dailies
            WHERE guild_id = :guild AND day = :day AND kind = :kind"""
        return await self._top(
            results, {"guild": community_id, "day": str(day), "kind": kind}, day, places, names
        )

    async def leaders(
        self, community_id: int, period: Period, day: date, today: date, places: int, names: int
    ) -> list[ScoreGroup]:
        """In the standings of the week or the month that holds `day`."""
        standings, parameters = await self._seasons.standings(community_id, period, day, today)
        points = f"SELECT user_id, -points AS merit FROM {standings} WHERE TRUE"
        return await self._top(points, parameters, day, places, names)

    async def last_before(self, community_id: int, day: date) -> date | None:
        """The day of the post before this day's."""
        sql = "SELECT max(day) FROM daily_posts WHERE guild_id = ? AND day < ? AND message_id"
        found = await self._database.value(sql, (community_id, str(day)))
        return date.fromisoformat(found) if found else None

    async def uncrowned(self, community_id: int, period: Period, day: date) -> date | None:
        """The last day played in the latest week or month that has ended since the post before this
        day's.
        """
        first = period.first_day(day)
        since = period.first_day(await self.last_before(community_id, day) or first - DAY)
        found = await self._database.value(
            f"""SELECT max(day) FROM dailies
            WHERE guild_id = :guild AND day >= :since AND day < :first AND {LISTED}""",
            {"guild": community_id, "since": str(since), "first": str(first)},
        )
        return date.fromisoformat(found) if found else None

    async def _top(
        self, board: str, parameters: dict[str, object], day: date, places: int, names: int
    ) -> list[ScoreGroup]:
        """Which of those who tie are named changes from day to day, and not from edit to edit."""
        rows = await self._database.report(
            f"""WITH board AS ({board} AND {LISTED})
            SELECT abs(merit) AS total, tied, user_id, ifnull(name, '') AS name FROM (
                SELECT :guild AS guild_id, merit, user_id,
                    count(*) OVER (PARTITION BY merit) AS tied,
                    row_number() OVER (PARTITION BY merit ORDER BY {_SHUFFLED}) AS number
                FROM board
                WHERE merit <= (SELECT max(merit) FROM (SELECT merit FROM board ORDER BY merit
                LIMIT :places))
            ) LEFT JOIN players USING (guild_id, user_id) WHERE number <= :names
            ORDER BY merit, number""",
            {
                **parameters,
                "places": places,
                "names": names,
                "luck": crc32(str(day).encode()) % (_PRIME - 1) + 1,
            },
        )
        grouped = groupby(rows, key=lambda row: (row["total"], row["tied"]))
        return [
            ScoreGroup(*key, [(row["user_id"], row["name"]) for row in group])
            for key, group in grouped
        ]

    async def streak(self, community_id: int, today: date) -> int:
        """Days in a row on which somebody played. It steps from day to day, however many did."""
        rows = await self._database.report(
            """WITH RECURSIVE days (day) AS (
                SELECT :tomorrow UNION ALL
                SELECT (SELECT max(day) FROM dailies
                WHERE guild_id = :guild AND dailies.day < days.day)
                FROM days WHERE day IS NOT NULL
            ) SELECT day FROM days WHERE day < :tomorrow""",
            {"guild": community_id, "tomorrow": str(today + DAY)},
        )
        played = {date.fromisoformat(row["day"]) for row in rows}
        return calendar.streak(played, await self._absences.excused_days(community_id), today)
