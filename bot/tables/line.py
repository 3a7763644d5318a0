"""The line to Discord: where play is cut off, and for how long it was."""

import time
from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple

from bot.game.calendar import DAY_SECONDS
from bot.game.table import Place
from bot.game.timing import Clock

STALL_SECONDS = 5
"""A longer gap between ticks, or in the connection, is time in which nobody could play."""
_STEP_SECONDS, _LEAP_SECONDS = 0.5, 2 * DAY_SECONDS


class Outage(NamedTuple):
    """A span, now over, in which nobody could play."""

    seconds: float
    """Negative if the system clock was set back."""
    affects: Callable[[Place], bool] = lambda _: True


class Line:
    def __init__(self, clock: Clock, shard_count: Callable[[], int] = lambda: 1) -> None:
        self.clock, self._shard_count = clock, shard_count
        self.outages: list[Outage] = []
        """Those whose time has yet to be given back. Until it is, no deadline passes."""
        self._off_since, self._leapt_at = 0.0, -inf
        self._clock_offset: float | None = None
        self._seen_shards: set[int] = set()
        self._shards_down: dict[int, float] = {}
        self._servers_down: dict[int, float] = {}

    def open(self, seconds_off: float) -> None:
        """Call it before any shard connects, with how long the bot had been stopped."""
        self._off_since = time.monotonic() - seconds_off
        self._leapt_at = time.monotonic() if abs(seconds_off) > _LEAP_SECONDS else -inf
        self._clock_offset = self.clock() - time.monotonic()

    def close(self) -> None:
        self._seen_shards.clear()

    @property
    def is_connected(self) -> bool:
        return len(self._seen_shards) == self._shard_count() and not self._shards_down

    def notice_steps(self) -> None:
        """Note an outage if the system clock has been set, or the machine has slept."""
        if self._clock_offset is None:
            return
        now = time.monotonic()
        if abs(step := self.clock() - now - self._clock_offset) > _STEP_SECONDS:
            self._clock_offset += step
            self._leapt_at = now if abs(step) > _LEAP_SECONDS else self._leapt_at
            self.outages.append(Outage(step))

    def doubts_the_clock(self) -> bool:
        """For an hour after it has leapt by days, as it may yet leap back."""
        self.notice_steps()
        return time.monotonic() - self._leapt_at < 3600

    def is_cut_off(self, place: Place) -> bool:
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
            self.outages.append(Outage(now - since, lambda place: self._shard_of(place) == shard))

    def server_down(self, guild_id: int) -> None:
        self._servers_down.setdefault(guild_id, time.monotonic())

    def server_up(self, guild_id: int) -> None:
        if (since := self._servers_down.pop(guild_id, None)) is not None:
            self.outages.append(Outage(time.monotonic() - since, lambda at: at.community_id == guild_id))

    def servers_now_down(self, shard: int, guild_ids: Iterable[int]) -> None:
        """A new session brings no event for a server that went out, came back or left meanwhile."""
        down = set(guild_ids)
        for guild_id in down | self._servers_down.keys():
            if self._shard_of(Place(guild_id, 0)) == shard:
                (self.server_down if guild_id in down else self.server_up)(guild_id)

    def _shard_of(self, place: Place) -> int:
        return (place.community_id >> 22) % self._shard_count() if place.is_server else 0
