"""Ends turns, lobbies, practice games and days whose time has run out."""

import asyncio

from discord.ext import commands, tasks

from bot.game.table import Table
from cogs.support.app import App, AppCog
from cogs.support.gate import log_failure

STALL_SECONDS = 5
"""A longer gap between ticks means that the bot was suspended, and nobody could play."""

AT_ONCE = 50
"""Tables timed out per commit. Clicks are served between one batch and the next."""


class TimersCog(AppCog):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._connected_since: dict[int, float] = {}
        self._awake_since = self._last_tick = app.clock()
        self._failing: set[int] = set()

    async def cog_load(self) -> None:
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()

    @commands.Cog.listener("on_shard_connect")
    @commands.Cog.listener("on_shard_resumed")
    async def _connected(self, shard_id: int) -> None:
        self._connected_since[shard_id] = self.app.clock()

    @commands.Cog.listener("on_shard_disconnect")
    async def _disconnected(self, shard_id: int) -> None:
        self._connected_since.pop(shard_id, None)

    @tasks.loop(seconds=1)
    async def _tick(self) -> None:
        tables, now = self.app.tables, self.app.clock()
        if now - self._last_tick > STALL_SECONDS:
            self._awake_since = now
        self._last_tick = now
        due = [table for table in tables.live() if tables.due_at(table) <= now]
        self._failing &= {table.id for table in due}
        for start in range(0, len(due), AT_ONCE):
            await asyncio.gather(*map(self._expire, due[start : start + AT_ONCE]))

    async def _expire(self, table: Table) -> None:
        shard_id = (table.guild_id >> 22) % (self.app.client.shard_count or 1)
        if (connected := self._connected_since.get(shard_id)) is None:
            return
        try:
            expired = await self.app.tables.expire(table.id, max(connected, self._awake_since))
        except Exception as error:
            if table.id not in self._failing:  # it is tried again at every tick, but logged once
                self._failing.add(table.id)
                log_failure(error, "timing out", table.id)
        else:
            self.app.screens.redraw(expired)
