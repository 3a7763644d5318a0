"""The results, and the running totals that always add up to them."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import aiosqlite

from bot.game.calendar import DAY, Calendar, Period
from bot.game.results import BoxResult, Result
from bot.game.scorepad import standings
from bot.game.table import Table
from bot.storage.database import Database, Parameters, fetch
from bot.storage.sql import insert

THOUSANDTHS = 1000
"""Points given away are stored as whole thousandths, so that totals can be undone exactly."""

CHUNK = 200
"""Rows per transaction in bulk work. Moves are saved between one chunk and the next."""


class Entry(NamedTuple):
    """A row of `results`."""

    game_id: int
    kind: str
    number: int
    community_id: int
    user_id: int
    mode: str
    at: float
    day: str
    score: int | None = None
    given_away: int | None = None
    won: bool | None = None
    place: int | None = None


def entry_for(table: Table, result: Result, at: float, day: date) -> Entry:
    where = (table.community_id, result.user_id, table.game.rules.mode.name, at, day.isoformat())
    if isinstance(result, BoxResult):
        given_away = round(result.given_away * THOUSANDTHS)
        return Entry(table.id, "box", result.number, *where, result.score, given_away)
    place = next(place for place, seat in standings(table.game) if seat == result.seat)
    return Entry(table.id, "game", result.seat, *where, won=result.won, place=place)


def period_key(period: Period, today: date) -> str:
    if period is Period.ALL_TIME:
        return "all"
    first = period.first_day(today).isoformat()
    return first if period is Period.THIS_WEEK else first[:7]


async def add(db: aiosqlite.Connection, entries: list[Entry]) -> None:
    """Record results, inside the caller's transaction."""
    if entries:
        await db.executemany(insert("results", _COLUMNS), entries)
        await db.executemany(_ADD_TO_TOTALS, _sums(entries))


async def prune(database: Database, now: float) -> None:
    """Drop the totals of weeks and months that no leaderboard, in any zone, can still show."""
    earliest = Calendar().date_at(now) - 2 * DAY
    stale = await database.report(
        """SELECT DISTINCT guild_id, mode, period FROM totals
        WHERE (length(period) = 10 AND period < ?) OR (length(period) = 7 AND period < ?)""",
        (period_key(Period.THIS_WEEK, earliest), period_key(Period.LAST_MONTH, earliest)),
    )
    rows = "totals WHERE guild_id = :guild_id AND mode = :mode AND period = :period"
    for row in stale:
        await database.repeat(
            f"DELETE FROM {rows} AND user_id IN (SELECT user_id FROM {rows} LIMIT {CHUNK})", dict(row)
        )


_COLUMNS = [field.replace("community", "guild") for field in Entry._fields]
_SELECT = f"SELECT {', '.join(Entry._fields)} FROM (SELECT *, guild_id AS community_id FROM results)"

_ADD_TO_TOTALS = """
    INSERT INTO totals (guild_id, mode, period, user_id, boxes, points, shuts, given_away, games, wins)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (guild_id, mode, period, user_id) DO UPDATE SET
        boxes = boxes + excluded.boxes, points = points + excluded.points, shuts = shuts + excluded.shuts,
        given_away = given_away + excluded.given_away,
        games = games + excluded.games, wins = wins + excluded.wins
"""
# Not an upsert: the totals of an old week or month may have been pruned.
_TAKE_FROM_TOTALS = """
    UPDATE totals SET boxes = boxes - ?, points = points - ?, shuts = shuts - ?,
        given_away = given_away - ?, games = games - ?, wins = wins - ?
    WHERE guild_id = ? AND mode = ? AND period = ? AND user_id = ?
"""
_DROP_EMPTY_TOTALS = """
    DELETE FROM totals
    WHERE guild_id = ? AND mode = ? AND period = ? AND user_id = ? AND boxes = 0 AND games = 0
"""


async def remove_where(database: Database, where: str, parameters: Parameters) -> None:
    """Take out every result that matches."""
    while True:
        async with database.transaction() as db:
            rows = await fetch(db, f"{_SELECT} WHERE {where} LIMIT {CHUNK}", parameters)
            if not rows:
                return
            entries = [Entry(**row) for row in rows]
            keys = [entry[:3] for entry in entries]
            await db.executemany("DELETE FROM results WHERE game_id = ? AND kind = ? AND number = ?", keys)
            undone = _sums(entries)
            await db.executemany(_TAKE_FROM_TOTALS, [(*row[4:], *row[:4]) for row in undone])
            await db.executemany(_DROP_EMPTY_TOTALS, [row[:4] for row in undone])


def _sums(entries: Iterable[Entry]) -> list[tuple[object, ...]]:
    """What the entries add to each row of `totals`."""
    sums: dict[tuple[object, ...], list[int]] = {}
    for entry in entries:
        is_box = entry.kind == "box"
        parts = (is_box, entry.score, entry.score == 0, entry.given_away, not is_box, entry.won)
        for period in _periods_of(entry.day):
            row = sums.setdefault((entry.community_id, entry.mode, period, entry.user_id), [0] * len(parts))
            for column, part in enumerate(parts):
                row[column] += part or 0
    return [(*key, *row) for key, row in sums.items()]


@lru_cache(maxsize=64)
def _periods_of(day: str) -> list[str]:
    periods = (Period.ALL_TIME, Period.THIS_MONTH, Period.THIS_WEEK)
    return [period_key(period, date.fromisoformat(day)) for period in periods]
