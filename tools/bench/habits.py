"""This part makes a year of puzzles, and finds how often a few simple habits solve one."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from statistics import fmean, median

from bot.dice import SeededDice
from bot.game import puzzle_making
from bot.game.puzzle import Puzzle
from bot.game.reasoning import tiles_for
from bot.game.rules import THAI, Roll, Tiles
from bot.storage.puzzles import KEPT_DAYS

FIRST_DAY, DAYS = date(2027, 1, 1), 365

Habit = Callable[[int, Sequence[Roll], Tiles], tuple[int, ...]]
"""A habit rates a tile, given the later rolls and the open tiles. It flips the lowest rated."""


def _uses(tile: int, later: Sequence[Roll]) -> int:
    return sum(tile in tiles_for(roll) for roll in later)


def _is_needed(tile: int, later: Sequence[Roll], standing: Tiles) -> bool:
    return any(tiles_for(roll) & standing == {tile} for roll in later)


HABITS: dict[str, Habit] = {
    "Any tile": lambda *_: (),
    "The highest tile": lambda tile, *_: (-tile,),
    "The lowest tile": lambda tile, *_: (tile,),
    "A tile that no later roll can flip, or else any": lambda tile, later, _: (
        _uses(tile, later) > 0,
    ),
    "The tile that the fewest later rolls can flip": lambda tile, later, _: (_uses(tile, later),),
    "The same, and the highest if they tie": lambda tile, later, _: (_uses(tile, later), -tile),
    "The fewest, but never a later roll's last tile": lambda tile, later, standing: (
        _is_needed(tile, later, standing),
        _uses(tile, later),
    ),
}


def chance(habit: Habit, rolls: Sequence[Roll], standing: Tiles = THAI.full) -> float:
    """Return the exact chance that a habit shuts the box, if it breaks its ties at random."""
    if not rolls:
        return 1
    roll, *later = rolls
    rated = {tile: habit(tile, later, standing) for tile in tiles_for(roll) & standing}
    chosen = [tile for tile, rating in rated.items() if rating == min(rated.values())]
    return fmean(chance(habit, later, standing - {tile}) for tile in chosen) if chosen else 0


async def measure() -> None:
    made: list[Puzzle] = []
    puzzles, took = defaultdict[int, list[Puzzle]](list), defaultdict[int, list[float]](list)
    for day in (FIRST_DAY + timedelta(number) for number in range(DAYS)):
        level, began = puzzle_making.level_on(day), time.perf_counter()
        made.append(puzzle_making.make(level, SeededDice(str(day).encode()), made[-KEPT_DAYS:]))
        took[level].append((time.perf_counter() - began) * 1e3)
        puzzles[level].append(made[-1])

    def row(title: str, cell: Callable[[int], str]) -> None:
        print(f"  {title:50}", *(f"{cell(level):>8}" for level in puzzle_making.LEVELS))

    def solved(habit: Habit) -> Callable[[int], str]:
        return lambda level: f"{fmean(chance(habit, each.rolls) for each in puzzles[level]):.0%}"

    print("A year of puzzles, and the share that each habit solves at the first try")
    row("", lambda level: f"Level {level}")
    row("Puzzles", lambda level: str(len(puzzles[level])))
    for name, habit in HABITS.items():
        row(name, solved(habit))
    row("Time to make one, median", lambda level: f"{median(took[level]):.0f} ms")
    row("Time to make one, slowest", lambda level: f"{max(took[level]):.0f} ms")
