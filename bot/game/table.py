"""A table is a game, together with where it is played and when its time runs out."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

from bot.game.errors import Refused
from bot.game.game import Game
from bot.game.puzzle import HINT_SECONDS, Puzzle
from bot.game.results import Highlight


class Venue(StrEnum):
    """A venue is the sort of place in Discord where a game is played."""

    SERVER = "server"
    GUEST = "guest"
    """The bot is a guest: the server has not added it, and it is there as somebody's own app."""
    DM = "dm"
    """The bot's own DM with one person."""
    CHAT = "chat"
    """A DM or a group chat between people."""


class Place(NamedTuple):
    """A place is where a game is played: a channel, in a server or in a chat."""

    community_id: int
    """Whose leaderboard it counts on: the server, or else the chat. Storage calls it `guild_id`."""
    channel_id: int
    venue: Venue = Venue.SERVER

    @property
    def may_post(self) -> bool:
        """Whether the bot can write there unasked.

        Elsewhere it can only answer commands and clicks.
        """
        return self.venue in (Venue.SERVER, Venue.DM)

    @property
    def is_server(self) -> bool:
        return self.venue in (Venue.SERVER, Venue.GUEST)


class Kind(StrEnum):
    """A kind of game has its own slot, dice and clock, which a module in `bot.tables` defines."""

    PUBLIC = "public"
    PRACTICE = "practice"
    DAILY = "daily"
    RELAXED = "relaxed"
    PARTY = "party"
    """One entrant's own boxes."""
    PUZZLE = "puzzle"
    PRACTICE_PUZZLE = "practice_puzzle"

    @property
    def is_public(self) -> bool:
        """Whether the whole channel sees it, on one message. Otherwise only its player does."""
        return self in ("public", "relaxed")

    @property
    def is_slow(self) -> bool:
        """Whether it runs for days. Such a game relies on pings, and asks before anyone leaves."""
        return self == "relaxed"


PUZZLES = (Kind.PUZZLE, Kind.PRACTICE_PUZZLE)


class Table(NamedTuple):
    """A table is one game, with all that is stored about it. Its times are Unix seconds.

    Its id is that of the interaction that opened it. `_replace` gives a changed copy.
    """

    id: int
    kind: Kind
    community_id: int
    channel_id: int
    game: Game
    day: date | None = None
    """For a daily game, the day that it counts for."""
    revision: int = 0
    """Counts changes to `game`. Buttons carry it, so that each position takes one move."""
    deadline: float = 0
    """When the time to move runs out. Once the game is over, it is when the game ended."""
    message_id: int | None = None
    """The public message that shows the game, which is called its home."""
    ping_at: float | None = None
    """When a ping is due, if one has yet to be sent."""
    ping_id: int | None = None
    """The message that pinged the player whom the game is waiting for."""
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
    """The language of its public card, unless the server has chosen one."""
    is_challenge: bool = False
    puzzle: Puzzle | None = None
    """The puzzle that is being played, if the game is one. The rest of the fields are for that."""
    started_at: float | None = None
    tries: int = 1
    undos: int = 0
    hints: tuple[str, ...] = ()
    """For each hint, the right flips that had been made when it was given."""

    @classmethod
    def at(cls, place: Place, game_id: int, kind: Kind, game: Game, **details: Any) -> "Table":
        return cls(
            game_id, kind, place.community_id, place.channel_id, game, venue=place.venue, **details
        )

    def counts_for(self, user_id: int) -> bool:
        seat = self.game.seat_of(user_id)
        return seat is not None and not self.uncounted >> seat & 1

    @property
    def place(self) -> Place:
        return Place(self.community_id, self.channel_id, self.venue)

    @property
    def series(self) -> int:
        """The id that a game shares with its rematches."""
        return self.series_id or self.id

    @property
    def seconds_taken(self) -> int:
        """The time of a solved puzzle. In the daily one, that includes what its hints add."""
        seconds = max(int(self.deadline - (self.started_at or self.deadline)), 1)
        if self.kind is Kind.PUZZLE:
            seconds += HINT_SECONDS * len(self.hints)
        return seconds

    def is_as_at(self, revision: int) -> bool:
        """Whether a button of that revision still shows the position."""
        return (self.same_since or self.revision) <= revision <= self.revision


@dataclass
class SlotTaken(Refused):
    """Another live table has the slot that this one needs."""

    table: Table
