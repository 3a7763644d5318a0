"""Points for daily boxes and puzzles: 1 for playing, and 1 for each player beaten that day.

A month's standing is their sum, and a week's is that of its best four days. `seasons` holds both, as far as
`dailies.points` is stored. That happens once a day is over, so standings add what the open day has earned.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, NamedTuple

import aiosqlite

from bot.game.calendar import Period
from bot.locks import Locks
from bot.storage.database import Database, Parameters, fetch
from bot.storage.exclusions import VISIBLE
from bot.storage.ledger import CHUNK, period_key
from bot.storage.sql import UNSETTLE, insert

_EARNED = f"""
    SELECT game_id, user_id, earned, points FROM (
        SELECT kind, total,
            1 + sum(count(*)) OVER (PARTITION BY kind ORDER BY total DESC) - count(*) AS earned
        FROM dailies WHERE guild_id = :guild AND day = :day AND {VISIBLE} GROUP BY kind, total
    ) AS scores
    CROSS JOIN dailies
        ON guild_id = :guild AND day = :day AND dailies.kind = scores.kind AND dailies.total = scores.total
    WHERE earned IS NOT points AND {VISIBLE}
"""
"""The results of `:day` that have earned other points than they have stored."""

_STORED = "guild_id = :guild AND period = :period"
STANDINGS = f"""(
    WITH pending AS (
        SELECT user_id, sum(earned - ifnull(points, 0)) AS gain, sum(points IS NULL) AS more
        FROM ({_EARNED}) GROUP BY user_id
    )
    SELECT user_id, points, played FROM seasons
    WHERE {_STORED} AND user_id NOT IN (SELECT user_id FROM pending)
    UNION ALL
    SELECT pending.user_id, ifnull(points, 0) + max(gain - ifnull(fourth, 0), 0), ifnull(played, 0) + more
    FROM pending LEFT JOIN seasons ON {_STORED} AND seasons.user_id = pending.user_id
)"""
"""Each player's `points` and `played`. Its parameters come from `Seasons.up_to_date`."""


class Seasons:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._settling = Locks()

    async def settle(
        self, today_in: Callable[[int], date], community_id: int | None = None, since: date = date.min
    ) -> None:
        """Store the points of each day that is over, in one community or in all."""
        sql = "SELECT guild_id, day FROM unsettled_days" + " WHERE guild_id = :guild" * bool(community_id)
        for guild, day in await self._database.lookup(sql, {"guild": community_id}):
            if str(since) <= day < str(today_in(guild)):
                async with self._settling.hold(guild):
                    await self._settle({"guild": guild, "day": day})

    async def up_to_date(
        self, community_id: int, period: Period, day: date, today: date
    ) -> dict[str, object]:
        """The parameters of `STANDINGS` for the period as of `day`, once its past days are settled."""
        first, key = period.first_day(day), period_key(period, day)
        await self.settle(lambda _: today, community_id, since=first)
        is_open = key in (period_key(Period.THIS_WEEK, today), period_key(Period.THIS_MONTH, today))
        return {"guild": community_id, "period": key, "day": str(today) if is_open else None}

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
            await db.executemany("DELETE FROM dailies WHERE game_id = ?", [each[:1] for each in old])
            await _restate(db, old, [])
            await db.executemany(UNSETTLE.format(days="VALUES (?, ?)"), {each[1:3] for each in old})


async def make_nameless(database: Database, where: str, parameters: dict[str, Any]) -> None:
    """Cut a player's daily results loose from them. They hold no rank, and others keep their points."""
    while True:
        async with database.transaction() as db:
            if not (old := await _results(db, where, parameters)):
                return
            await _restate(db, old, [each._replace(user_id=-each.game_id) for each in old])


class _Result(NamedTuple):
    game_id: int
    community_id: int
    day: str
    user_id: int
    points: int | None


_ROW = "guild_id = ? AND period = ? AND user_id = ?"
_ADD = f"""{insert("seasons", ("guild_id", "period", "user_id", "points", "played"))}
    ON CONFLICT (guild_id, period, user_id)
    DO UPDATE SET points = points + excluded.points, played = played + excluded.played"""
_BEST_FOUR = f"""UPDATE seasons SET (points, fourth) = (
    SELECT ifnull(sum(earned), 0), CASE count(*) WHEN 4 THEN min(earned) ELSE 0 END FROM (
        SELECT sum(dailies.points) AS earned FROM dailies INDEXED BY dailies_by_player
        WHERE dailies.user_id = seasons.user_id AND dailies.guild_id = seasons.guild_id AND dailies.points
            AND day BETWEEN period AND date(period, '+6 days')
        GROUP BY day ORDER BY earned DESC LIMIT 4
    )
) WHERE {_ROW} AND length(period) = 10"""


async def _results(db: aiosqlite.Connection, where: str, parameters: Parameters) -> list[_Result]:
    sql = f"""SELECT game_id, guild_id AS community_id, day, user_id, points FROM dailies
        WHERE {where} LIMIT {CHUNK}"""
    return [_Result(**row) for row in await fetch(db, sql, parameters)]


async def _restate(db: aiosqlite.Connection, old: Iterable[_Result], new: list[_Result]) -> None:
    """Change results' players and points, and the sums with them."""
    sums: dict[tuple[int, str, int], list[int]] = defaultdict(lambda: [0, 0])
    for sign, results in ((-1, old), (1, new)):
        for each in (each for each in results if each.points and each.user_id > 0):
            for period in (Period.THIS_MONTH, Period.THIS_WEEK):
                row = sums[each.community_id, period_key(period, date.fromisoformat(each.day)), each.user_id]
                row[:] = row[0] + sign * (each.points or 0), row[1] + sign
    changed = [(each.user_id, each.points, each.game_id) for each in new]
    await db.executemany("UPDATE dailies SET user_id = ?, points = ? WHERE game_id = ?", changed)
    await db.executemany(_ADD, [(*key, *row) for key, row in sums.items()])
    await db.executemany(_BEST_FOUR, list(sums))
    await db.executemany(f"DELETE FROM seasons WHERE {_ROW} AND played = 0", list(sums))
