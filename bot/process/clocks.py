"""This module ticks the games' clocks, and tells the referee when Discord cannot be reached."""

import asyncio
import time
from contextlib import suppress
from math import inf, isfinite

import discord
from discord.ext import commands

from bot.agenda import Agenda
from bot.game.game import Phase
from bot.game.table import Table
from bot.storage.errors import NotSaved
from bot.tables.connection import STALL_SECONDS, Outage
from cogs.game.messages import TableCog, TableMessages
from cogs.support.app import App
from cogs.support.failures import log_failure


class ClocksCog(TableCog):
    """This cog ends the turns, lobbies and parties whose time has run out."""

    def __init__(self, app: App, messages: TableMessages) -> None:
        super().__init__(app, messages)
        self._referee = app.tables.referee
        self._connection = app.tables.referee.connection
        self._failing: set[int] = set()
        self._latencies: dict[int, float] = {}
        self._probes: dict[int, asyncio.Task[None]] = {}
        self._unanswered: set[int] = set()
        self._slept_at = time.monotonic()
        self._cards_outdated = Agenda()
        self._extended: dict[int, int] = {}
        """The revision of each table whose card shows a deadline that has since been put back."""

    async def cog_load(self) -> None:
        tables = self.app.tables
        unseen = await self.app.uptime.load()
        last_up_at = self.app.uptime.up_at or inf
        for table in tables.in_play.all():
            # After a crash, a move made since the last mark may not have reached its card.
            is_recent = table.message_id and tables.kind_of(table).began_at(table) > last_up_at
            if table.game.phase is Phase.PLAYING and (is_recent or table.id in unseen):
                self._referee.wait_for_card(table.id)
                self.messages.redraw(table)
        tables.watchers.append(self._note_extension)
        self.every(1, self._tick, "running the clocks")

    async def cog_unload(self) -> None:
        await self._referee.finish_batches()
        await self.app.uptime.mark(is_last=True)
        self._connection.close()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self._connection.shard_up(shard_id, resumed=False)
        await self._give_back_at_once()

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._connection.shard_down(shard_id)

    @commands.Cog.listener()
    async def on_shard_resumed(self, shard_id: int) -> None:
        self._connection.shard_up(shard_id, resumed=True)
        await self._give_back_at_once()

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        self._connection.servers_now_down(
            shard_id, [g.id for g in self.app.client.guilds if g.unavailable]
        )

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._connection.server_down(guild.id)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_remove")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._connection.server_up(guild.id)
        await self._give_back_at_once()

    async def _tick(self) -> None:
        if (stalled := time.monotonic() - self._slept_at - 1) > STALL_SECONDS:
            self._connection.outages.append(Outage(stalled))
        # The latency changes with each answer to a heartbeat, so a change shows a live shard.
        for shard, latency in self.app.client.latencies:
            if isfinite(latency) and self._latencies.get(shard, latency) != latency:
                self._connection.hear(shard)
            self._latencies[shard] = latency
        try:
            await self._give_back()
            await self.app.uptime.mark()
            await self._probe(self._referee.shards_to_ask(due := self._referee.overdue()))
            failures = await self._referee.expire(due)
            # A game that fails is tried again at every tick, but logged only once.
            for game_id in failures.keys() - self._failing:
                log_failure(failures[game_id], "timing out", game_id)
            self._failing = set(failures)
            await self._correct_cards()
        finally:
            self._slept_at = time.monotonic()

    async def _probe(self, shards: set[int]) -> None:
        """Ask each shard a question, as only an answer proves that its connection is alive.

        The question needs a server. A shard that has none waits for its next heartbeat.
        """

        async def ask(guild: discord.Guild) -> None:
            # Only the first of several unanswered questions counts as an outage. Otherwise, if
            # Discord ignored them all, no turn would ever end.
            if guild.shard_id not in self._unanswered:
                self._connection.await_answer(guild.shard_id)
            self._unanswered.add(guild.shard_id)
            with suppress(OSError, RuntimeError, discord.DiscordException):
                await guild.query_members(
                    user_ids=[self.app.client.application_id or 0], cache=False
                )
                self._unanswered.discard(guild.shard_id)
                self._connection.hear(guild.shard_id)

        asked = []
        for shard in shards:
            guild = next(
                (g for g in self.app.client.guilds if g.shard_id == shard and not g.unavailable),
                None,
            )
            if guild and (shard not in self._probes or self._probes[shard].done()):
                asked.append(
                    self.app.background.start(
                        ask(guild), "asking whether the connection is alive", 0
                    )
                )
                self._probes[shard] = asked[-1]
        if asked:
            await asyncio.wait(asked, timeout=1)

    async def _give_back_at_once(self) -> None:
        with suppress(NotSaved):  # the next tick tries again, and logs it
            await self._give_back()
        await self.app.uptime.mark()

    async def _give_back(self) -> None:
        self._connection.notice_clock_steps()
        if self._connection.outages:
            await self._referee.give_back()
            self.app.uptime.mark_soon()

    def _note_extension(self, before: Table, table: Table) -> None:
        """Note a table whose deadline an outage has put back, as its card still shows the
        old one.
        """
        is_put_back = (
            table.revision == before.revision and table.deadline > before.deadline + STALL_SECONDS
        )
        if is_put_back and table.message_id and not self._referee.is_unseen(table.id):
            self._extended[table.id] = table.revision
            self._cards_outdated.note(table.id, before.deadline)

    async def _correct_cards(self) -> None:
        """Redraw such a card once the time on it has passed, unless other calls are queueing."""
        for game_id in self._cards_outdated.take_due(self.app.clock()):
            revision = self._extended.pop(game_id, None)
            table = self.app.tables.in_play.by_id.get(game_id)
            if table and table.revision == revision and not self.app.background.is_busy:
                self.messages.redraw(table)
                await asyncio.sleep(0)  # for the redraw to take its place in the queue
