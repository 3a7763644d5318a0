"""The referee keeps the clock of every table and party, and sees that each player gets
their time.
"""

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
from bot.tables.connection import Connection, Outage

_T = TypeVar("_T")

AT_ONCE = 50
"""This many games are changed in one commit. Clicks are served between one batch and the next."""
LONGEST_WAIT_SECONDS = 3600
"""A deadline waits this much longer for a card that cannot be delivered."""


class Keeper(Protocol):
    """A keeper saves one sort of game for the referee. It is `Tables` or `Parties`."""

    async def expire(self, game_id: int, /) -> object:
        """Time the game out, if `Referee.has_passed` still says that its time is up."""

    async def give_back(self, game_id: int, outage: Outage, /) -> object:
        """Add the time that an outage took to the game's clock."""


class _Clock(NamedTuple):
    game: Table | Party
    keeper: Keeper
    due_at: float


class Referee:
    """The referee decides when a game's time is up, and gives back the time that outages took.

    Keepers tell it of each live game with `follow` and `release`. Once a second, the clocks' cog
    calls `give_back`, and then `expire` with the games that are `overdue`.

    A player's time runs only while they can move. So a deadline does not pass while the game's
    card, its message in Discord, is still on its way, nor until Discord has been heard from after
    it.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.clock = connection.clock
        self.can_save = True
        """Whether the latest save reached the disk."""
        self._clocks: dict[int, _Clock] = {}
        self._agenda = Agenda()
        self._last_failed_save = float("-inf")
        self._giving_back = asyncio.Lock()
        self._repaid: set[int] = set()
        """The games already repaid for the first outage, so that a retry does not repay
        them twice.
        """
        self._batches: set[asyncio.Future[list[None]]] = set()
        self._unseen: set[int] = set()
        """The games whose clock waits, as their position has yet to reach the screen."""
        self._cardless: set[int] = set()
        """Those of them whose message has been deleted, so that there is nothing to wait for."""
        self._delays: dict[int, float] = {}
        """By game, how long its position took to reach the screen. The player gets that back."""

    @property
    def has_games(self) -> bool:
        return bool(self._clocks)

    @property
    def unseen(self) -> frozenset[int]:
        """The ids of the games whose clock is waiting for their card."""
        return frozenset(self._unseen)

    def is_unseen(self, game_id: int) -> bool:
        return game_id in self._unseen

    def wait_for_card(self, game_id: int) -> None:
        """Hold a live game's clock until `card_arrived` is called."""
        if game_id in self._clocks:
            self._unseen.add(game_id)
            self._cardless.discard(game_id)

    def card_was_deleted(self, game_id: int) -> None:
        """Stop waiting for a game's card, or the game would hold its channel. It stays unseen."""
        if game_id in self._unseen:
            self._cardless.add(game_id)

    def card_arrived(self, game_id: int, delay: float = 0) -> None:
        """Let a game's clock run. Its deadline is put off by the time that the card took."""
        self._unseen.discard(game_id)
        self._delays[game_id] = max(delay, 0)

    def follow(self, game: Table | Party, keeper: Keeper, due_at: float) -> None:
        """Take note of a live game's newest saved state, and of when to look at it next."""
        self._clocks[game.id] = _Clock(game, keeper, due_at)
        self._agenda.note(game.id, due_at)

    def release(self, game_id: int) -> None:
        """Forget a game that has ended."""
        self._clocks.pop(game_id, None)
        self._agenda.drop(game_id)
        self._unseen.discard(game_id)
        self._cardless.discard(game_id)
        self._delays.pop(game_id, None)

    def has_passed(self, game: Table | Party) -> bool:
        """Whether a game has had its whole time on show, with the connection alive to the end."""
        connection = self.connection
        connection.notice_clock_steps()
        if connection.outages or connection.is_cut_off(game.place):
            return False
        end = self._end(game)
        return end <= self.clock() and connection.was_alive_after(game.place, end)

    def shards_to_ask(self, games: Iterable[Table | Party]) -> set[int]:
        """Return the shards on which a game would time out, if only Discord were heard from."""
        connection = self.connection
        return {
            connection.shard_of(game.place)
            for game in games
            if self._end(game) <= self.clock()
            and not connection.is_cut_off(game.place)
            and not connection.was_alive_after(game.place, self._end(game))
        }

    def _end(self, game: Table | Party) -> float:
        if game.message_id and game.id in self._unseen and game.id not in self._cardless:
            return game.deadline + LONGEST_WAIT_SECONDS
        return game.deadline + self._delays.get(game.id, 0)

    def reprieve(self, allowance: float) -> float | None:
        """Return a later deadline if a save has just failed, as it may have been this player's
        move.

        Otherwise return None. A failure that seems to lie in the future is ignored: the clock was
        set back.
        """
        until = self._last_failed_save + min(allowance, MOVE_SECONDS)
        return until if 0 < until - self.clock() <= MOVE_SECONDS else None

    async def saving(self, save: Awaitable[None]) -> None:
        """Await a save, and note whether it failed. Every save of a game passes through here."""
        try:
            await save
        except NotSaved:
            self._last_failed_save = self.clock()
            self.can_save = False
            raise
        self.can_save = True

    def overdue(self) -> list[Table | Party]:
        """Return the games whose time, as given to `follow`, has come.

        They are only candidates: `has_passed` decides. A game is returned again each time, until it
        is expired or extended.
        """
        now = self.clock()
        clocks = [self._clocks[each] for each in self._agenda.take_due(now)]
        for game, _, due_at in clocks:
            self._agenda.note(game.id, due_at)
        return [game for game, _, due_at in clocks if due_at <= now]

    async def expire(self, games: Iterable[Table | Party]) -> dict[int, Exception]:
        """Have each game's keeper time it out. Errors are returned by game id, and not raised."""
        failures = {}

        async def expire(clock: _Clock) -> None:
            try:
                await clock.keeper.expire(clock.game.id)
            except Exception as error:
                failures[clock.game.id] = error

        await self.in_batches(
            [self._clocks[game.id] for game in games if game.id in self._clocks], expire
        )
        return failures

    async def give_back(self) -> None:
        """Add the time of each outage to the clocks that it stopped."""

        async def repay(outage: Outage, clock: _Clock) -> None:
            if outage.affects(clock.game.place) and clock.game.id not in self._repaid:
                with suppress(NoSuchGame):  # its player has just deleted it
                    await clock.keeper.give_back(clock.game.id, outage)
                self._repaid.add(clock.game.id)

        self.connection.notice_clock_steps()
        async with self._giving_back:
            while outages := self.connection.outages:
                await self.in_batches(list(self._clocks.values()), partial(repay, outages[0]))
                self._repaid.clear()
                del outages[0]

    async def in_batches(
        self, games: Sequence[_T], change: Callable[[_T], Awaitable[None]]
    ) -> None:
        """Apply a change to many games, a batch at a time, so that clicks are served in between."""
        for start in range(0, len(games), AT_ONCE):
            self._batches.add(batch := asyncio.gather(*map(change, games[start : start + AT_ONCE])))
            batch.add_done_callback(self._batches.discard)
            # A cancelled save could reach the disk without reaching memory.
            await asyncio.shield(batch)

    async def finish_batches(self) -> None:
        """Wait for any batch that is still being saved. Call it before the bot stops."""
        if self._batches:
            await asyncio.wait(self._batches)
