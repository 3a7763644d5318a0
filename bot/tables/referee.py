"""Keeps every table's and party's clock: it finds whose time is up, and gives back what outages took."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from bot.agenda import Agenda
from bot.game.errors import NoSuchGame
from bot.game.party import Party
from bot.game.table import Table
from bot.game.timing import MOVE_SECONDS
from bot.storage.errors import NotSaved
from bot.tables.line import Line, Outage

_T = TypeVar("_T")

AT_ONCE = 50
"""Games changed per commit. Clicks are served between one batch and the next."""
LONGEST_WAIT_SECONDS = 3600
"""A card that cannot be reached, and that nobody clicks or brings back for this long, is abandoned."""


class Keeper(Protocol):
    """Whoever saves a sort of game: `Tables`, or `Parties`."""

    async def expire(self, game_id: int, /) -> object:
        """Take the game on, if `Referee.has_passed` says that its time is up."""

    async def give_back(self, game_id: int, outage: Outage, /) -> object:
        """Put the seconds in which nobody could play back on its clock."""


class _Clock(NamedTuple):
    game: Table | Party
    keeper: Keeper
    due_at: float


class Referee:
    def __init__(self, line: Line) -> None:
        self.line, self.clock = line, line.clock
        self.can_save = True
        """Whether the latest save reached the disk."""
        self.clocks: dict[int, _Clock] = {}
        self._agenda, self._last_failed_save = Agenda(), float("-inf")
        self._giving_back = asyncio.Lock()
        self._repaid: set[int] = set()
        """The games that have had the first outage back, in case a failed save interrupts the rest."""
        self._batches: set[asyncio.Future[list[None]]] = set()
        self.unseen: set[int] = set()
        """The games whose clock waits, as their position has yet to reach the screen."""
        self.owed: dict[int, float] = {}
        """By game, how long that took."""

    def follow(self, game: Table | Party, keeper: Keeper, due_at: float) -> None:
        """Call it with each saved state of a live game, and the time at which to look at it."""
        self.clocks[game.id] = _Clock(game, keeper, due_at)
        self._agenda.note(game.id, due_at)

    def release(self, game_id: int) -> None:
        self.clocks.pop(game_id, None)
        self._agenda.drop(game_id)
        self.unseen.discard(game_id)
        self.owed.pop(game_id, None)

    def has_passed(self, game: Table | Party) -> bool:
        """Whether a game has had its whole time on show, on a line that was alive to the end of it."""
        now, line = self.clock(), self.line
        line.notice_steps()
        is_running = not (line.outages or line.is_cut_off(game.place))
        return is_running and self._end(game) <= now and line.was_alive_after(game.place, self._end(game))

    def shards_to_ask(self, games: Iterable[Table | Party]) -> set[int]:
        """Those on which one of these games would time out, given proof that the line is alive."""
        due = [
            game for game in games if self._end(game) <= self.clock() and not self.line.is_cut_off(game.place)
        ]
        return {
            self.line.shard_of(g.place) for g in due if not self.line.was_alive_after(g.place, self._end(g))
        }

    def _end(self, game: Table | Party) -> float:
        is_waiting = game.message_id and game.id in self.unseen
        return game.deadline + (LONGEST_WAIT_SECONDS if is_waiting else self.owed.get(game.id, 0))

    def reprieve(self, allowance: float) -> float | None:
        """A new deadline in place of one that has passed, if a move may just have failed to save."""
        until = self._last_failed_save + min(allowance, MOVE_SECONDS)
        return until if 0 < until - self.clock() <= MOVE_SECONDS else None

    async def saving(self, save: Awaitable[None]) -> None:
        """Pass each save through it, so that a failure is known here."""
        try:
            await save
        except NotSaved:
            self._last_failed_save, self.can_save = self.clock(), False
            raise
        self.can_save = True

    def overdue(self) -> list[Table | Party]:
        """Each comes up again until it is dealt with."""
        now = self.clock()
        clocks = [self.clocks[each] for each in self._agenda.take_due(now)]
        for game, _, due_at in clocks:
            self._agenda.note(game.id, due_at)
        return [game for game, _, due_at in clocks if due_at <= now]

    async def expire(self, games: Iterable[Table | Party]) -> dict[int, Exception]:
        """Returns the failures by game, so that one holds up no other."""
        failures = {}

        async def expire(clock: _Clock) -> None:
            try:
                await clock.keeper.expire(clock.game.id)
            except Exception as error:
                failures[clock.game.id] = error

        await self.in_batches([self.clocks[game.id] for game in games if game.id in self.clocks], expire)
        return failures

    async def give_back(self) -> None:
        """Add the time of each outage to the clocks that it stopped."""

        async def repay(outage: Outage, clock: _Clock) -> None:
            if outage.affects(clock.game.place) and clock.game.id not in self._repaid:
                with suppress(NoSuchGame):  # its player has just deleted it
                    await clock.keeper.give_back(clock.game.id, outage)
                self._repaid.add(clock.game.id)

        self.line.notice_steps()
        async with self._giving_back:
            while outages := self.line.outages:
                await self.in_batches(list(self.clocks.values()), partial(repay, outages[0]))
                self._repaid.clear()
                del outages[0]

    async def in_batches(self, games: Sequence[_T], change: Callable[[_T], Awaitable[None]]) -> None:
        for start in range(0, len(games), AT_ONCE):
            self._batches.add(batch := asyncio.gather(*map(change, games[start : start + AT_ONCE])))
            batch.add_done_callback(self._batches.discard)
            await asyncio.shield(batch)  # a save that is cancelled may reach the disk but not memory

    async def finish_batches(self) -> None:
        if self._batches:
            await asyncio.wait(self._batches)
