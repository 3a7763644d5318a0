"""This module counts the points that daily games earn, and the standings that they add up to.

A result earns 1 point, and 1 more for each player with a higher total that day. A player's standing
in a month is the sum of their points. In a week, it is the sum of their best four days.

Once a day is over it is settled: each result's points are stored in `dailies.points`, and their
sums in `seasons`. Anything that changes who beat whom lists its day in `unsettled_days` again.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import NamedTuple

import aiosqlite

from bot.game.calendar import Period
from bot.locks import Locks
from bot.storage.database import Database, Parameters, fetch
from bot.storage.exclusions import VISIBLE
from bot.storage.ledger import period_key
from bot.storage.sql import BULK_CHUNK, CHUNK, UNSETTLE, insert

_EARNED = f"""
    SELECT game_id, user_id, dailies.day, earned, points FROM (
        SELECT day, kind, total,
            1 + sum(count(*)) OVER (PARTITION BY day, kind ORDER BY total DESC) - count(*) AS earned
        FROM dailies WHERE guild_id = :guild AND {{days}} AND {VISIBLE} GROUP BY day, kind, total
    ) AS scores
    CROSS JOIN dailies ON guild_id = :guild AND dailies.day = scores.day
        AND dailies.kind = scores.kind AND dailies.total = scores.total
    WHERE {VISIBLE}
"""
"""This query gives each result of some days, with the points it has earned and those it stores.

Its inner query counts the players on each total, worst first. A running sum of those counts, less
the total's own, is how many were beaten.
"""
_CHANGED = _EARNED.format(days="day = :open_day") + " AND earned IS NOT points"
_IN_PERIOD = "day BETWEEN :first AND :last"
_STORED = "guild_id = :guild AND period = :period"

# Three queries give the standings. This quick one adds today's points to the stored sums. In a
# week, today counts only for what it gains on the player's fourth best day.
_STORED_AND_TODAY = f"""(
    WITH pending AS (
        SELECT user_id, sum(earned - ifnull(points, 0)) AS gain, sum(points IS NULL) AS more
        FROM ({_CHANGED}) GROUP BY user_id
    )
    SELECT user_id, points, played FROM seasons
    WHERE {_STORED} AND user_id NOT IN (SELECT user_id FROM pending)
    UNION ALL
    SELECT pending.user_id, ifnull(points, 0) + max(gain - ifnull(fourth, 0), 0),
        ifnull(played, 0) + more
    FROM pending LEFT JOIN seasons ON {_STORED} AND seasons.user_id = pending.user_id
)"""
# These two count from the results themselves, so that nobody waits for days to be settled.
_MONTH_RECOUNTED = f"""(
    SELECT user_id, sum(earned) AS points, count(*) AS played
    FROM ({_EARNED.format(days=_IN_PERIOD)}) GROUP BY user_id
)"""
_WEEK_RECOUNTED = f"""(
    SELECT user_id, sum(CASE WHEN nth <= 4 THEN earned END) AS points, sum(played) AS played FROM (
        SELECT user_id, sum(earned) AS earned, count(*) AS played,
            row_number() OVER (PARTITION BY user_id ORDER BY sum(earned) DESC) AS nth
        FROM ({_EARNED.format(days=_IN_PERIOD)}) GROUP BY user_id, day
    ) GROUP BY user_id
)"""
# This gives the winners of every week and month that has ended. It steps from one period to the
# next, and reads only the top of each.
_TITLES = """(
    WITH RECURSIVE periods (name) AS (
        SELECT '' UNION ALL
        SELECT (SELECT min(period) FROM seasons WHERE guild_id = :guild AND period > name)
        FROM periods WHERE name IS NOT NULL
    )
    SELECT period, user_id, length(period) = 10 AS is_week FROM periods CROSS JOIN seasons
    ON guild_id = :guild AND period = name
        AND points = (SELECT max(points) FROM seasons WHERE guild_id = :guild AND period = name)
    WHERE name < CASE length(name) WHEN 10 THEN :this_week ELSE :this_month END
)"""


class Seasons:
    """This settles the days that are over, and gives the standings of a week or a month."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._settling = Locks()

    async def settle(
        self, today_in: Callable[[int], date], community_id: int | None = None
    ) -> None:
        """Store the points of each unsettled day that is over, in one community or in all.

        `today_in` gives a community's date. The latest days go first, as they are looked at most.
        """
        sql = "SELECT guild_id, day FROM unsettled_days"
        if community_id:
            sql += " WHERE guild_id = :guild"
        days = await self._database.lookup(f"{sql} ORDER BY day DESC", {"guild": community_id})
        for guild, day in days:
            if day < str(today_in(guild)):
                async with self._settling.hold(guild):
                    await self._settle(guild, day)

    async def standings(
        self, community_id: int, period: Period, day: date, today: date
    ) -> tuple[str, dict[str, object]]:
        """Return a subquery and its parameters, for the standings of `period` as seen from
        `day`.

        The subquery gives each player's `user_id`, `points` and `played`. It may hold hidden
        players, so filter it with `exclusions.LISTED`.
        """
        first, last = period.first_day(day), period.last_day(day)
        parameters: dict[str, object] = {
            "guild": community_id,
            "period": period_key(period, day),
            "first": str(first),
            "last": str(min(last, today)),
            "open_day": str(today) if first <= today <= last else None,
        }
        # The quick query takes the open day for one that a week's sums do not hold yet. They do if
        # it has been settled once, as when a game is finished after midnight.
        is_behind = await self._database.value(
            f"""SELECT 1 FROM unsettled_days WHERE guild_id = :guild AND {_IN_PERIOD} AND (
                day IS NOT :open_day OR (length(:period) = 10 AND EXISTS (
                    SELECT 1 FROM dailies WHERE guild_id = :guild AND day = :open_day AND points
                ))
            )""",
            parameters,
        )
        if not is_behind:
            return _STORED_AND_TODAY, parameters
        return _WEEK_RECOUNTED if period.is_week else _MONTH_RECOUNTED, parameters

    def titles(self, community_id: int, today: date) -> tuple[str, dict[str, object]]:
        """Return a subquery and its parameters, for each `period`, `user_id` and `is_week` won."""
        return _TITLES, {
            "guild": community_id,
            "this_week": period_key(Period.THIS_WEEK, today),
            "this_month": period_key(Period.THIS_MONTH, today),
        }

    async def won_by(self, community_id: int, user_id: int, today: date) -> tuple[int, list[date]]:
        """Return how many weeks a player has won, and which months, the latest first."""
        titles, parameters = self.titles(community_id, today)
        rows = await self._database.report(
            f"SELECT period, is_week FROM {titles} WHERE user_id = :user ORDER BY period DESC",
            {**parameters, "user": user_id},
        )
        months = [date.fromisoformat(f"{period}-01") for period, is_week in rows if not is_week]
        return len(rows) - len(months), months

    async def remove_results(self, where: str, parameters: Parameters) -> None:
        """Delete the daily results that match a condition, and have their days counted again."""
        while True:
            async with self._database.transaction() as db:
                if not (old := await _results(db, where, parameters)):
                    return
                games = [(each.game_id,) for each in old]
                await db.executemany("DELETE FROM dailies WHERE game_id = ?", games)
                await _restate(db, old, [])
                days = {(each.community_id, each.day) for each in old}
                await db.executemany(UNSETTLE.format(days="VALUES (?, ?)"), days)

    async def make_nameless(self, where: str, parameters: Parameters) -> None:
        """Take the player's id off the daily results that match a condition.

        Each gets its game's id with a minus sign in its place. Such a result holds no rank, but
        those who beat it keep their points.
        """
        while True:
            async with self._database.transaction() as db:
                if not (old := await _results(db, where, parameters)):
                    return
                await _restate(db, old, [each._replace(user_id=-each.game_id) for each in old])

    async def clear(self, community_id: int, spared_from: int) -> None:
        """Delete a community's daily results from the games with ids below `spared_from`.

        It drops every sum instead of correcting them, which is why it is much faster than
        `remove_results`. If it is cut off, run it again.
        """
        database = self._database
        here = f"guild_id = {community_id}"
        async with self._settling.hold(community_id):
            await database.repeat(
                f"""DELETE FROM seasons WHERE {here} AND (period, user_id) IN (
                    SELECT period, user_id FROM seasons WHERE {here}
                    ORDER BY period DESC LIMIT {BULK_CHUNK}
                )"""
            )
            await database.repeat(
                f"""DELETE FROM dailies WHERE game_id IN (
                    SELECT game_id FROM dailies WHERE {here} AND +game_id < {spared_from}
                    ORDER BY day DESC LIMIT {BULK_CHUNK}
                )"""
            )
            async with database.transaction() as db:
                # A player's deletion may have run meanwhile, and taken points from sums that were
                # gone.
                await db.execute(f"DELETE FROM seasons WHERE {here}")
                await db.execute(f"UPDATE dailies SET points = NULL WHERE {here}")
                await db.execute(f"DELETE FROM unsettled_days WHERE {here}")
                spared_days = f"SELECT guild_id, day FROM dailies WHERE {here}"
                await db.execute(UNSETTLE.format(days=spared_days))

    async def _settle(self, community_id: int, settled_day: str) -> None:
        day = {"guild": community_id, "day": settled_day, "open_day": settled_day}
        database = self._database
        this_day = "guild_id = :guild AND day = :day"
        changes = await database.value(f"SELECT changes FROM unsettled_days WHERE {this_day}", day)
        if changes is None:  # it was settled while this waited for the lock
            return
        due = await database.report(
            f"""SELECT game_id, earned FROM ({_CHANGED}) UNION ALL
            SELECT game_id, NULL FROM dailies WHERE {this_day} AND points AND NOT {VISIBLE}""",
            day,
        )
        for start in range(0, len(due), CHUNK):
            await self._store({row["game_id"]: row["earned"] for row in due[start : start + CHUNK]})
        # If the day changed again meanwhile, it stays unsettled.
        await database.write(
            f"DELETE FROM unsettled_days WHERE {this_day} AND changes = :changes",
            {**day, "changes": changes},
        )

    async def _store(self, points: Mapping[int, int | None]) -> None:
        async with self._database.transaction() as db:
            old = await _results(db, f"game_id IN ({', '.join(map(str, points))})", ())
            await _restate(db, old, [each._replace(points=points[each.game_id]) for each in old])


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
# This corrects a week's sum. A week's name has 10 characters, and a month's has 7.
_BEST_FOUR = f"""UPDATE seasons SET (points, fourth) = (
    SELECT ifnull(sum(earned), 0), CASE count(*) WHEN 4 THEN min(earned) ELSE 0 END FROM (
        SELECT sum(dailies.points) AS earned FROM dailies INDEXED BY dailies_by_player
        WHERE dailies.user_id = seasons.user_id AND dailies.guild_id = seasons.guild_id
            AND dailies.points AND day BETWEEN period AND date(period, '+6 days')
        GROUP BY day ORDER BY earned DESC LIMIT 4
    )
) WHERE {_ROW} AND length(period) = 10"""


async def _results(db: aiosqlite.Connection, where: str, parameters: Parameters) -> list[_Result]:
    # Without the inner query, SQLite would look for one player's rows among the whole server's.
    sql = f"""SELECT game_id, guild_id, day, user_id, points FROM dailies
        WHERE game_id IN (SELECT game_id FROM dailies WHERE {where} LIMIT {CHUNK})"""
    return [_Result(*row) for row in await fetch(db, sql, parameters)]


async def _restate(db: aiosqlite.Connection, old: Iterable[_Result], new: list[_Result]) -> None:
    """Give results new players or points: take the `old` out of the sums, and put the `new` in."""
    points = defaultdict[tuple[int, str, int], int](int)
    played = defaultdict[tuple[int, str, int], int](int)
    for sign, results in ((-1, old), (1, new)):
        for each in results:
            if not each.points or each.user_id < 0:
                continue
            day = date.fromisoformat(each.day)
            for period in (Period.THIS_MONTH, Period.THIS_WEEK):
                key = (each.community_id, period_key(period, day), each.user_id)
                points[key] += sign * each.points
                played[key] += sign
    changed = [(each.user_id, each.points, each.game_id) for each in new]
    await db.executemany("UPDATE dailies SET user_id = ?, points = ? WHERE game_id = ?", changed)
    await db.executemany(_ADD, [(*key, points[key], played[key]) for key in points])
    await db.executemany(_BEST_FOUR, list(points))
    await db.executemany(f"DELETE FROM seasons WHERE {_ROW} AND played = 0", list(points))
