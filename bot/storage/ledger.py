"""The ledger holds every result that counts on a leaderboard, and the running totals of them.

A result is a row of `results`: a box that a person finished, or their win or loss in a game.
`totals` sums them for each player, mode and period, so that a leaderboard reads one row a player.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import aiosqlite

from bot.game.calendar import DAY, Calendar, Period
from bot.game.results import BoxResult, Result
from bot.game.scorepad import ranking
from bot.game.table import Table
from bot.storage.database import Database, fetch
from bot.storage.sql import ANY_MODE, BULK_CHUNK, CHUNK, insert

THOUSANDTHS = 1000
"""What mistakes add to a score is stored in whole thousandths, so that sums are exact."""


class Entry(NamedTuple):
    """An entry is one row of `results`."""

    game_id: int
    kind: str
    """It is "box", with a score, or "game", with a win or a loss."""
    number: int
    """The number of the box in its game, or of the seat."""
    community_id: int
    user_id: int
    mode: str
    at: float
    day: str
    score: int | None = None
    given_away: int | None = None
    won: bool | None = None
    rank: int | None = None


def entry_for(table: Table, result: Result, at: float, day: date) -> Entry:
    where = (table.community_id, result.user_id, table.game.rules.mode.name, at, day.isoformat())
    if isinstance(result, BoxResult):
        given_away = round(result.given_away * THOUSANDTHS)
        return Entry(table.id, "box", result.number, *where, result.score, given_away)
    rank = next(rank for rank, seat in ranking(table.game) if seat == result.seat)
    return Entry(table.id, "game", result.seat, *where, won=result.won, rank=rank)


def period_key(period: Period, today: date) -> str:
    """Return a period's stored name: "all", a month such as "2026-03", or a week's Monday."""
    if period is Period.ALL_TIME:
        return "all"
    first = period.first_day(today).isoformat()
    return first if period.is_week else first[:7]


async def add(db: aiosqlite.Connection, entries: list[Entry]) -> None:
    """Record results and add them to the totals, inside the caller's transaction."""
    if entries:
        await db.executemany(insert("results", _COLUMNS), entries)
        await db.executemany(_ADD_TO_TOTALS, _sums(entries))


async def remove(
    database: Database, community_id: int, user_ids: Sequence[int], spared_from: int
) -> None:
    """Remove these players' results in one community, from the games with ids below `spared_from`.

    The totals change first, so the leaderboards are right while the rest is still being deleted. If
    it is cut off, run it again.
    """
    for start in range(0, len(user_ids), CHUNK):
        users = ", ".join(map(str, user_ids[start : start + CHUNK]))
        theirs = f"guild_id = {community_id} AND user_id IN ({users})"
        async with database.transaction() as db:
            await db.execute(
                f"DELETE FROM totals WHERE {theirs} AND {ANY_MODE} AND period IN ({_PERIODS})",
                {"guild": community_id},
            )
            spared = await fetch(db, f"{_SELECT} WHERE {theirs} AND +game_id >= {spared_from}")
            await db.executemany(_ADD_TO_TOTALS, _sums(Entry(*row) for row in spared))
        await database.repeat(
            f"""DELETE FROM results WHERE (game_id, kind, number) IN (
                SELECT game_id, kind, number FROM results
                WHERE {theirs} AND +game_id < {spared_from} LIMIT {BULK_CHUNK}
            )"""
        )


async def prune(database: Database, now: float) -> None:
    """Drop the totals of weeks and months that no leaderboard, in any zone, can still show."""
    earliest = Calendar().date_at(now) - 2 * DAY
    stale = await database.report(
        """SELECT DISTINCT guild_id, mode, period FROM totals
        WHERE (length(period) = 10 AND period < ?) OR (length(period) = 7 AND period < ?)""",
        (period_key(Period.LAST_WEEK, earliest), period_key(Period.LAST_MONTH, earliest)),
    )
    rows = "totals WHERE guild_id = :guild_id AND mode = :mode AND period = :period"
    for row in stale:
        await database.repeat(
            f"DELETE FROM {rows} AND user_id IN (SELECT user_id FROM {rows} LIMIT {CHUNK})",
            dict(row),
        )


_COLUMNS = [field.replace("community", "guild") for field in Entry._fields]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM results"
# This lists a community's periods by stepping from one to the next, without reading every row.
_PERIODS = f"""
    WITH RECURSIVE found (name) AS (
        SELECT '' UNION ALL SELECT (
            SELECT min(period) FROM totals WHERE guild_id = :guild AND {ANY_MODE} AND period > name
        ) FROM found WHERE name IS NOT NULL
    ) SELECT name FROM found
"""
_ADD_TO_TOTALS = """
    INSERT INTO totals (
        guild_id, mode, period, user_id, boxes, points, shuts, given_away, games, wins
    ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (guild_id, mode, period, user_id) DO UPDATE SET
        boxes = boxes + excluded.boxes, points = points + excluded.points,
        shuts = shuts + excluded.shuts, given_away = given_away + excluded.given_away,
        games = games + excluded.games, wins = wins + excluded.wins
"""


def _sums(entries: Iterable[Entry]) -> list[tuple[object, ...]]:
    """Return what the entries add to each row of `totals`, as parameters of `_ADD_TO_TOTALS`."""
    sums: dict[tuple[object, ...], list[int]] = {}
    for entry in entries:
        if entry.kind == "box":
            parts = (1, entry.score, int(entry.score == 0), entry.given_away, 0, 0)
        else:
            parts = (0, 0, 0, 0, 1, int(bool(entry.won)))
        for period in _periods_of(entry.day):
            key = (entry.community_id, entry.mode, period, entry.user_id)
            row = sums.setdefault(key, [0] * len(parts))
            for column, part in enumerate(parts):
                row[column] += part or 0
    return [(*key, *row) for key, row in sums.items()]


@lru_cache(maxsize=64)
def _periods_of(day: str) -> list[str]:
    periods = (Period.ALL_TIME, Period.THIS_MONTH, Period.THIS_WEEK)
    return [period_key(period, date.fromisoformat(day)) for period in periods]
