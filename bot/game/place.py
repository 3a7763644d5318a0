"""Where a game is played."""

from enum import StrEnum
from typing import NamedTuple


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
