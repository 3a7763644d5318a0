"""This module makes puzzles: nine tiles, the Thai rule, one solution, and a chosen level.

A puzzle's level is how many later rolls a player must think through before some flip is certain.
Every puzzle is stored once it is made, so the way of making them is free to change.

Puzzles use the Thai rule because sums are too easy when the rolls are known. Flipping the single
tile that equals the roll is then never wrong.
"""

from collections.abc import Callable, Collection
from datetime import date
from itertools import combinations_with_replacement

from bot.game.puzzle import Puzzle
from bot.game.reasoning import look_ahead, tiles_for
from bot.game.rules import HIGHEST_FACE, THAI, Chance, Roll, Tiles

TOP_LEVEL = 4
"""This level also takes in the rare puzzles that need more steps."""
LEVELS = range(1, TOP_LEVEL + 1)
_LEVEL_BY_WEEKDAY = (1, 2, 2, 3, 3, 4, 4)
_SHUFFLES = 20
"""Some sets of rolls have no order of the wanted level, so each is given only this many tries."""

_ROLLS = list(combinations_with_replacement(range(1, HIGHEST_FACE + 1), 2))
_ROLLS_FOR = {
    tile: [roll for roll in _ROLLS if tile in tiles_for(roll)] for tile in sorted(THAI.full)
}


def level_on(day: date) -> int:
    return _LEVEL_BY_WEEKDAY[day.weekday()]


def level_of(puzzle: Puzzle) -> int | None:
    """Return a puzzle's level, or None if it is not a Thai puzzle."""
    if puzzle.mode is not THAI:
        return None
    steps = look_ahead(puzzle.rolls, [min(flip) for flip in puzzle.solution])
    return min(max(steps, 1), TOP_LEVEL)


def make(level: int, chance: Chance, others: Collection[Puzzle] = ()) -> Puzzle:
    """Make a puzzle of that level, whose set of rolls is not that of any of the `others`.

    Always pressing the first button does not solve it, and nor does always pressing the last.
    """
    used = {frozenset(tuple(sorted(roll)) for roll in other.rolls) for other in others}
    while True:
        tile_of: dict[Roll, int] = {chance.pick(rolls): tile for tile, rolls in _ROLLS_FOR.items()}
        if not _has_one_solution(tile_of) or frozenset(tile_of) in used:
            continue
        for _ in range(_SHUFFLES):
            rolls = _shuffled(list(tile_of), chance)
            solution = [tile_of[roll] for roll in rolls]
            if _is_solved_by(min, rolls) or _is_solved_by(max, rolls):
                continue
            if min(look_ahead(rolls, solution), TOP_LEVEL) == level:
                return Puzzle(THAI, rolls, tuple(frozenset({tile}) for tile in solution))


def _has_one_solution(rolls: Collection[Roll]) -> bool:
    """Test rolls that can shut the box.

    With one solution, some roll always has just one tile left.
    """
    if len(rolls) < THAI.size:  # one was drawn twice, and two equal rolls could swap their tiles
        return False
    choices = [tiles_for(roll) for roll in rolls]
    while forced := next((tiles for tiles in choices if len(tiles) == 1), None):
        choices = [tiles - forced for tiles in choices]
    return not any(choices)


def _shuffled(rolls: list[Roll], chance: Chance) -> tuple[Roll, ...]:
    return tuple(rolls.pop(chance.pick(range(left))) for left in range(len(rolls), 0, -1))


def _is_solved_by(habit: Callable[[Tiles], int], rolls: tuple[Roll, ...]) -> bool:
    standing = THAI.full
    for roll in rolls:
        if not (choices := tiles_for(roll) & standing):
            return False
        standing -= {habit(choices)}
    return True
