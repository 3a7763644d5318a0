"""Clears away what is no longer needed, and the data of servers that removed the bot."""

import asyncio
import logging
from contextlib import suppress

import discord
from discord.ext import commands

from bot.game.calendar import DAY_SECONDS
from bot.storage.backups import drop_old_spares
from bot.storage.erasure import Scope
from bot.storage.errors import NotSaved
from cogs.support.app import AppCog
from cogs.support.failures import delivering

log = logging.getLogger(__name__)

KEPT_AFTER_REMOVAL_SECONDS = 30 * DAY_SECONDS
KEPT_AS_A_GUEST_SECONDS = 365 * DAY_SECONDS
_TIDY_SECONDS = 3600


class SweepingCog(AppCog):
    _is_tidying = False

    async def cog_load(self) -> None:
        self.every(5, self._catch_up, "finishing a deletion")
        self.every(10, self.app.store.names.save, "saving new names")

    async def cog_unload(self) -> None:
        with suppress(NotSaved):
            await self.app.store.names.save()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self._is_tidying:
            self._is_tidying = True
            self.every(_TIDY_SECONDS, self._tidy, "tidying up (trying again every hour)")

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """An outage is a different event, and changes nothing here."""
        log.info("Server %d removed the bot, which is now in %d", guild.id, len(self.app.client.guilds))
        await self.app.store.servers.set_removed(
            [guild.id], max(self.app.clock(), await self._last_reading())
        )

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        log.info("Server %d added the bot, which is now in %d", guild.id, len(self.app.client.guilds))
        await self.app.store.servers.set_removed([guild.id], None)

    async def _catch_up(self) -> None:
        """It also finds the deletions that `shutbox forget` records."""
        await self.app.eraser.run()
        if self.app.store.database.log_needs_emptying:
            await self.app.store.database.empty_log()

    async def _tidy(self) -> None:
        """It goes by two readings of the clock, about an hour apart, so that one wrong one erases nothing."""
        store, now = self.app.store, self.app.clock()
        if abs(now - (last := await self._last_reading())) < _TIDY_SECONDS * 0.9:
            return
        await store.notes.set("tidied_at", str(now))
        if last:
            earliest, latest = sorted((last, now))
            disposable = [name for name, kind in self.app.tables.kinds.items() if not kind.is_kept]
            await store.erasures.sweep(earliest, latest, disposable)
            await self._forget_removed_servers(earliest, latest)
            await self._forget_unvisited_places(earliest)
            self.app.eraser.forget_ended()
            await asyncio.to_thread(drop_old_spares, store.database.path, earliest, latest)

    async def _last_reading(self) -> float:
        return float(await self.app.store.notes.get("tidied_at") or 0)

    async def _forget_unvisited_places(self, now: float) -> None:
        """The bot cannot leave a place where it is a guest, so such a place is kept by its last game."""
        store = self.app.store
        for community_id in await store.servers.unvisited(now - KEPT_AS_A_GUEST_SECONDS):
            if self.app.client.get_guild(community_id):  # it has added the bot since
                await store.servers.set_removed([community_id], None)
            else:
                await self.app.eraser.erase(Scope(community_id))

    async def _forget_removed_servers(self, now: float, latest: float) -> None:
        """Catch up on removals and returns that happened while the bot was off, then delete what is due."""
        client, store = self.app.client, self.app.store
        known = await store.servers.known()
        gone = {community_id for community_id in known if client.get_guild(community_id) is None}
        overdue = {
            community_id
            for community_id, at in known.items()
            if at and now - at >= KEPT_AFTER_REMOVAL_SECONDS
        }
        if any(known[community_id] is None or community_id in overdue for community_id in gone):
            with delivering():  # the cache is empty for a moment during a reconnect, so ask as well
                gone -= {guild.id async for guild in client.fetch_guilds(limit=None, with_counts=False)}
        await store.servers.set_removed([g for g, at in known.items() if at and g not in gone], None)
        await store.servers.set_removed([g for g in gone if not 0 < (known[g] or 0) <= latest], latest)
        for community_id in gone & overdue:
            await self.app.eraser.erase(Scope(community_id))
            log.info("Deleted the data of a server that removed the bot 30 days ago")
