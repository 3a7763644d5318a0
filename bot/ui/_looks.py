"""How the cards of each kind of game differ."""

from typing import NamedTuple

from bot.game.table import Kind
from bot.ui._words import translatable


class Look(NamedTuple):
    title: str
    clock: str | None = translatable("Turn ends {time}")
    closed: str = translatable("This table closed without a result")
    has_rounds: bool = True
    """Whether it speaks of rounds, or else of boxes."""
    has_again: bool = True
    has_hint: bool = False
    needs_pings: bool = False
    is_dated: bool = False
    """Whether its heading gives the day, or else the mode."""


_CLEARED = translatable("This game was cleared away")

LOOKS = {
    Kind.PUBLIC: Look(translatable("Shut the Box")),
    Kind.RELAXED: Look(translatable("Relaxed game"), needs_pings=True),
    Kind.PRACTICE: Look(translatable("Practice"), clock=None, closed=_CLEARED, has_hint=True),
    Kind.PARTY: Look(translatable("Party"), None, _CLEARED, has_rounds=False, has_again=False),
    Kind.DAILY: Look(
        translatable("Daily box"),
        translatable("The day ends {time}"),
        _CLEARED,
        has_rounds=False,
        has_again=False,
        is_dated=True,
    ),
}
