"""Points over a run of daily boxes: 1 for playing, and 1 for each player beaten that day."""

from datetime import date
from typing import NamedTuple

from bot.game.calendar import DAY
from bot.storage._exclusions import Exclusions
from bot.storage.database import Database, Row

_KEPT = 8

_DAYS = "guild_id = :guild AND dailies.day BETWEEN :first AND :last{visible}"
_POINTS = f"""
    SELECT user_id, sum(points), count(*) FROM (
        SELECT day, total, 1 + sum(count(*)) OVER (PARTITION BY day ORDER BY total DESC) - count(*) AS points
        FROM dailies WHERE {_DAYS} GROUP BY day, total
    ) AS scores
    CROSS JOIN dailies ON guild_id = :guild AND dailies.day = scores.day AND dailies.total = scores.total
    WHERE TRUE{{visible}} GROUP BY +user_id
"""


class _Sums(NamedTuple):
    checksum: Row
    by_user: dict[int, tuple[int, int]]


class DailyStandings:
    def __init__(self, database: Database, exclusions: Exclusions) -> None:
        self._database, self._exclusions = database, exclusions
        self._earlier: dict[tuple[int, date], _Sums] = {}

    async def between(self, guild_id: int, first: date, today: date) -> list[tuple[int, int, int]]:
        """Each player's points and days, both negated, and their id. Best first."""
        sums = dict(await self._before_today(guild_id, first, today - DAY))
        for user_id, points, _ in await self._read(_POINTS, guild_id, today, today):
            had, days = sums.get(user_id, (0, 0))
            sums[user_id] = had + points, days + 1
        return sorted([(-points, -days, user_id) for user_id, (points, days) in sums.items()])

    async def _before_today(self, guild_id: int, first: date, last: date) -> dict[int, tuple[int, int]]:
        """Past days seldom change, and checking that they have not is far quicker than adding them up."""
        sql = f"SELECT count(*), total(game_id % 1000003) FROM dailies WHERE {_DAYS}"
        (checksum,) = await self._read(sql, guild_id, first, last)
        sums = self._earlier.pop((guild_id, first), None)
        if sums is None or sums.checksum != checksum:
            rows = await self._read(_POINTS, guild_id, first, last)
            sums = _Sums(checksum, {user_id: (points, days) for user_id, points, days in rows})
        self._earlier[guild_id, first] = sums
        if len(self._earlier) > _KEPT:
            del self._earlier[next(iter(self._earlier))]
        return sums.by_user

    async def _read(self, sql: str, guild_id: int, first: date, last: date) -> list[Row]:
        days = {"guild": guild_id, "first": str(first), "last": str(last)}
        return await self._database.report(sql.format(visible=self._exclusions.filter(guild_id)), days)
