"""The solver works out perfect play exactly, from the rules in `bot.game.rules`.

Every flip removes a tile, so boxes can be solved from the empty one upwards. A box lasts at most
one roll per tile, so every value times 36 ** tiles is a whole number. The solver works in those
whole numbers: nothing is rounded, and equal choices compare equal.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from weakref import WeakValueDictionary

from bot.game.rules import HIGHEST_FACE, Mode, Roll, Tiles

Choice = Tiles | int
"""A flip, or a number of dice."""

SHUT = 0
"""The target that only a shut box reaches."""

KEPT_SOLUTIONS = 64
_WAYS = HIGHEST_FACE**2

_Throw = tuple[tuple[int, tuple[int, ...]], ...]
"""For each kind of roll: how many ways in 36 it comes up, and the boxes its flips lead to."""


@dataclass(frozen=True)
class _Graph:
    numbers: dict[Tiles, int]
    scores: list[int]
    throws: list[tuple[_Throw, ...]]


@dataclass(frozen=True, eq=False)
class Solution:
    """A solution knows perfect play for one mode and one goal.

    With no target, a value is the least expected score. With one, it is the best chance to
    finish on that score or less. `roll` is the roll that awaits a flip, if there is one.

    >>> from bot.game.rules import CLASSIC
    >>> solve(CLASSIC, SHUT).value(CLASSIC.full)
    Fraction(956177159, 9795520512)
    >>> solve(CLASSIC).best(frozenset({1, 2, 4}))
    [1]
    """

    mode: Mode
    scale: int
    _graph: _Graph
    _if_stuck: list[int]
    _costs: list[int]

    def value(self, standing: Tiles, roll: Roll | None = None) -> Fraction:
        return self._natural(self.cost(standing, roll))

    def options(self, standing: Tiles, roll: Roll | None = None) -> dict[Choice, Fraction]:
        """The value of each legal choice, when perfect play follows it."""
        return {choice: self._natural(cost) for choice, cost in self.costs(standing, roll).items()}

    def best(self, standing: Tiles, roll: Roll | None = None) -> list[Choice]:
        """Every choice that is as good as the best, in the order the table shows them."""
        options = self.costs(standing, roll)
        least = min(options.values(), default=None)
        return [choice for choice, cost in options.items() if cost == least]

    def cost(self, standing: Tiles, roll: Roll | None = None) -> int:
        """As `value`, in whole parts of `scale`, and signed so that less is always better."""
        number = self._graph.numbers[standing]
        if roll is None:
            return self._costs[number]
        return min(self.costs(standing, roll).values(), default=self._if_stuck[number])

    def costs(self, standing: Tiles, roll: Roll | None = None) -> dict[Choice, int]:
        """As `options`, in the units of `cost`."""
        numbers = self._graph.numbers
        if roll:
            flips = self.mode.legal_flips(standing, roll)
            return {flip: self._costs[numbers[standing - flip]] for flip in flips}
        if not standing:
            return {}
        number = numbers[standing]
        throws = zip(self.mode.legal_dice(standing), self._graph.throws[number], strict=True)
        return {
            count: _expected(throw, self._costs, self._if_stuck[number]) for count, throw in throws
        }

    def _natural(self, cost: int) -> Fraction:
        return Fraction(abs(cost), self.scale)


_solved: WeakValueDictionary[tuple[Mode, int | None], Solution] = WeakValueDictionary()


def solve(mode: Mode, target: int | None = None) -> Solution:
    """Solve a mode for the least expected score, or for the best chance to reach a target."""
    return _solve(mode, target)


def is_solved(mode: Mode, target: int | None = None) -> bool:
    """Whether `solve` would answer from its cache."""
    return (mode, target) in _solved


@lru_cache(maxsize=KEPT_SOLUTIONS)
def _solve(mode: Mode, target: int | None) -> Solution:
    graph = _graph(mode)
    scale = _WAYS**mode.size
    # A chance is kept as a negative cost, so that both goals are a search for the least.
    hit = -scale
    if_stuck = [
        score * scale if target is None else hit if score <= target else 0 for score in graph.scores
    ]
    costs: list[int] = []
    for stuck, throws in zip(if_stuck, graph.throws, strict=True):
        costs.append(min([_expected(throw, costs, stuck) for throw in throws], default=stuck))
    solution = _solved[mode, target] = Solution(mode, scale, graph, if_stuck, costs)
    return solution


def _expected(throw: _Throw, costs: list[int], stuck: int) -> int:
    cost_of = costs.__getitem__
    return (
        sum([ways * (min(map(cost_of, boxes)) if boxes else stuck) for ways, boxes in throw])
        // _WAYS
    )


@cache
def _graph(mode: Mode) -> _Graph:
    boxes = mode.every_box()
    numbers = {standing: number for number, standing in enumerate(boxes)}
    rolls = {count: _kinds_of_roll(mode, count) for count in (1, 2)}

    def throw(standing: Tiles, count: int) -> _Throw:
        return tuple(
            (ways, tuple([numbers[standing - flip] for flip in mode.legal_flips(standing, roll)]))
            for roll, ways in rolls[count]
        )

    throws = [
        tuple(throw(box, count) for count in mode.legal_dice(box)) if box else () for box in boxes
    ]
    return _Graph(numbers, [mode.score(standing) for standing in boxes], throws)


def _kinds_of_roll(mode: Mode, count: int) -> list[tuple[Roll, int]]:
    """One roll to stand for all that allow the same flips, and its ways in 36."""
    rolls = list(product(range(1, HIGHEST_FACE + 1), repeat=count))
    alike = Counter(map(mode.flips_for, rolls))
    examples = {mode.flips_for(roll): roll for roll in rolls}
    return [(examples[flips], ways * _WAYS // len(rolls)) for flips, ways in alike.items()]


@cache
def perfect_spread(mode: Mode) -> dict[int, float]:
    """The chance of each score, when playing for the least expected score."""
    solution = solve(mode)
    scores = defaultdict[int, float](float)
    reached = defaultdict[Tiles, float](float, {mode.full: 1})
    for standing in reversed(mode.every_box()):
        if not (standing and (chance := reached[standing])):
            continue
        count = solution.best(standing)[0]
        rolls = list(
            product(range(1, HIGHEST_FACE + 1), repeat=count if isinstance(count, int) else 2)
        )
        for roll in rolls:
            match solution.best(standing, roll):
                case [frozenset() as flip, *_]:
                    reached[standing - flip] += chance / len(rolls)
                case _:
                    scores[mode.score(standing)] += chance / len(rolls)
    return {**scores, 0: reached[frozenset()]}
