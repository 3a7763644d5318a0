"""The puzzle: every roll is shown, and the box can be shut."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from bot.game import turns
from bot.game.box import Box, Ending
from bot.game.game import Game, Phase, Rules, Seat
from bot.game.rules import Mode, Roll, Tiles

Rolls = tuple[Roll, ...]
Habit = Callable[[list[Tiles], Rolls], list[Tiles]]
"""Given the legal flips and the rolls after this one, the flips that a player would pick among."""


def any_flip(flips: list[Tiles], _later: Rolls) -> list[Tiles]:
    return flips


class Puzzle(NamedTuple):
    """A puzzle is a mode and the rolls that shut its box."""

    mode: Mode
    rolls: Rolls

    def ways(self, habit: Habit = any_flip) -> Iterator[tuple[tuple[Tiles, ...], int]]:
        """Each way in which a habit shuts the box, and the odds against taking it: 1 in so many."""
        flips_for = self.mode.legal_flips
        rolls = self.rolls
        begun: list[tuple[Tiles, tuple[Tiles, ...], int]] = [(self.mode.full, (), 1)]
        while begun:
            standing, way, odds = begun.pop()
            if not standing:
                yield way, odds
            elif flips := flips_for(standing, rolls[len(way)]):
                picks = habit(flips, rolls[len(way) + 1 :])
                begun += [
                    (standing - flip, (*way, flip), odds * len(picks)) for flip in reversed(picks)
                ]

    def chance(self, habit: Habit = any_flip) -> Fraction:
        """That of shutting the box at one try."""
        return sum((Fraction(1, odds) for _, odds in self.ways(habit)), Fraction(0))

    @property
    def solved(self) -> Box:
        """On sums there may be other ways."""
        return Box(self.mode, frozenset(), self.rolls, next(self.ways())[0], Ending.SHUT)

    def begin(self, seat: Seat) -> Game:
        return Game(Rules(self.mode), (seat,), Phase.PLAYING, (self._rolled(Box.fresh(self.mode)),))

    def flip(self, game: Game, user_id: int, tiles: Tiles) -> Game:
        """Answer the next roll. A box that gets stuck stays in play, to be started over."""
        turns.require_turn(game, user_id)
        box = game.box.flip(tiles)
        return (
            turns.play(game, box) if box.ending is Ending.SHUT else game.with_box(self._rolled(box))
        )

    def start_over(self, game: Game, user_id: int) -> Game:
        turns.require_turn(game, user_id)
        return replace(game, boxes=self.begin(game.player).boxes) if game.box.flips else game

    def _rolled(self, box: Box) -> Box:
        return box.roll(self.rolls[len(box.flips)])
