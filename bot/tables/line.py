"""Follows Discord's connection, and tells `Deadlines` where play is cut off, and for how long it was."""

import time
from collections.abc import Iterable

import discord

from bot.game.place import Place
from bot.tables.referee import Deadlines, Outage

STALL_SECONDS = 5
"""A longer gap between ticks, or in the connection, is time in which nobody could play."""


class Downtime:
    def __init__(self, client: discord.Client, deadlines: Deadlines, seconds_off: float) -> None:
        """`seconds_off` is how long the bot had been stopped."""
        self._client = client
        self._off_since = time.monotonic() - seconds_off
        self._seen_shards: set[int] = set()
        self._shards_down: dict[int, float] = {}
        self._servers_down: dict[int, float] = {}
        self._outages = deadlines.outages
        deadlines.is_cut_off = self._is_cut_off

    @property
    def is_connected(self) -> bool:
        return len(self._seen_shards) == (self._client.shard_count or 1) and not self._shards_down

    def _is_cut_off(self, place: Place) -> bool:
        shard = self._shard_of(place)
        is_down = shard not in self._seen_shards or shard in self._shards_down
        return is_down or place.community_id in self._servers_down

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
            self._outages.append(Outage(now - since, lambda place: self._shard_of(place) == shard))

    def server_down(self, guild_id: int) -> None:
        self._servers_down.setdefault(guild_id, time.monotonic())

    def server_up(self, guild_id: int) -> None:
        if (since := self._servers_down.pop(guild_id, None)) is not None:
            self._outages.append(
                Outage(time.monotonic() - since, lambda place: place.community_id == guild_id)
            )

    def servers_now_down(self, shard: int, guild_ids: Iterable[int]) -> None:
        """A new session brings no event for a server that went out, came back or left meanwhile."""
        down = {each for each in guild_ids if self._shard_of(Place(each, 0)) == shard}
        for guild_id in down:
            self.server_down(guild_id)
        for guild_id in self._servers_down.keys() - down:
            if self._shard_of(Place(guild_id, 0)) == shard:
                self.server_up(guild_id)

    def _shard_of(self, place: Place) -> int:
        guild_id = place.community_id if place.is_server else 0
        return (guild_id >> 22) % (self._client.shard_count or 1)
