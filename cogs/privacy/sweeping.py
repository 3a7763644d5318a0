"""Clears away what is no longer needed, and the data of servers that removed the bot."""

import logging
from contextlib import suppress

import discord
from discord.ext import commands

from bot.game.calendar import DAY_SECONDS
from bot.storage.erasure import Scope
from bot.storage.errors import NotSaved
from cogs.support.app import AppCog
from cogs.support.failures import delivering

log = logging.getLogger(__name__)

KEPT_AFTER_REMOVAL_SECONDS = 30 * DAY_SECONDS
KEPT_AS_A_GUEST_SECONDS = 365 * DAY_SECONDS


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
            self.every(3600, self._tidy, "tidying up (trying again every hour)")

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """An outage is a different event, and changes nothing here."""
        log.info("Server %d removed the bot, which is now in %d", guild.id, len(self.app.client.guilds))
        await self.app.store.servers.set_removed([guild.id], self.app.clock())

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
        disposable = [name for name, kind in self.app.tables.kinds.items() if not kind.is_kept]
        await self.app.store.erasures.sweep(self.app.clock(), disposable)
        await self._forget_removed_servers()
        await self._forget_unvisited_places()
        self.app.eraser.forget_ended()

    async def _forget_unvisited_places(self) -> None:
        """The bot cannot leave a place where it is a guest, so such a place is kept by its last game."""
        store = self.app.store
        for community_id in await store.servers.unvisited(self.app.clock() - KEPT_AS_A_GUEST_SECONDS):
            if self.app.client.get_guild(community_id):  # it has added the bot since
                await store.servers.set_removed([community_id], None)
            else:
                await self.app.eraser.erase(Scope(community_id))

    async def _forget_removed_servers(self) -> None:
        """Catch up on removals and returns that happened while the bot was off, then delete what is due."""
        client, store, now = self.app.client, self.app.store, self.app.clock()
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
        await store.servers.set_removed([g for g in gone if known[g] is None], now)
        for community_id in gone & overdue:
            await self.app.eraser.erase(Scope(community_id))
            log.info("Deleted the data of a server that removed the bot 30 days ago")
