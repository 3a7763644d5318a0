"""Points for daily boxes and puzzles: 1 for playing, and 1 for each player beaten that day.

`seasons` always adds up to `dailies.points`. A day in `unsettled_days` may have earned other points than
it has stored, so standings add the difference, and are right before, during and after its settling.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, NamedTuple

import aiosqlite

from bot.game.calendar import DAY, Period
from bot.game.table import Kind
from bot.locks import Locks
from bot.storage.database import Database, Parameters, fetch
from bot.storage.exclusions import VISIBLE
from bot.storage.ledger import CHUNK, period_key
from bot.storage.sql import UNSETTLE, insert

_EARNED = f"""
    SELECT game_id, user_id, dailies.kind, earned, points FROM (
        SELECT day, kind, total,
            1 + sum(count(*)) OVER (PARTITION BY day, kind ORDER BY total DESC) - count(*) AS earned
        FROM dailies WHERE guild_id = :guild AND {VISIBLE} AND day IN (
            SELECT day FROM unsettled_days WHERE guild_id = :guild AND day BETWEEN :day AND :last_day
        ) GROUP BY day, kind, total
    ) AS scores
    CROSS JOIN dailies ON guild_id = :guild AND dailies.day = scores.day AND dailies.kind = scores.kind
        AND dailies.total = scores.total
    WHERE earned IS NOT points AND {VISIBLE}
"""
"""The results from `:day` to `:last_day` that have earned other points than they have stored."""


def standings(*, puzzles_only: bool) -> str:
    """SQL for each player's `points` and `played` in `:period`, which runs from `:day` to `:last_day`."""
    points, played = ("puzzle_points", "puzzles") if puzzles_only else ("points", "played")
    stored = "guild_id = :guild AND period = :period"
    return f"""(
        WITH pending AS (
            SELECT user_id, sum(earned - ifnull(points, 0)) AS gain, sum(points IS NULL) AS more
            FROM ({_EARNED}) WHERE {"kind = 'puzzle'" if puzzles_only else "TRUE"} GROUP BY user_id
        )
        SELECT user_id, {points} AS points, {played} AS played FROM seasons
        WHERE {stored} AND {played} > 0 AND user_id NOT IN (SELECT user_id FROM pending)
        UNION ALL
        SELECT pending.user_id, ifnull({points}, 0) + gain, ifnull({played}, 0) + more
        FROM pending LEFT JOIN seasons ON {stored} AND seasons.user_id = pending.user_id
    )"""


def bounds(period: Period, today: date) -> dict[str, str]:
    """The parameters that `standings` needs, besides `:guild`."""
    last = today.replace(day=1) - DAY if period is Period.LAST_MONTH else today
    return {"period": period_key(period, today), "day": str(period.first_day(today)), "last_day": str(last)}


class Seasons:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._settling = Locks()

    async def settle(self, today_in: Callable[[int], date], community_id: int | None = None) -> None:
        """Store the points of each day that is over, in one community or in all."""
        sql = "SELECT guild_id, day FROM unsettled_days" + " WHERE guild_id = :guild" * bool(community_id)
        for guild, day in await self._database.lookup(sql, {"guild": community_id}):
            if day < str(today_in(guild)):
                async with self._settling.hold(guild):
                    await self._settle({"guild": guild, "day": day, "last_day": day})

    async def titles(self, community_id: int, user_id: int, today: date) -> list[date]:
        """The months that a player won, the latest first. Settle their days beforehand."""
        rows = await self._database.report(
            """SELECT period FROM seasons AS own WHERE guild_id = :guild AND user_id = :user AND period IN (
                SELECT substr(day, 1, 7) FROM dailies
                WHERE user_id = :user AND guild_id = :guild AND day < :this_month
            ) AND points = (
                SELECT max(points) FROM seasons
                WHERE guild_id = :guild AND period = own.period AND length(period) = 7
            ) ORDER BY period DESC""",
            {"guild": community_id, "user": user_id, "this_month": str(today.replace(day=1))},
        )
        return [date.fromisoformat(f"{month}-01") for (month,) in rows]

    async def _settle(self, day: dict[str, object]) -> None:
        this_day, database = "guild_id = :guild AND day = :day", self._database
        hidden = f"SELECT game_id, NULL FROM dailies WHERE {this_day} AND points AND NOT {VISIBLE}"
        for (changes,) in await database.report(f"SELECT changes FROM unsettled_days WHERE {this_day}", day):
            due = await database.report(f"SELECT game_id, earned FROM ({_EARNED}) UNION ALL {hidden}", day)
            for start in range(0, len(due), CHUNK):
                await self._store({row["game_id"]: row["earned"] for row in due[start : start + CHUNK]})
            sql = f"DELETE FROM unsettled_days WHERE {this_day} AND changes = :changes"
            await database.write(sql, {**day, "changes": changes})

    async def _store(self, points: dict[int, int | None]) -> None:
        async with self._database.transaction() as db:
            old = await _results(db, f"game_id IN ({', '.join(map(str, points))})", ())
            await _restate(db, old, [each._replace(points=points[each.game_id]) for each in old])


async def remove_where(database: Database, where: str, parameters: Parameters) -> None:
    """Take out every daily result that matches, and have its day counted afresh."""
    while True:
        async with database.transaction() as db:
            if not (old := await _results(db, where, parameters)):
                return
            await _restate(db, old, [])
            await db.executemany("DELETE FROM dailies WHERE game_id = ?", [each[:1] for each in old])
            await db.executemany(UNSETTLE.format(days="VALUES (?, ?)"), {each[1:3] for each in old})


async def make_nameless(database: Database, where: str, parameters: dict[str, Any]) -> None:
    """Cut a player's daily results loose from them, so that nobody else's points or titles change."""
    for row in await database.report(f"SELECT DISTINCT guild_id FROM dailies WHERE {where}", parameters):
        async with database.transaction() as db:
            ((nobody,),) = await fetch(db, "SELECT -1 - abs(random() / 4)")
            while old := await _results(db, f"{where} AND guild_id = {row['guild_id']}", parameters):
                await _restate(db, old, [each._replace(user_id=nobody) for each in old])


class _Result(NamedTuple):
    game_id: int
    community_id: int
    day: str
    kind: str
    user_id: int
    points: int | None


_SUMS = ("points", "played", "puzzle_points", "puzzles")
_ADD = f"""{insert("seasons", ("guild_id", "period", "user_id", *_SUMS))}
    ON CONFLICT (guild_id, period, user_id)
    DO UPDATE SET {", ".join(f"{each} = {each} + excluded.{each}" for each in _SUMS)}"""


async def _results(db: aiosqlite.Connection, where: str, parameters: Parameters) -> list[_Result]:
    sql = f"""SELECT game_id, guild_id AS community_id, day, kind, user_id, points FROM dailies
        WHERE {where} LIMIT {CHUNK}"""
    return [_Result(**row) for row in await fetch(db, sql, parameters)]


async def _restate(db: aiosqlite.Connection, old: Iterable[_Result], new: list[_Result]) -> None:
    """Change results' players and points, and the sums with them."""
    sums: dict[tuple[int, str, int], list[int]] = defaultdict(lambda: [0] * len(_SUMS))
    for sign, results in ((-1, old), (1, new)):
        for each in (each for each in results if each.points):
            parts = (each.points or 0, 1) * (2 if each.kind == Kind.PUZZLE else 1)
            for period in (Period.THIS_MONTH, Period.THIS_WEEK):
                row = sums[each.community_id, period_key(period, date.fromisoformat(each.day)), each.user_id]
                for column, part in enumerate(parts):
                    row[column] += sign * part
    changed = [(each.user_id, each.points, each.game_id) for each in new]
    await db.executemany("UPDATE dailies SET user_id = ?, points = ? WHERE game_id = ?", changed)
    await db.executemany(_ADD, [(*key, *row) for key, row in sums.items()])
    await db.executemany(
        "DELETE FROM seasons WHERE guild_id = ? AND period = ? AND user_id = ? AND played = 0",
        [key for key, row in sums.items() if row[1] < 0],
    )
