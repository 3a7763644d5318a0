"""Works out daily points and seasons from results alone: 1 for playing, and 1 for each player beaten."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple


class Result(NamedTuple):
    community: int
    day: str
    kind: str
    user: int
    total: int


class Season(NamedTuple):
    points: int
    played: int
    puzzle_points: int
    puzzles: int


def earned(results: Mapping[int, Result]) -> dict[int, int]:
    """By game."""
    totals = defaultdict(list)
    for each in sorted(results.values(), key=lambda each: each.total):
        totals[each[:3]].append(each.total)
    return {
        game: 1 + len(totals[each[:3]]) - bisect_right(totals[each[:3]], each.total)
        for game, each in results.items()
    }


def periods(day: date) -> tuple[str, str]:
    """Its month and its week."""
    return f"{day:%Y-%m}", str(day - timedelta(day.weekday()))


def seasons(results: Mapping[int, Result], points: Mapping[int, int]) -> dict[tuple[int, str, int], Season]:
    """By community, period and player, over the games that have `points`."""
    games = defaultdict(list)
    for game in points:
        for period in periods(date.fromisoformat(results[game].day)):
            games[results[game].community, period, results[game].user].append(game)

    def add_up(own: list[int]) -> Season:
        puzzles = [points[game] for game in own if results[game].kind == "puzzle"]
        return Season(sum(points[game] for game in own), len(own), sum(puzzles), len(puzzles))

    return {whose: add_up(own) for whose, own in games.items()}
