"""A puzzle shows all of its rolls in advance, and there is a way to flip every tile with them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.game.box import Box, Ending
from bot.game.game import Game, Phase, Rules, Seat
from bot.game.rules import Mode, Roll, Tiles

HINT_SECONDS = 30
"""Each hint adds this much to the time of a daily puzzle."""

Flips = tuple[Tiles, ...]


class Puzzle(NamedTuple):
    """A puzzle is a mode, its rolls in order, and the flip for each roll that shuts the box.

    `puzzle_making` makes only Thai puzzles. One that was stored in another mode plays just the
    same.
    """

    mode: Mode
    rolls: tuple[Roll, ...]
    solution: Flips

    @classmethod
    def solved_by(cls, box: Box) -> "Puzzle":
        return cls(box.mode, box.rolls, box.flips)

    @property
    def solved(self) -> Box:
        return Box(self.mode, frozenset(), self.rolls, self.solution, Ending.SHUT)

    def begin(self, seat: Seat) -> Game:
        return Game(Rules(self.mode), (seat,), Phase.PLAYING, (self.box_after(()),))

    def box_after(self, flips: Flips) -> Box:
        """Return the box after these flips, with the next roll thrown. It may be stuck."""
        box = Box.fresh(self.mode)
        for roll, flip in zip(self.rolls, flips, strict=False):
            box = box.roll(roll).flip(flip)
        return box if box.is_over else box.roll(self.rolls[len(flips)])

    def ways_on(self, flips: Flips) -> Iterator[Flips]:
        """Yield each solution that begins with these flips."""
        standing = self.mode.full.difference(*flips)
        if not standing:
            yield flips
        elif len(flips) < len(self.rolls):
            for flip in self.mode.legal_flips(standing, self.rolls[len(flips)]):
                yield from self.ways_on((*flips, flip))

    def right_so_far(self, flips: Flips) -> Flips:
        """Return the flips up to the first one that made the puzzle impossible."""
        while not any(self.ways_on(flips)):
            flips = flips[:-1]
        return flips

    def with_flips(self, game: Game, flips: Flips) -> Game:
        """Return the game after these flips. A stuck box stays in play, as it can be undone."""
        box = self.box_after(flips)
        phase = Phase.FINISHED if box.ending is Ending.SHUT else Phase.PLAYING
        return replace(game, boxes=(box,), phase=phase)
