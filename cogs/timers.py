"""Ends turns, lobbies, parties and days whose time has run out. Downtime stops the clocks."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord
from discord.ext import commands

from bot._agenda import Agenda
from bot.game.errors import NoSuchGame
from bot.game.table import Table
from bot.storage.errors import NotSaved
from cogs.support._downtime import STALL_SECONDS as STALL_SECONDS, Downtime, Loss
from cogs.support._failures import log_failure
from cogs.support.app import App, AppCog

AT_ONCE = 50
"""Tables changed per commit. Clicks are served between one batch and the next."""

_MARK_SECONDS = 10
"""How often the bot notes that it is up while games are on, so that after a crash it knows its downtime."""


class TimersCog(AppCog):
    _downtime: Downtime

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._batch: asyncio.Future[list[None]] | None = None
        self._making_up = asyncio.Lock()
        self._made_up: set[int] = set()
        """The games that have had the first loss back, in case a failed save interrupts the rest."""
        self._failing: set[int] = set()
        self._clock_offset = app.clock() - time.monotonic()
        self._slept_at = time.monotonic()
        self._marked_at = float("-inf")
        self._unwritable_since: float | None = None
        self._cards_outdated = Agenda()
        self._extended: dict[int, int] = {}
        """The revision of each table whose card shows a deadline that has since been put back."""

    async def cog_load(self) -> None:
        up_at = await self.app.store.notes.get("up_at")
        self._downtime = Downtime(self.app.client, self.app.clock() - float(up_at or 0))
        self.every(1, self._tick, "running the clocks")

    async def cog_unload(self) -> None:
        await super().cog_unload()
        if self._batch:
            await asyncio.wait([self._batch])
        self._marked_at = float("-inf")
        await self._mark()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self._downtime.shard_up(shard_id, resumed=False)
        await self._make_up_at_once()

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._downtime.shard_down(shard_id)

    @commands.Cog.listener()
    async def on_shard_resumed(self, shard_id: int) -> None:
        self._downtime.shard_up(shard_id, resumed=True)
        await self._make_up_at_once()

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        """A server that was already out when the bot connected sends no event."""
        for guild in self.app.client.guilds:
            if guild.unavailable:
                self._downtime.server_down(guild.id)

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._downtime.server_down(guild.id)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_remove")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._downtime.server_up(guild.id)
        await self._make_up_at_once()

    async def _tick(self) -> None:
        self._notice_jumps()
        try:
            await self._make_up()
            await self._mark()
            due = [
                table for table in self.app.tables.overdue() if not self._downtime.stops_clocks(table.place)
            ]
            self._failing &= {table.id for table in due}
            await self._in_batches(due, self._expire)
            for party in self.app.parties.overdue():
                if not self._downtime.stops_clocks(party.place):
                    await asyncio.shield(self.app.parties.advance(party.id))
            await self._correct_cards()
        finally:
            self._slept_at = time.monotonic()

    def _notice_jumps(self) -> None:
        """The system clock was set, the machine slept, or the process stalled."""
        now = time.monotonic()
        offset = self.app.clock() - now
        lost = offset - self._clock_offset + max(now - self._slept_at - 1, 0)
        self._clock_offset = offset
        if abs(lost) > STALL_SECONDS:
            self._downtime.losses.append(Loss(lost))

    async def _make_up_at_once(self) -> None:
        with suppress(NotSaved):  # the next tick tries again, and logs it
            await self._make_up()

    async def _make_up(self) -> None:
        async with self._making_up:
            while losses := self._downtime.losses:
                lost, affects = losses[0]
                tables = [t for t in self.app.tables.live() if affects(t.place) and t.id not in self._made_up]
                await self._in_batches(tables, partial(self._give_back, lost))
                for party in self.app.parties.live():
                    if affects(party.place) and party.id not in self._made_up:
                        await self.app.parties.give_back(party.id, lost)
                        self._made_up.add(party.id)
                self._marked_at = float("-inf")
                self._made_up.clear()
                del losses[0]

    async def _give_back(self, lost: float, table: Table) -> None:
        try:
            extended = await self.app.tables.give_back(table.id, lost)
        except NoSuchGame:  # its player has just deleted it
            return
        self._made_up.add(table.id)
        if extended.message_id and extended.deadline > table.deadline + STALL_SECONDS:
            self._extended[table.id] = extended.revision
            self._cards_outdated.note(table.id, table.deadline)

    async def _correct_cards(self) -> None:
        """Redraw a card once the deadline on it has passed, unless that would hold up what matters more."""
        for game_id in self._cards_outdated.take_due(self.app.clock()):
            revision, table = self._extended.pop(game_id), self.app.tables.find_live(game_id)
            if table and table.revision == revision and not self.app.background.is_busy:
                self.app.screens.redraw(table)
                await asyncio.sleep(0)  # for the redraw to take its place in the queue

    async def _mark(self) -> None:
        now, downtime = time.monotonic(), self._downtime
        is_up = downtime.is_connected and not downtime.losses
        has_games = self.app.tables.has_live() or self.app.parties.has_live()
        if not (is_up and has_games and now >= self._marked_at + _MARK_SECONDS):
            return
        self._marked_at, since = now, self._unwritable_since
        self._unwritable_since = since or now
        with suppress(NotSaved):  # whoever's move fails will log it
            await self.app.store.notes.set("up_at", str(self.app.clock()))
            self._unwritable_since = None
            if since:
                downtime.losses.append(Loss(now - since))

    async def _in_batches(self, tables: list[Table], change: Callable[[Table], Awaitable[None]]) -> None:
        for start in range(0, len(tables), AT_ONCE):
            self._batch = asyncio.gather(*map(change, tables[start : start + AT_ONCE]))
            await asyncio.shield(self._batch)  # a save that is cancelled may reach the disk but not memory

    async def _expire(self, table: Table) -> None:
        try:
            expired = await self.app.tables.expire(table.id)
        except Exception as error:
            if table.id not in self._failing:  # it is tried again at every tick, but logged once
                self._failing.add(table.id)
                log_failure(error, "timing out", table.id)
        else:
            self.app.screens.redraw(expired)
