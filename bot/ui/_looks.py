"""How the cards of each kind of game differ."""

from typing import NamedTuple

from bot.game.table import Kind
from bot.ui._words import later


class Look(NamedTuple):
    title: str
    clock: str | None = later("Turn ends {time}")
    closed: str = later("This table closed without a result")
    has_rounds: bool = True
    """Whether it speaks of rounds, or else of boxes."""
    has_again: bool = True
    has_hint: bool = False
    needs_pings: bool = False


_CLEARED = later("This game was cleared away")

LOOKS = {
    Kind.PUBLIC: Look(later("Shut the Box")),
    Kind.RELAXED: Look(later("Relaxed game"), needs_pings=True),
    Kind.PRACTICE: Look(later("Practice"), clock=None, closed=_CLEARED, has_hint=True),
    Kind.PARTY: Look(later("Party"), None, _CLEARED, has_rounds=False, has_again=False),
    Kind.DAILY: Look(
        later("Daily box"), later("The day ends {time}"), _CLEARED, has_rounds=False, has_again=False
    ),
}
