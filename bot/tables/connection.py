"""This module tracks the connection to Discord, so that nobody loses a turn to an outage.

It makes no calls itself. `bot.process.clocks` tells it what the gateway does, and the `Referee`
asks it whether players could have moved.
"""

import time
from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple

from bot.game.calendar import DAY_SECONDS
from bot.game.table import Place
from bot.game.timing import Clock

STALL_SECONDS = 5
"""If the bot or its connection stalls for longer than this, that counts as an outage."""
_HEARTBEAT_SECONDS = 45
"""On a live connection, Discord says something at least this often."""
_STEP_SECONDS = 0.5
"""If the wall clock drifts this far from the monotonic one, it has been set."""
_LEAP_SECONDS = 2 * DAY_SECONDS
"""A step this large may be a mistake that someone is about to correct."""


class Outage(NamedTuple):
    """An outage is a span of time, now over, in which nobody could play."""

    seconds: float
    """Negative if the system clock was set back."""
    affects: Callable[[Place], bool] = lambda _: True
    unsure_seconds: float = 0
    """Play may have been possible for this much of it.

    A puzzle's ranked time does not get that back.
    """


class Connection:
    """This knows where play is cut off now, and lists each outage once it has ended.

    An outage is a stopped bot, a shard or a server that is down, or a step of the system clock.
    Each is added to `outages`, from which the `Referee` gives the time back to the games.
    """

    def __init__(self, clock: Clock, shard_count: Callable[[], int] = lambda: 1) -> None:
        self.clock = clock
        self._shard_count = shard_count
        self.outages: list[Outage] = []
        """The outages whose time has yet to be given back. Until it is, no deadline passes."""
        self._off_since = time.monotonic()
        self._unsure = 0.0
        self._leapt_at = -inf
        self._clock_offset: float | None = None
        """The wall clock less the monotonic one. It changes only when the wall clock is set."""
        self._shards_up: set[int] = set()
        self._heard_at: dict[int, float] = {}
        self._waiting_since: dict[int, float] = {}
        """By shard, since when it has been down, or has owed the answer to a question."""
        self._servers_down: dict[int, float] = {}

    def open(self, seconds_off: float, unsure: float = 0) -> None:
        """Start tracking, before any shard connects, given how long the bot had been stopped."""
        self._off_since = time.monotonic() - seconds_off
        self._unsure = unsure
        self._leapt_at = time.monotonic() if abs(seconds_off) > _LEAP_SECONDS else -inf
        self._clock_offset = self.clock() - time.monotonic()

    def close(self) -> None:
        self._shards_up.clear()

    @property
    def is_connected(self) -> bool:
        return len(self._shards_up) == self._shard_count()

    def notice_clock_steps(self) -> None:
        """Note an outage if the system clock has been set, or the machine has slept."""
        if self._clock_offset is None:
            return
        now = time.monotonic()
        if abs(step := self.clock() - now - self._clock_offset) > _STEP_SECONDS:
            self._clock_offset += step
            if abs(step) > _LEAP_SECONDS:
                self._leapt_at = now
            self.outages.append(Outage(step))

    def expect_step(self, seconds: float) -> None:
        """Count a coming step of the wall clock as time that passes normally, and not as an
        outage.
        """
        if self._clock_offset is not None:
            self._clock_offset += seconds

    def doubts_the_clock(self) -> bool:
        """Whether the clock has leapt by days within the last hour, and so may yet leap back."""
        self.notice_clock_steps()
        return time.monotonic() - self._leapt_at < 3600

    def is_cut_off(self, place: Place) -> bool:
        return (
            self.shard_of(place) not in self._shards_up or place.community_id in self._servers_down
        )

    def was_alive_after(self, place: Place, at: float) -> bool:
        """Whether Discord has been heard since this time, on the shard that serves the place.

        A connection can die silently, so nothing else proves that a click would have arrived.
        """
        silent_for = time.monotonic() - self._heard_at.get(self.shard_of(place), -inf)
        return silent_for <= self.clock() - at

    def hear(self, shard: int, *, has_missed_events: bool = False) -> None:
        """Note that Discord has said something on a shard.

        That ends any outage there, which is counted from when Discord was last heard.
        """
        now = time.monotonic()
        since = self._heard_at.get(shard, self._off_since)
        self._heard_at[shard] = now
        waiting_since = self._waiting_since.pop(shard, now)
        if has_missed_events or now - waiting_since > STALL_SECONDS:
            unsure = (
                self._unsure
                if since == self._off_since
                else min(waiting_since - since, _HEARTBEAT_SECONDS)
            )
            self.outages.append(
                Outage(now - since, lambda place: self.shard_of(place) == shard, unsure)
            )

    def await_answer(self, shard: int) -> None:
        """Note that the bot has sent a shard a request, to test it.

        If the answer is slow, that is an outage.
        """
        self._waiting_since.setdefault(shard, time.monotonic())

    def shard_down(self, shard: int) -> None:
        """Note that a shard has disconnected.

        Discord asks for a quick resume every few hours, and replays what was missed. So this
        becomes an outage only if it lasts.
        """
        self._shards_up.discard(shard)
        was_due_at = self._heard_at.get(shard, inf) + _HEARTBEAT_SECONDS
        self._waiting_since.setdefault(shard, min(time.monotonic(), was_due_at))

    def shard_up(self, shard: int, *, resumed: bool) -> None:
        self._shards_up.add(shard)
        self.hear(shard, has_missed_events=not resumed)

    def server_down(self, guild_id: int) -> None:
        self._servers_down.setdefault(guild_id, time.monotonic())

    def server_up(self, guild_id: int) -> None:
        if (since := self._servers_down.pop(guild_id, None)) is not None:
            self.outages.append(
                Outage(time.monotonic() - since, lambda place: place.community_id == guild_id)
            )

    def servers_now_down(self, shard: int, guild_ids: Iterable[int]) -> None:
        """Set which of a shard's servers are unavailable, when it starts a new session.

        Discord sends no event for a server that went down, came back or left between sessions.
        """
        down = set(guild_ids)
        for guild_id in down | self._servers_down.keys():
            if self.shard_for(guild_id) != shard:
                continue
            if guild_id in down:
                self.server_down(guild_id)
            else:
                self.server_up(guild_id)

    def shard_of(self, place: Place) -> int:
        return self.shard_for(place.community_id if place.is_server else None)

    def shard_for(self, guild_id: int | None) -> int:
        """Return the shard that serves a server, by Discord's formula. Chats are on shard 0."""
        return ((guild_id or 0) >> 22) % self._shard_count()
