"""How puzzles are made: sets of rolls are shuffled until one takes thought.

A day's puzzle must be the same in every release, so nothing that `Series.on` does may change.
"""

import hmac
from collections.abc import Collection
from datetime import date
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, count
from math import prod
from typing import NamedTuple

from bot.game.calendar import DAY
from bot.game.puzzle import Habit, Puzzle, Rolls
from bot.game.rules import CLASSIC, HIGHEST_FACE, MODES, THAI, Mode, Roll, Tiles, adding_up


class Recipe(NamedTuple):
    """A recipe says which puzzles are good enough for one day of the week."""

    mode: Mode
    knowing_chance: Fraction
    """The most that `knowing` may have."""
    decks: int
    """The sets of rolls are dealt into this many decks, which take turns.

    So none recurs in a month.
    """
    days_a_deck: int = 1


_NINE = CLASSIC
_TEN = MODES["ten"]
_TWELVE = MODES["twelve"]
_SUMS = {mode: Recipe(mode, Fraction(1, 3), 5, days_a_deck=7) for mode in (_NINE, _TEN, _TWELVE)}
_THAI = Recipe(THAI, Fraction(1, 5), 37)
_HARD_THAI = Recipe(THAI, Fraction(1, 10), 37)
WEEK = (_SUMS[_NINE], _THAI, _SUMS[_TEN], _THAI, _SUMS[_TWELVE], _HARD_THAI, _HARD_THAI)
OLD_WEEK = tuple(
    Recipe(mode, Fraction(1), 32) for mode in (_NINE, _NINE, _TEN, _TEN, _TEN, _TWELVE, _TWELVE)
)
"""That of database format 3."""

_MOST_LUCK = Fraction(1, 20)
_SIMPLE_HABITS: tuple[Habit, ...] = (
    lambda flips, _: flips[:1],
    lambda flips, _: flips[-1:],
    lambda flips, _: [flip for flip in flips if max(flip) == max(map(max, flips))],
)


class Series(NamedTuple):
    """One community's puzzles."""

    secret: bytes
    community_id: int
    last_old_day: date = date.min

    def recipe(self, day: date) -> Recipe:
        return (OLD_WEEK if day <= self.last_old_day else WEEK)[day.weekday()]

    def on(self, day: date) -> Puzzle:
        recipe = self.recipe(day)
        month = (day - n * DAY for n in range(1, 32))
        old_days = [
            each for each in month if each <= self.last_old_day < day
        ]  # whose decks were others
        met = [self.on(each) for each in old_days if self.recipe(each).mode is recipe.mode]
        deck = (self._chance() + day.toordinal() // recipe.days_a_deck) % recipe.decks
        return self._first_good(recipe, range(deck, _how_many(recipe.mode), recipe.decks), day, met)

    def practice(self, day: date, game_id: int) -> Puzzle:
        """Of the same kind as that day's, and with other rolls."""
        recipe = self.recipe(day)
        return self._first_good(recipe, range(_how_many(recipe.mode)), game_id, [self.on(day)])

    def _first_good(
        self, recipe: Recipe, deck: range, name: object, met: Collection[Puzzle]
    ) -> Puzzle:
        shuffles = (_drawn(recipe.mode, deck, self._chance(name, attempt)) for attempt in count())
        good = (each for each in shuffles if _takes_thought(each, recipe))
        return next(
            each for each in good if all(sorted(each.rolls) != sorted(old.rolls) for old in met)
        )

    def _chance(self, *about: object) -> int:
        words = ":".join(map(str, ("puzzle", self.community_id, *about)))
        return int.from_bytes(hmac.digest(self.secret, words.encode(), "sha256"))


def knowing(mode: Mode) -> Habit:
    """The one habit that a few days teach: leave alone what a later roll needs."""

    def on_sums(flips: list[Tiles], later: Rolls) -> list[Tiles]:
        if len(flips[0]) == 1:
            return flips[:1]
        return [flip for flip in flips if flip.isdisjoint(map(sum, later))] or flips

    def on_thai(flips: list[Tiles], later: Rolls) -> list[Tiles]:
        return [
            flip for flip in flips if all(flip.isdisjoint(_tiles_for(roll)) for roll in later)
        ] or flips

    return on_thai if mode is THAI else on_sums


def _takes_thought(puzzle: Puzzle, recipe: Recipe) -> bool:
    """The tests that are quickest to fail come first."""
    return not (
        (puzzle.mode is THAI and not _is_forced(puzzle))
        or puzzle.chance(knowing(puzzle.mode)) > recipe.knowing_chance
        or any(any(puzzle.ways(habit)) for habit in _SIMPLE_HABITS)
        or puzzle.chance() > _MOST_LUCK
    )


def _is_forced(puzzle: Puzzle) -> bool:
    """Whether a Thai puzzle has one solution.

    If so, some roll always has just one tile left to flip.
    """
    choices = [_tiles_for(roll) for roll in puzzle.rolls]
    while forced := next((tiles for tiles in choices if len(tiles) == 1), None):
        choices = [tiles - forced for tiles in choices]
    return not any(choices)


@cache
def _tiles_for(roll: Roll) -> Tiles:
    return THAI.full & {*roll, sum(roll)}


def _drawn(mode: Mode, deck: range, chance: int) -> Puzzle:
    chance, place = divmod(chance, len(deck))
    number = deck[place]
    left = list[Roll]()
    rolls = []
    for part in parts(mode):
        number, pick = divmod(number, len(part))
        left += part[pick]
    while left:
        chance, pick = divmod(chance, len(left))
        rolls.append(left.pop(pick))
    return Puzzle(mode, tuple(rolls))


def _how_many(mode: Mode) -> int:
    return prod(map(len, parts(mode)))


@cache
def parts(mode: Mode) -> list[list[Rolls]]:
    """One pick from each makes a set of rolls that can shut the box, and every such set can be
    made.
    """
    if mode is THAI:  # a roll for each tile
        rolls = list(combinations_with_replacement(range(1, HIGHEST_FACE + 1), 2))
        return [
            [(roll,) for roll in rolls if tile in _tiles_for(roll)] for tile in sorted(mode.full)
        ]
    flips = [flip for total in range(2, 2 * HIGHEST_FACE + 1) for flip in adding_up((total,))]

    @cache
    def shutting(standing: Tiles) -> set[tuple[int, ...]]:
        if not standing:
            return {()}
        highest = max(standing)
        usable = (flip for flip in flips if highest in flip and flip <= standing)
        return {
            tuple(sorted((sum(flip), *rest)))
            for flip in usable
            for rest in shutting(standing - flip)
        }

    return [[tuple((n - n // 2, n // 2) for n in totals) for totals in sorted(shutting(mode.full))]]
