"""A game together with where it is played and when its time runs out."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

from bot.game.errors import Refused
from bot.game.game import Game
from bot.game.results import Highlight


class Venue(StrEnum):
    SERVER = "server"
    GUEST = "guest"
    """A server that has not added the bot. It is there as somebody's own app."""
    DM = "dm"
    """The bot's own DM with one person."""
    CHAT = "chat"
    """A DM or a group chat between people."""


class Place(NamedTuple):
    community_id: int
    """Whose leaderboard it counts on: the server, or else the chat. Storage calls it `guild_id`."""
    channel_id: int
    venue: Venue = Venue.SERVER

    @property
    def may_post(self) -> bool:
        """Whether the bot can write there unasked. Elsewhere it can only answer commands and clicks."""
        return self.venue in (Venue.SERVER, Venue.DM)

    @property
    def is_server(self) -> bool:
        return self.venue in (Venue.SERVER, Venue.GUEST)


class Kind(StrEnum):
    PUBLIC = "public"
    PRACTICE = "practice"
    DAILY = "daily"
    RELAXED = "relaxed"
    PARTY = "party"
    """One entrant's own boxes."""
    PUZZLE = "puzzle"
    PRACTICE_PUZZLE = "practice_puzzle"


PUZZLES = (Kind.PUZZLE, Kind.PRACTICE_PUZZLE)


@dataclass(frozen=True)
class Table:
    """Times are Unix seconds."""

    id: int
    kind: Kind
    community_id: int
    """The community of `place`."""
    channel_id: int
    game: Game
    day: date | None = None
    """Which day's daily box or puzzle this is."""
    revision: int = 0
    """Counts changes to `game`. Buttons carry it, so that each position takes one move."""
    deadline: float = 0
    message_id: int | None = None
    ping_at: float | None = None
    ping_id: int | None = None
    highlight: Highlight | None = None
    uncounted: int = 0
    """One bit for each seat whose results count nowhere, because a reset came in mid-game."""
    venue: Venue = Venue.SERVER
    same_since: int | None = None
    """The revision at which the box in play last changed, if somebody has come or gone since."""
    series_id: int | None = None
    """For a rematch, the id of the first game."""
    usual: Fraction | None = None
    """For a finished solo game, the player's average before it."""
    party_id: int | None = None
    language: str | None = None
    """That of whoever opened it."""
    is_challenge: bool = False
    started_at: float | None = None
    """For a game against the clock, when that began."""
    tries: int = 1

    @classmethod
    def at(cls, place: Place, game_id: int, kind: Kind, game: Game, **details: Any) -> "Table":
        return cls(game_id, kind, place.community_id, place.channel_id, game, venue=place.venue, **details)

    def changed(self, **changes: Any) -> "Table":
        """As `dataclasses.replace`, but much faster. Every move does this twice."""
        copy = object.__new__(Table)
        vars(copy).update(vars(self), **changes)
        return copy

    def counts_for(self, user_id: int) -> bool:
        seat = self.game.seat_of(user_id)
        return seat is not None and not self.uncounted >> seat & 1

    @property
    def place(self) -> Place:
        return Place(self.community_id, self.channel_id, self.venue)

    @property
    def series(self) -> int:
        """What a game and its rematches have in common."""
        return self.series_id or self.id

    @property
    def seconds_taken(self) -> int:
        """For a finished game against the clock. A game's deadline becomes the time at which it ended."""
        return max(int(self.deadline - (self.started_at or self.deadline)), 1)

    def is_as_at(self, revision: int) -> bool:
        """Whether a button of that revision still shows the position."""
        return (self.same_since or self.revision) <= revision <= self.revision


@dataclass
class PlaceTaken(Refused):
    """Another live table has the slot that this one needs."""

    table: Table
