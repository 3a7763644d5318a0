"""This module records which daily posts have gone out, and reads the best players for one."""

from datetime import date
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from bot.game import calendar
from bot.game.boards import Tie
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
    """None if it is not known to have arrived."""
    role_id: int | None


class DailyPostStore:
    """This records the daily posts that have gone out, and reads what a post says."""

    def __init__(self, database: Database, absences: Absences, seasons: Seasons) -> None:
        self._database = database
        self._absences = absences
        self._seasons = seasons

    async def is_owed(self, community_id: int, day: date, zone: str, now: float) -> bool:
        """Whether a day has yet to have its post.

        A change of time zone never earns a second one.
        """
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

    async def best(self, community_id: int, day: date, kind: Kind, names: int) -> Tie | None:
        """Return whoever did best in one of a day's games, naming up to `names` of them."""
        results = """SELECT user_id, total AS merit FROM dailies
            WHERE guild_id = :guild AND day = :day AND kind = :kind"""
        parameters: dict[str, object] = {"guild": community_id, "day": str(day), "kind": kind}
        return next(iter(await self._top(results, parameters, day, 1, names)), None)

    async def leaders(
        self, community_id: int, period: Period, day: date, today: date, ranks: int, names: int
    ) -> list[Tie]:
        """Return the top `ranks` of the standings of the week or the month that holds `day`."""
        standings, parameters = await self._seasons.standings(community_id, period, day, today)
        points = f"SELECT user_id, -points AS merit FROM {standings} WHERE TRUE"
        return await self._top(points, parameters, day, ranks, names)

    async def last_before(self, community_id: int, day: date) -> date | None:
        """Return the day of the post before this day's, if there has been one."""
        sql = "SELECT max(day) FROM daily_posts WHERE guild_id = ? AND day < ? AND message_id"
        found = await self._database.value(sql, (community_id, str(day)))
        return date.fromisoformat(found) if found else None

    async def _top(
        self, board: str, parameters: dict[str, object], day: date, ranks: int, names: int
    ) -> list[Tie]:
        """Return the ties that hold a board's top ranks, naming up to `names` players in each.

        Which players of a large tie are named changes from day to day, but not from edit to edit.
        """
        rows = await self._database.report(
            f"""WITH board AS ({board} AND {LISTED})
            SELECT abs(merit) AS total, tied, user_id, ifnull(name, '') AS name FROM (
                SELECT :guild AS guild_id, merit, user_id,
                    count(*) OVER (PARTITION BY merit) AS tied,
                    row_number() OVER (PARTITION BY merit ORDER BY {_SHUFFLED}) AS number
                FROM board
                WHERE merit <= (SELECT max(merit) FROM (SELECT merit FROM board ORDER BY merit
                LIMIT :ranks))
            ) LEFT JOIN players USING (guild_id, user_id) WHERE number <= :names
            ORDER BY merit, number""",
            {
                **parameters,
                "ranks": ranks,
                "names": names,
                "luck": crc32(str(day).encode()) % (_PRIME - 1) + 1,
            },
        )
        grouped = groupby(rows, key=lambda row: (row["total"], row["tied"]))
        return [
            Tie(*key, [(row["user_id"], row["name"]) for row in group]) for key, group in grouped
        ]

    async def streak(self, community_id: int, today: date) -> int:
        """Count the days in a row on which somebody played."""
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
