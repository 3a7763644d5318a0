"""docs/playing.md, read afresh.

It works from the stored moves, and imports nothing of the bot's.
"""

from collections import Counter
from functools import cache
from itertools import combinations
from typing import NamedTuple

TILES = {"ten": 10, "twelve": 12}


class Box(NamedTuple):
    score: int
    rolls: list[list[int]]
    is_over: bool

    @property
    def is_rolled(self):
        return bool(self.rolls)


class Daily(NamedTuple):
    who: int
    """0 for someone who has deleted their data."""
    kind: str
    day: str
    total: float


def _numbers(text):
    return [int(each) for each in text.split("+") if each]


def _flips(mode, tiles, dice):
    if mode == "thai":
        return [{tile} for tile in tiles if tile in (*dice, sum(dice))]
    return [
        set(some) for n in range(1, 5) for some in combinations(tiles, n) if sum(some) == sum(dice)
    ]


def solve(tiles, rolls):
    """A flip for each of a puzzle's rolls that shuts the box, or None."""
    if not rolls:
        return None if tiles else []
    for flip in _flips("thai" if len(rolls[0]) == 2 else "classic", sorted(tiles), rolls[0]):
        if (rest := solve(tiles - flip, rolls[1:])) is not None:
            return [flip, *rest]
    return None


@cache
def read_box(mode, line):
    """`line` is as in bot/storage/notation.py."""
    moves, ending, _ = line.split("|")
    tiles, rolls = set(range(1, TILES.get(mode, 9) + 1)), []
    for move in moves.split():
        dice, _, flip = move.partition(":")
        dice, flip = _numbers(dice), _numbers(flip)
        rolls.append(dice)
        assert len(dice) == 2 or (mode != "thai" and max(tiles) <= 6), f"one die too soon in {line}"
        if flip:
            assert set(flip) in _flips(mode, tiles, dice), f"a flip does not fit in {line}"
            tiles -= set(flip)
    digits = int("".join(map(str, sorted(tiles))) or 0)
    score = {"missionary": len(tiles), "digital": digits}.get(mode, sum(tiles))
    if ending == "stuck":
        assert not _flips(mode, tiles, dice), f"something still fits in {line}"
    return Box(score, rolls, bool(ending))


def total(boxes):
    return sum(box.score for box in boxes)


def table_winners(boxes, seats, forfeited, instant_win):
    """The winning seats of a finished game. `boxes` is in playing order."""
    if not any(box.is_rolled for box in boxes):
        return set()
    shut = [number % seats for number, box in enumerate(boxes) if box.score == 0]
    if instant_win and shut:
        return {shut[0]}
    return lowest(
        {seat: total(boxes[seat::seats]) for seat in range(seats) if seat not in forfeited}
    )


def party_winners(entries):
    """`entries` has each entrant's boxes. Nobody wins without rolling."""
    return lowest(
        {who: total(boxes) for who, boxes in entries.items() if any(b.is_rolled for b in boxes)}
    )


def points(dailies):
    """Each result gives 1 for playing, and 1 for each player that it beat that day."""
    earned = Counter()
    for own in (each for each in dailies if each.who):
        rivals = [each for each in dailies if (each.kind, each.day) == (own.kind, own.day)]
        earned[own.who] += 1 + sum(each.total > own.total for each in rivals)
    return dict(earned)


def lowest(totals):
    return {who for who, each in totals.items() if each == min(totals.values())}
