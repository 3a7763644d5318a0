"""This module finds where two players of one daily box first chose differently.

They had the same dice, so that choice is where their scores began to differ.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from bot.game.box import Box, Ending
from bot.game.game import Game
from bot.game.rules import Roll
from bot.game.solver import Choice


class Parting(NamedTuple):
    """A parting is the first choice that differs. A choice of None is giving up."""

    round: int
    roll_number: int
    """Which roll of the round it was, from 1."""
    roll: Roll | None
    """The roll that they flipped for, or None if they were choosing how to roll."""
    own: Choice | None
    other: Choice | None


def first_parting(own: Game, other: Game) -> Parting | None:
    """Compare two finished daily boxes. Return None if they were played alike."""
    for round_, (mine, theirs) in enumerate(zip(own.boxes, other.boxes, strict=False), 1):
        for ours, others in zip(_choices(mine), _choices(theirs), strict=False):
            if ours != others:
                return Parting(round_, *ours, others[-1])
    return None


def _choices(box: Box) -> Iterator[tuple[int, Roll | None, Choice | None]]:
    """Yield each choice in a box, as (roll number, the roll that awaits a flip, the choice)."""
    for number, (roll, flip) in enumerate(zip_longest(box.rolls, box.flips), 1):
        yield number, None, len(roll)
        if flip or box.ending is not Ending.STUCK:
            yield number, roll, flip
    if box.ending is not Ending.SHUT and not box.open_roll:
        yield len(box.rolls) + 1, None, None
