"""This module reasons about a Thai puzzle as a person would, one forced step at a time.

A step is forced when a roll has only one open tile that it can flip, or when a tile has only one
unused roll that can flip it. Hints and solutions are told in such steps, and they give a puzzle
its level.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from bot.game.rules import THAI, Roll, Tiles


class Step(NamedTuple):
    """A step says that one roll must flip one tile, and why."""

    number: int
    """Which roll it is, from 0."""
    roll: Roll
    tile: int
    is_only_roll: bool
    """Whether no other roll can flip the tile. Otherwise the roll can flip no other tile."""
    is_plain: bool
    """Whether that is so on the full box, before any tile or roll is used."""


@cache
def tiles_for(roll: Roll) -> Tiles:
    return THAI.full & {*roll, sum(roll)}


def in_working_order(rolls: Sequence[Roll]) -> list[Step]:
    """Return forced steps for as long as there are any, each after those that it relies on.

    There is a step for every roll exactly if the puzzle has one solution.
    """
    steps: list[Step] = []
    known: dict[int, int] = {}
    while step := min(_forced(rolls, known), key=lambda step: not step.is_plain, default=None):
        steps.append(step)
        known[step.number] = step.tile
    return steps


def steps_to_next_flip(rolls: Sequence[Roll], flipped: Sequence[int]) -> list[Step]:
    """Return the shortest chain of forced steps that ends with the flip for the next roll.

    `flipped` must be the start of the one solution.
    """
    played = dict(enumerate(flipped))
    chains: list[list[Step]] = [[]]
    while chains:
        longer: dict[frozenset[int], list[Step]] = {}
        for chain in chains:
            for step in _forced(rolls, played | {each.number: each.tile for each in chain}):
                if step.number == len(flipped):
                    return [*chain, step]
                solved = frozenset([step.number, *(each.number for each in chain)])
                longer.setdefault(solved, [*chain, step])
        chains = list(longer.values())
    raise ValueError("these flips do not lead to just one solution")


def look_ahead(rolls: Sequence[Roll], solution: Sequence[int]) -> int:
    """Return the most steps on later rolls that any one flip needs to be worked out first."""
    return max(len(steps_to_next_flip(rolls, solution[:n])) - 1 for n in range(len(rolls)))


def _forced(rolls: Sequence[Roll], known: dict[int, int]) -> Iterator[Step]:
    """Yield every step that is forced, given the tile that is `known` for some rolls' numbers."""
    standing = THAI.full.difference(known.values())
    choices = {n: tiles_for(roll) & standing for n, roll in enumerate(rolls) if n not in known}
    for number, tiles in choices.items():
        if len(tiles) == 1:
            is_plain = len(tiles_for(rolls[number])) == 1
            yield Step(number, rolls[number], min(tiles), is_only_roll=False, is_plain=is_plain)
    for tile in sorted(standing, reverse=True):
        takers = [number for number, tiles in choices.items() if tile in tiles]
        if len(takers) == 1:
            is_plain = sum(tile in tiles_for(roll) for roll in rolls) == 1
            yield Step(takers[0], rolls[takers[0]], tile, is_only_roll=True, is_plain=is_plain)
