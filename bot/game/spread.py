"""How perfect play's scores are spread."""

from collections import defaultdict
from functools import cache
from itertools import product

from bot.game.rules import HIGHEST_FACE, Mode, Tiles
from bot.game.solver import solve


@cache
def perfect_spread(mode: Mode) -> dict[int, float]:
    """The chance of each score, when playing for the least expected score."""
    solution, scores = solve(mode), defaultdict[int, float](float)
    reached = defaultdict[Tiles, float](float, {mode.full: 1})
    for standing in reversed(mode.every_box()):
        if not (standing and (chance := reached[standing])):
            continue
        count = solution.best(standing)[0]
        rolls = list(product(range(1, HIGHEST_FACE + 1), repeat=count if isinstance(count, int) else 2))
        for roll in rolls:
            match solution.best(standing, roll):
                case [frozenset() as flip, *_]:
                    reached[standing - flip] += chance / len(rolls)
                case _:
                    scores[mode.score(standing)] += chance / len(rolls)
    return {**scores, 0: reached[frozenset()]}
