"""How the cards of each kind of game differ."""

from typing import NamedTuple

from bot.game.table import Kind
from bot.ui._words import later


class Look(NamedTuple):
    title: str
    clock: str | None = later("Turn ends {time}")
    progress: str = later("round {number} of {total}")
    closed: str = later("This table closed without a result")
    has_again: bool = True
    has_hint: bool = False
    needs_pings: bool = False


_BOX_OF = later("box {number} of {total}")
_CLEARED = later("This game was cleared away")

LOOKS = {
    Kind.PUBLIC: Look(later("Shut the Box")),
    Kind.RELAXED: Look(later("Relaxed game"), needs_pings=True),
    Kind.PRACTICE: Look(later("Practice"), clock=None, closed=_CLEARED, has_hint=True),
    Kind.PARTY: Look(later("Party"), None, _BOX_OF, _CLEARED, has_again=False),
    Kind.DAILY: Look(later("Daily box"), later("The day ends {time}"), _BOX_OF, _CLEARED, has_again=False),
}
