"""A game together with where it is played and when its time runs out."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Any

from bot.game.game import Game
from bot.game.highlights import Highlight
from bot.game.place import Place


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
    """The community of `place`."""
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
    uncounted: int = 0
    """One bit for each seat whose results count nowhere, because a reset came in mid-game."""

    @classmethod
    def at(cls, place: Place, game_id: int, kind: Kind, game: Game, **details: Any) -> "Table":
        return cls(game_id, kind, place.community_id, place.channel_id, game, **details)

    def counts_for(self, user_id: int) -> bool:
        seat = self.game.seat_of(user_id)
        return seat is not None and not self.uncounted >> seat & 1

    @property
    def place(self) -> Place:
        return Place(self.guild_id, self.channel_id)
