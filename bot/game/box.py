"""A box is one player's go at a fresh set of tiles, with every move kept."""

from dataclasses import dataclass, replace
from enum import StrEnum

from bot.game.errors import IllegalMove
from bot.game.rules import Mode, Roll, Tiles, one_copy


class Ending(StrEnum):
    """An ending says why a box is over."""

    SHUT = "shut"
    STUCK = "stuck"
    GAVE_UP = "gave_up"
    IDLE = "idle"
    """The player's time ran out."""
    LEFT = "left"
    SKIPPED = "skipped"
    """The player had timed out or left before this box was dealt."""


@dataclass(frozen=True, slots=True)
class Box:
    """A box holds its standing tiles and its moves so far. Each move returns a new box.

    >>> from bot.game.rules import CLASSIC
    >>> Box.fresh(CLASSIC).roll((6, 3)).flip(frozenset({1, 8})).score
    36
    """

    mode: Mode
    standing: Tiles
    rolls: tuple[Roll, ...] = ()
    flips: tuple[Tiles, ...] = ()
    ending: Ending | None = None
    targets: tuple[int, ...] = ()
    """Each score that the player was shown as the one to beat, so that a review can allow for it.
    """

    @classmethod
    def fresh(cls, mode: Mode) -> "Box":
        return cls(mode, mode.full)

    @property
    def score(self) -> int:
        """What the box scores as it stands."""
        return self.mode.score(self.standing)

    @property
    def is_over(self) -> bool:
        return self.ending is not None

    @property
    def open_roll(self) -> Roll | None:
        """The last roll, if no flip has answered it."""
        return self.rolls[-1] if len(self.rolls) > len(self.flips) else None

    @property
    def legal_flips(self) -> list[Tiles]:
        roll = self.open_roll
        return self.mode.legal_flips(self.standing, roll) if roll and not self.ending else []

    @property
    def legal_dice(self) -> tuple[int, ...]:
        if self.ending or self.open_roll:
            return ()
        return self.mode.legal_dice(self.standing)

    def roll(self, roll: Roll) -> "Box":
        """Take a throw of the dice. The box is stuck if no flip fits it."""
        if len(roll) not in self.legal_dice:
            raise IllegalMove
        ending = None if self.mode.legal_flips(self.standing, roll) else Ending.STUCK
        return Box(self.mode, self.standing, (*self.rolls, roll), self.flips, ending, self.targets)

    def flip(self, tiles: Tiles) -> "Box":
        """Answer the open roll. The box is shut if no tile is left."""
        if tiles not in self.legal_flips:
            raise IllegalMove
        standing = one_copy(self.standing - tiles)
        ending = None if standing else Ending.SHUT
        return Box(
            self.mode, standing, self.rolls, (*self.flips, one_copy(tiles)), ending, self.targets
        )

    def abandon(self, ending: Ending) -> "Box":
        """End the box as it stands."""
        if self.ending:
            raise IllegalMove
        return replace(self, ending=ending)
