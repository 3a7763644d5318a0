"""Points over a run of daily boxes: 1 for playing, and 1 for each player beaten that day."""

import asyncio
from datetime import date
from typing import NamedTuple

from bot.game.calendar import DAY
from bot.storage._exclusions import VISIBLE
from bot.storage.database import Database, Row

_KEPT = 8

_DAYS = f"guild_id = :guild AND dailies.day BETWEEN :first AND :last AND {VISIBLE}"
_CHECKSUM = f"SELECT count(*), total(game_id % 1000003) FROM dailies WHERE {_DAYS}"
_POINTS = f"""
    SELECT user_id, sum(points), count(*) FROM (
        SELECT day, total, 1 + sum(count(*)) OVER (PARTITION BY day ORDER BY total DESC) - count(*) AS points
        FROM dailies WHERE {_DAYS} GROUP BY day, total
    ) AS scores
    CROSS JOIN dailies ON guild_id = :guild AND dailies.day = scores.day AND dailies.total = scores.total
    WHERE {VISIBLE} GROUP BY +user_id
"""


class _Sums(NamedTuple):
    checksum: Row
    rows: list[Row]


class DailyStandings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._earlier: dict[tuple[int, date], _Sums] = {}
        self._one_at_a_time = asyncio.Lock()

    async def between(self, guild_id: int, first: date, today: date) -> list[tuple[int, int, int]]:
        """Each player's points and days, both negated, and their id. Best first."""

        async def read(sql: str, first: date, last: date) -> list[Row]:
            days = {"guild": guild_id, "first": str(first), "last": str(last)}
            return await self._database.report(sql, days)

        async with self._one_at_a_time:
            # Past days seldom change, and checking that they have not is far quicker than adding them up.
            (checksum,) = await read(_CHECKSUM, first, today - DAY)
            earlier = self._earlier.pop((guild_id, first), None)
            if earlier is None or earlier.checksum != checksum:
                earlier = _Sums(checksum, await read(_POINTS, first, today - DAY))
            self._earlier[guild_id, first] = earlier
            if len(self._earlier) > _KEPT:
                del self._earlier[next(iter(self._earlier))]
        return await asyncio.to_thread(_in_order, earlier.rows, await read(_POINTS, today, today))


def _in_order(earlier: list[Row], today: list[Row]) -> list[tuple[int, int, int]]:
    extra = {user_id: points for user_id, points, _ in today}
    rows = [
        (-points - (more := extra.pop(user, 0)), -days - bool(more), user) for user, points, days in earlier
    ]
    return sorted(rows + [(-points, -1, user) for user, points in extra.items()])
