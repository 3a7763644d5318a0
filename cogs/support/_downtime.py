"""Works out how much time players have lost, and where, to trouble that was not theirs."""

import time
from collections.abc import Callable
from typing import NamedTuple

import discord

from bot.game.place import Place

STALL_SECONDS = 5
"""A longer gap between ticks, or in the connection, is time in which nobody could play."""


class Loss(NamedTuple):
    seconds: float
    """Negative if the system clock was set back."""
    affects: Callable[[Place], bool] = lambda _: True


class Downtime:
    def __init__(self, client: discord.Client, seconds_off: float) -> None:
        """`seconds_off` is how long the bot had been stopped."""
        self._client = client
        self._off_since = time.monotonic() - seconds_off
        self._seen_shards: set[int] = set()
        self._shards_down: dict[int, float] = {}
        self._servers_down: dict[int, float] = {}
        self.losses: list[Loss] = []
        """Outages that have ended, and have yet to be made up for."""

    @property
    def is_connected(self) -> bool:
        return len(self._seen_shards) == (self._client.shard_count or 1) and not self._shards_down

    def stops_clocks(self, place: Place) -> bool:
        shard = self._shard_of(place)
        is_down = shard not in self._seen_shards or shard in self._shards_down
        return is_down or place.community_id in self._servers_down or bool(self.losses)

    def shard_down(self, shard: int) -> None:
        self._shards_down.setdefault(shard, time.monotonic())

    def shard_up(self, shard: int, *, resumed: bool) -> None:
        """Discord asks for a quick resume every few hours, and replays what was missed. That is no outage."""
        now = time.monotonic()
        since = self._shards_down.pop(shard, now)
        if shard not in self._seen_shards:
            self._seen_shards.add(shard)
            since = self._off_since
        if not resumed or now - since > STALL_SECONDS:
            self.losses.append(Loss(now - since, lambda place: self._shard_of(place) == shard))

    def server_down(self, guild_id: int) -> None:
        self._servers_down.setdefault(guild_id, time.monotonic())

    def server_up(self, guild_id: int) -> None:
        if (since := self._servers_down.pop(guild_id, None)) is not None:
            self.losses.append(Loss(time.monotonic() - since, lambda place: place.community_id == guild_id))

    def _shard_of(self, place: Place) -> int:
        guild_id = place.community_id if place.is_server else 0
        return (guild_id >> 22) % (self._client.shard_count or 1)
