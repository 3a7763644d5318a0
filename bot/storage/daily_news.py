"""What a daily post says: who played, the day's best, the month's leaders and the server's streak."""

from datetime import date
from itertools import groupby
from zlib import crc32

from bot.game import calendar
from bot.game.boards import ScoreGroup
from bot.game.calendar import DAY, Period
from bot.game.table import Kind
from bot.storage import seasons
from bot.storage.dailies import Dailies
from bot.storage.database import Database
from bot.storage.exclusions import VISIBLE

_PRIME = 1_000_003
_SHUFFLED = f"user_id % {_PRIME} * :luck % {_PRIME}"


class DailyNewsStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def players(self, guild_id: int, day: date, kind: Kind | None = None) -> int:
        """With no `kind`, those who finished either game."""
        sql = f"""SELECT count(DISTINCT user_id) FROM dailies
            WHERE guild_id = :guild AND day = :day AND kind = ifnull(:kind, kind) AND {VISIBLE}"""
        return int(
            (await self._database.report(sql, {"guild": guild_id, "day": str(day), "kind": kind}))[0][0]
        )

    async def best(self, guild_id: int, day: date, kind: Kind, places: int, names: int) -> list[ScoreGroup]:
        results = """SELECT user_id, total AS merit FROM dailies
            WHERE guild_id = :guild AND day = :day AND kind = :kind"""
        return await self._top(
            results, {"guild": guild_id, "day": str(day), "kind": kind}, day, places, names
        )

    async def leaders(self, guild_id: int, last_day: date, places: int, names: int) -> list[ScoreGroup]:
        """In the standings of the month that has run up to `last_day`."""
        points = f"SELECT user_id, -points AS merit FROM {seasons.standings(puzzles_only=False)} WHERE TRUE"
        month = {"guild": guild_id, **seasons.bounds(Period.THIS_MONTH, last_day)}
        return await self._top(points, month, last_day, places, names)

    async def uncrowned(self, guild_id: int, day: date) -> date | None:
        """The last day played in the latest month that has ended since the post before this day's."""
        ((last_day,),) = await self._database.report(
            f"""SELECT max(day) FROM dailies WHERE guild_id = :guild AND day < :month AND {VISIBLE}
            AND day >= (
                SELECT ifnull(date(max(day), 'start of month'), date(:month, '-1 month')) FROM daily_posts
                WHERE guild_id = :guild AND day < :day AND message_id
            )""",
            {"guild": guild_id, "day": str(day), "month": str(day.replace(day=1))},
        )
        return date.fromisoformat(last_day) if last_day else None

    async def _top(
        self, board: str, parameters: dict[str, object], day: date, places: int, names: int
    ) -> list[ScoreGroup]:
        """Which of those who tie are named changes from day to day, and not from edit to edit."""
        rows = await self._database.report(
            f"""WITH board AS ({board} AND {VISIBLE})
            SELECT abs(merit), tied, user_id, ifnull(name, '') FROM (
                SELECT :guild AS guild_id, merit, user_id, count(*) OVER (PARTITION BY merit) AS tied,
                    row_number() OVER (PARTITION BY merit ORDER BY {_SHUFFLED}) AS number
                FROM board
                WHERE merit <= (SELECT max(merit) FROM (SELECT merit FROM board ORDER BY merit LIMIT :places))
            ) LEFT JOIN players USING (guild_id, user_id) WHERE number <= :names ORDER BY merit, number""",
            {
                **parameters,
                "places": places,
                "names": names,
                "luck": crc32(str(day).encode()) % (_PRIME - 1) + 1,
            },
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
            ) SELECT day FROM days WHERE day < :tomorrow""",
            {"guild": guild_id, "tomorrow": str(today + DAY)},
        )
        played = {date.fromisoformat(day) for (day,) in rows}
        return calendar.streak(played, await Dailies(self._database).excused(guild_id), today)
