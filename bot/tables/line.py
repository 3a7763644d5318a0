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
_HEARTBEAT_SECONDS = 45
"""On a live line, Discord says something at least this often."""
_STEP_SECONDS, _LEAP_SECONDS = 0.5, 2 * DAY_SECONDS


class Outage(NamedTuple):
    """A span, now over, in which nobody could play."""

    seconds: float
    """Negative if the system clock was set back."""
    affects: Callable[[Place], bool] = lambda _: True
    unsure: float = 0
    """How much of its beginning may not have been lost, as the bot had not yet looked."""


class Line:
    def __init__(self, clock: Clock, shard_count: Callable[[], int] = lambda: 1) -> None:
        self.clock, self._shard_count = clock, shard_count
        self.outages: list[Outage] = []
        """Those whose time has yet to be given back. Until it is, no deadline passes."""
        self._off_since, self._unsure, self._leapt_at = time.monotonic(), 0.0, -inf
        self._clock_offset: float | None = None
        self._shards_up: set[int] = set()
        self._heard_at: dict[int, float] = {}
        self._doubted_at: dict[int, float] = {}
        """By shard, since when it has been down, or has owed the answer to a question."""
        self._servers_down: dict[int, float] = {}

    def open(self, seconds_off: float, unsure: float = 0) -> None:
        """Call it before any shard connects, with how long the bot had been stopped."""
        self._off_since, self._unsure = time.monotonic() - seconds_off, unsure
        self._leapt_at = time.monotonic() if abs(seconds_off) > _LEAP_SECONDS else -inf
        self._clock_offset = self.clock() - time.monotonic()

    def close(self) -> None:
        self._shards_up.clear()

    @property
    def is_connected(self) -> bool:
        return len(self._shards_up) == self._shard_count()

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
        return self.shard_of(place) not in self._shards_up or place.community_id in self._servers_down

    def was_alive_after(self, place: Place, at: float) -> bool:
        """A line can die silently, so only something heard on it since then is proof."""
        return time.monotonic() - self._heard_at.get(self.shard_of(place), -inf) <= self.clock() - at

    def hear(self, shard: int, *, has_missed_events: bool = False) -> None:
        """Discord has said something. That ends any outage, which counts from when it was last heard."""
        now = time.monotonic()
        since, self._heard_at[shard] = self._heard_at.get(shard, self._off_since), now
        doubted_at = self._doubted_at.pop(shard, now)
        if has_missed_events or now - doubted_at > STALL_SECONDS:
            unsure = self._unsure if since == self._off_since else min(doubted_at - since, _HEARTBEAT_SECONDS)
            self.outages.append(Outage(now - since, lambda place: self.shard_of(place) == shard, unsure))

    def doubt(self, shard: int) -> None:
        self._doubted_at.setdefault(shard, time.monotonic())

    def shard_down(self, shard: int) -> None:
        """Discord asks for a quick resume every few hours, and replays what was missed. That is no outage."""
        self._shards_up.discard(shard)
        was_due_at = self._heard_at.get(shard, inf) + _HEARTBEAT_SECONDS
        self._doubted_at.setdefault(shard, min(time.monotonic(), was_due_at))

    def shard_up(self, shard: int, *, resumed: bool) -> None:
        self._shards_up.add(shard)
        self.hear(shard, has_missed_events=not resumed)

    def server_down(self, guild_id: int) -> None:
        self._servers_down.setdefault(guild_id, time.monotonic())

    def server_up(self, guild_id: int) -> None:
        if (since := self._servers_down.pop(guild_id, None)) is not None:
            self.outages.append(Outage(time.monotonic() - since, lambda at: at.community_id == guild_id))

    def servers_now_down(self, shard: int, guild_ids: Iterable[int]) -> None:
        """A new session brings no event for a server that went out, came back or left meanwhile."""
        down = set(guild_ids)
        for guild_id in down | self._servers_down.keys():
            if self.shard_for(guild_id) == shard:
                (self.server_down if guild_id in down else self.server_up)(guild_id)

    def shard_of(self, place: Place) -> int:
        return self.shard_for(place.community_id if place.is_server else None)

    def shard_for(self, guild_id: int | None) -> int:
        return ((guild_id or 0) >> 22) % self._shard_count()
