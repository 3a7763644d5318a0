"""The one guard through which every table's and party's deadline passes. It knows about outages."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from bot.game.errors import NoSuchGame
from bot.game.place import Place
from bot.game.timing import MOVE_SECONDS, Clock
from bot.storage.errors import NotSaved

AT_ONCE = 50
"""Games changed per commit. Clicks are served between one batch and the next."""


class Timed(Protocol):
    """A table or a party."""

    @property
    def id(self) -> int: ...
    @property
    def place(self) -> Place: ...
    @property
    def deadline(self) -> float: ...


_G = TypeVar("_G", bound=Timed)
_GiveBack = Callable[[int, float], Awaitable[object]]


class Outage(NamedTuple):
    """A span, now over, in which nobody could play."""

    seconds: float
    """Negative if the system clock was set back."""
    affects: Callable[[Place], bool] = lambda _: True


class Deadlines:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.is_cut_off: Callable[[Place], bool] = lambda _: False
        """Whether a place cannot be reached just now. The layer that talks to Discord replaces it."""
        self.outages: list[Outage] = []
        """Those whose time has yet to be given back. Until it is, no deadline passes."""
        self.last_failed_save = float("-inf")
        self.can_save = True
        """Whether the latest save reached the disk."""
        self._guarded: list[tuple[Callable[[], Sequence[Timed]], _GiveBack]] = []
        self._giving_back = asyncio.Lock()
        self._repaid: set[int] = set()
        """The games that have had the first outage back, in case a failed save interrupts the rest."""
        self._batch: asyncio.Future[list[None]] | None = None

    def guard(self, live: Callable[[], Sequence[Timed]], give_back: _GiveBack) -> None:
        """Look after one sort of game, given how to list the live ones and to add seconds to one's clock."""
        self._guarded.append((live, give_back))

    def has_passed(self, game: Timed) -> bool:
        """Whether a game's time is up, with its clock running."""
        return game.deadline <= self._clock() and not (self.outages or self.is_cut_off(game.place))

    def reprieve(self, allowance: float) -> float | None:
        """A new deadline in place of one that has passed, if a move may just have failed to save."""
        until = self.last_failed_save + min(allowance, MOVE_SECONDS)
        return until if 0 < until - self._clock() <= MOVE_SECONDS else None

    async def saving(self, save: Awaitable[None]) -> None:
        """Pass each save through it, so that a failure is known here."""
        try:
            await save
        except NotSaved:
            self.last_failed_save, self.can_save = self._clock(), False
            raise
        self.can_save = True

    async def give_back(self) -> None:
        """Add the time of each outage to the clocks that it stopped."""

        async def repay(give_back: _GiveBack, seconds: float, game: Timed) -> None:
            with suppress(NoSuchGame):  # its player has just deleted it
                await give_back(game.id, seconds)
            self._repaid.add(game.id)

        async with self._giving_back:
            while self.outages:
                seconds, affects = self.outages[0]
                for live, give_back in self._guarded:
                    owed = [game for game in live() if affects(game.place) and game.id not in self._repaid]
                    await self.in_batches(owed, partial(repay, give_back, seconds))
                self._repaid.clear()
                del self.outages[0]

    async def in_batches(self, games: Sequence[_G], change: Callable[[_G], Awaitable[None]]) -> None:
        for start in range(0, len(games), AT_ONCE):
            self._batch = asyncio.gather(*map(change, games[start : start + AT_ONCE]))
            await asyncio.shield(self._batch)  # a save that is cancelled may reach the disk but not memory

    async def finish_batch(self) -> None:
        if self._batch:
            await asyncio.wait([self._batch])
