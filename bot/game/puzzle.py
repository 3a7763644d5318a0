"""The daily puzzle: every roll is shown, and the box can be shut.

A day's puzzle must be the same in every release, so no step of `make` may change.
"""

import hmac
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import cache
from itertools import count
from typing import NamedTuple

from bot.game import turns
from bot.game.box import Box, Ending
from bot.game.game import Game, Phase, Rules, Seat
from bot.game.rules import HIGHEST_FACE, MODES, Mode, Tiles, adding_up

_MODES_BY_WEEKDAY = ("classic",) * 2 + ("ten",) * 3 + ("twelve",) * 2
_MOST_LUCK = Fraction(1, 20)
_DECKS = 32
"""The sets of rolls are dealt into this many decks, which take a day each. So none recurs in a month."""

Rolls = tuple[int, ...]
"""Each is the sum of two dice."""


class Puzzle(NamedTuple):
    mode: Mode
    rolls: Rolls

    @property
    def solution(self) -> list[Tiles]:
        """A flip for each roll. There may be other ways."""
        return next(_ways(self.mode.full, self.rolls, list))

    def begin(self, seat: Seat) -> Game:
        return Game(Rules(self.mode), (seat,), Phase.PLAYING, (self._rolled(Box.fresh(self.mode)),))

    def flip(self, game: Game, user_id: int, tiles: Tiles) -> Game:
        """Answer the next roll. A box that gets stuck stays in play, to be started over."""
        turns.require_turn(game, user_id)
        box = game.box.flip(tiles)
        return turns.play(game, box) if box.ending is Ending.SHUT else game.with_box(self._rolled(box))

    def start_over(self, game: Game, user_id: int) -> Game:
        turns.require_turn(game, user_id)
        return replace(game, boxes=self.begin(game.player).boxes) if game.box.flips else game

    def _rolled(self, box: Box) -> Box:
        total = self.rolls[len(box.flips)]
        return box.roll((total - total // 2, total // 2))


def mode_on(day: date) -> Mode:
    return MODES[_MODES_BY_WEEKDAY[day.weekday()]]


def make(secret: bytes, community_id: int, day: date) -> Puzzle:
    """Shuffle sets from the day's deck until one takes thought."""

    def chance(*about: object) -> int:
        return int.from_bytes(hmac.digest(secret, ":".join(map(str, ("puzzle", *about))).encode(), "sha256"))

    mode = mode_on(day)
    deck = sets_that_shut(mode)[(chance(community_id) + day.toordinal()) % _DECKS :: _DECKS]
    shuffles = (_drawn(deck, chance(community_id, day, attempt)) for attempt in count())
    return Puzzle(mode, next(rolls for rolls in shuffles if _takes_thought(mode.full, rolls)))


def ticket_for(daily_ticket: bytes) -> bytes:
    """The puzzle is an attempt apart from that day's box."""
    return hmac.digest(daily_ticket, b"puzzle", "sha256")


@cache
def sets_that_shut(mode: Mode) -> list[Rolls]:
    """Every set of rolls that can shut a full box."""
    flips = [flip for total in range(2, 2 * HIGHEST_FACE + 1) for flip in adding_up((total,))]

    @cache
    def shutting(standing: Tiles) -> set[Rolls]:
        if not standing:
            return {()}
        highest = max(standing)
        usable = (flip for flip in flips if highest in flip and flip <= standing)
        return {tuple(sorted((sum(flip), *rest))) for flip in usable for rest in shutting(standing - flip)}

    return sorted(shutting(mode.full))


def _drawn(deck: list[Rolls], chance: int) -> Rolls:
    chance, number = divmod(chance, len(deck))
    left, rolls = list(deck[number]), []
    while left:
        chance, number = divmod(chance, len(left))
        rolls.append(left.pop(number))
    return tuple(rolls)


def _highest_tile(flips: list[Tiles]) -> list[Tiles]:
    return [flip for flip in flips if max(flip) == max(map(max, flips))]


def _takes_thought(full: Tiles, rolls: Rolls) -> bool:
    """Whether it defeats the first button, the last button, the highest tile and tapping at random."""
    habits = (lambda flips: flips[:1], lambda flips: flips[-1:], _highest_tile)
    return not any(any(_ways(full, rolls, habit)) for habit in habits) and _luck(full, rolls) <= _MOST_LUCK


def _ways(
    standing: Tiles, rolls: Rolls, among: Callable[[list[Tiles]], list[Tiles]]
) -> Iterator[list[Tiles]]:
    """Each way to shut the box that keeps to the flips which `among` picks."""
    if not rolls:
        yield []
        return
    for flip in among(_flips(standing, rolls[0])):
        for rest in _ways(standing - flip, rolls[1:], among):
            yield [flip, *rest]


def _luck(standing: Tiles, rolls: Rolls) -> Fraction:
    """The chance of shutting the box by tapping at random."""
    if not rolls:
        return Fraction(1)
    flips = _flips(standing, rolls[0])
    return sum((_luck(standing - flip, rolls[1:]) / len(flips) for flip in flips), Fraction(0))


def _flips(standing: Tiles, total: int) -> list[Tiles]:
    return [flip for flip in adding_up((total,)) if flip <= standing]
