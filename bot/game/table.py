"""A game together with where it is played and when its time runs out."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from bot.game.game import Game
from bot.game.highlights import Highlight


class Kind(StrEnum):
    PUBLIC = "public"
    PRACTICE = "practice"
    DAILY = "daily"


@dataclass(frozen=True, slots=True)
class Table:
    """Times are Unix seconds."""

    id: int
    kind: Kind
    guild_id: int
    channel_id: int
    game: Game
    day: date | None = None
    """Which day's daily box this is."""
    revision: int = 0
    """Counts changes to `game`. Buttons carry it, so that each position takes one move."""
    deadline: float = 0
    message_id: int | None = None
    ping_at: float | None = None
    ping_id: int | None = None
    highlight: Highlight | None = None
