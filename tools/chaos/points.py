"""Works out daily points and seasons from results alone: 1 for playing, and 1 for each player
beaten.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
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
    fourth: int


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


def seasons(
    results: Mapping[int, Result], points: Mapping[int, int]
) -> dict[tuple[int, str, int], Season]:
    """By community, period and player, over the games that have `points`.

    A week is its best four days.
    """
    games = defaultdict(list)
    for game in (game for game in points if results[game].user > 0):
        for period in periods(date.fromisoformat(results[game].day)):
            games[results[game].community, period, results[game].user].append(game)

    def add_up(period: str, own: list[int]) -> Season:
        days = Counter[str]()
        for game in own:
            days[results[game].day] += points[game]
        if len(period) == len("2030-01"):
            return Season(days.total(), len(own), 0)
        best = [*sorted(days.values(), reverse=True), 0, 0, 0][:4]
        return Season(sum(best), len(own), best[3])

    return {whose: add_up(whose[1], own) for whose, own in games.items()}
