"""A mode says which flips a roll allows, how many dice are thrown, and how a box scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import Protocol, TypeVar

Tiles = frozenset[int]
Roll = tuple[int, ...]

HIGHEST_FACE = 6


@cache
def one_copy(tiles: Tiles) -> Tiles:
    """Return the shared copy of a set of tiles. There are at most 4,096, so this saves memory."""
    return tiles


@cache
def adding_up(roll: Roll) -> tuple[Tiles, ...]:
    """Every set of tiles that adds up to the roll: fewest tiles first, then lowest first."""
    total = sum(roll)
    if roll != (total,):
        return adding_up((total,))
    sizes = range(1, 5)  # five different tiles add up to at least 15
    sets = (tiles for size in sizes for tiles in combinations(range(1, total + 1), size))
    return tuple(frozenset(tiles) for tiles in sets if sum(tiles) == total)


@cache
def either_die_or_both(roll: Roll) -> tuple[Tiles, ...]:
    """One tile, equal to either die or to their sum."""
    return tuple(frozenset({tile}) for tile in sorted({*roll, sum(roll)}))


def as_one_number(standing: Tiles) -> int:
    """Read the tiles as digits: 1 2 5 is 125."""
    return int("".join(map(str, sorted(standing))) or 0)


@dataclass(frozen=True, eq=False)
class Mode:
    """A mode is one way to play.

    Live games, the solver, opponents and reviews all follow from it.
    """

    name: str
    size: int = 9
    flips_for: Callable[[Roll], tuple[Tiles, ...]] = adding_up
    score: Callable[[Tiles], int] = sum
    allows_one_die: bool = True

    @cached_property
    def full(self) -> Tiles:
        """The tiles of a fresh box."""
        return frozenset(range(1, self.size + 1))

    def every_box(self) -> list[Tiles]:
        """Every set of tiles that can stand, fewest tiles first."""
        sets = (tiles for size in range(self.size + 1) for tiles in combinations(self.full, size))
        return [one_copy(frozenset(tiles)) for tiles in sets]

    def legal_flips(self, standing: Tiles, roll: Roll) -> list[Tiles]:
        """The flips that fit the roll, in a fixed order that says nothing of their merit."""
        return list(filter(standing.issuperset, self.flips_for(roll)))

    def legal_dice(self, standing: Tiles) -> tuple[int, ...]:
        """How many dice the player may throw."""
        return (2, 1) if self.allows_one_die and max(standing) <= HIGHEST_FACE else (2,)


CLASSIC = Mode("classic")
THAI = Mode("thai", flips_for=either_die_or_both, allows_one_die=False)

MODES = {
    mode.name: mode
    for mode in (
        CLASSIC,
        Mode("ten", size=10),
        Mode("twelve", size=12),
        THAI,
        Mode("missionary", score=len),
        Mode("digital", score=as_one_number),
    )
}


T = TypeVar("T")


class Dice(Protocol):
    """Dice are handed to the rules, which never draw a random number themselves."""

    def throw(self) -> tuple[int, int]:
        """Throw two dice. A roll of one die uses the first."""


class Chance(Dice, Protocol):
    """Chance can throw dice, and pick among options too."""

    def pick(self, options: Sequence[T]) -> T:
        """Choose at random, for the easy opponent."""
