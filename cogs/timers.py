"""Ends turns, lobbies, practice games and days whose time has run out."""

import asyncio

from discord.ext import commands, tasks

from bot.game.table import Table
from cogs.support._failures import log_failure
from cogs.support.app import App, AppCog

STALL_SECONDS = 5
"""A longer gap between ticks, or in the connection, is time in which nobody could play."""

AT_ONCE = 50
"""Tables timed out per commit. Clicks are served between one batch and the next."""


class TimersCog(AppCog):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._connected_since: dict[int, float] = {}
        self._dropped_at: dict[int, float] = {}
        self._batch: asyncio.Future[list[None]] | None = None
        self._awake_since = self._last_tick = app.clock()
        self._failing: set[int] = set()

    async def cog_load(self) -> None:
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()
        if self._batch:
            await asyncio.wait([self._batch])

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self._dropped_at.pop(shard_id, None)
        self._connected_since[shard_id] = self.app.clock()

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._dropped_at.setdefault(shard_id, self.app.clock())

    @commands.Cog.listener()
    async def on_shard_resumed(self, shard_id: int) -> None:
        """Discord asks for a quick resume every few hours, and replays what was missed. That is no outage."""
        now = self.app.clock()
        if now - self._dropped_at.pop(shard_id, now) > STALL_SECONDS:
            self._connected_since[shard_id] = now

    @tasks.loop(seconds=1)
    async def _tick(self) -> None:
        tables, now = self.app.tables, self.app.clock()
        if now - self._last_tick > STALL_SECONDS:
            self._awake_since = now
        self._last_tick = now
        due = [table for table in tables.live() if table.deadline <= now]
        self._failing &= {table.id for table in due}
        for start in range(0, len(due), AT_ONCE):
            self._batch = asyncio.gather(*map(self._expire, due[start : start + AT_ONCE]))
            await asyncio.shield(self._batch)  # a save that is cancelled may reach the disk but not memory

    async def _expire(self, table: Table) -> None:
        shard_id = (table.guild_id >> 22) % (self.app.client.shard_count or 1)
        if (connected := self._connected_since.get(shard_id)) is None or shard_id in self._dropped_at:
            return
        try:
            expired = await self.app.tables.expire(table.id, max(connected, self._awake_since))
        except Exception as error:
            if table.id not in self._failing:  # it is tried again at every tick, but logged once
                self._failing.add(table.id)
                log_failure(error, "timing out", table.id)
        else:
            self.app.screens.redraw(expired)
