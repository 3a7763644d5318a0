"""Puzzles that were worked out by hand, one for each level."""

from bot.game.puzzle import Puzzle
from bot.game.rules import THAI


def written(rolls, solution):
    return Puzzle(
        THAI,
        tuple(tuple(map(int, roll.split("+"))) for roll in rolls.split(" · ")),
        tuple(frozenset({int(tile)}) for tile in solution.split()),
    )


EXAMPLES = {
    1: written("4+4 · 1+6 · 6+6 · 1+1 · 1+4 · 1+2 · 1+5 · 5+5 · 4+5", "8 7 6 2 4 3 1 5 9"),
    2: written("1+4 · 1+2 · 1+5 · 4+4 · 1+6 · 6+6 · 1+1 · 5+5 · 4+5", "4 3 1 8 7 6 2 5 9"),
    3: written("1+4 · 1+6 · 5+6 · 1+2 · 4+6 · 4+5 · 6+6 · 2+6 · 1+1", "1 7 5 3 4 9 6 8 2"),
    4: written("2+4 · 3+4 · 5+6 · 1+1 · 4+5 · 1+5 · 6+6 · 1+3 · 3+5", "4 7 5 2 9 1 6 3 8"),
}
