"""This module deletes what is no longer needed, such as the data of a server that removed
the bot.
"""

import asyncio
import logging
from contextlib import suppress

import discord
from discord.ext import commands

from bot.game.calendar import DAY_SECONDS
from bot.storage.erasure import Scope
from bot.storage.errors import NotSaved
from bot.storage.files.backups import drop_old_spares
from cogs.support.app import AppCog
from cogs.support.failures import delivering

log = logging.getLogger(__name__)

KEPT_AFTER_REMOVAL_SECONDS = 30 * DAY_SECONDS
KEPT_AS_A_GUEST_SECONDS = 365 * DAY_SECONDS
_TIDY_SECONDS = 3600


class SweepingCog(AppCog):
    """This cog sweeps every hour.

    It also finishes any deletion that was left, and saves new names.
    """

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
        """Start the server's 30 days. Discord sends a different event for an outage."""
        log.info(
            "Server %d removed the bot, which is now in %d", guild.id, len(self.app.client.guilds)
        )
        await self.app.store.servers.set_removed(
            [guild.id], max(self.app.clock(), await self._last_reading())
        )

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        log.info(
            "Server %d added the bot, which is now in %d", guild.id, len(self.app.client.guilds)
        )
        await self.app.store.servers.set_removed([guild.id], None)

    async def _catch_up(self) -> None:
        """Finish any deletion that failed, or that `shutbox forget` has asked for."""
        await self.app.eraser.catch_up()
        if self.app.store.database.log_needs_emptying:
            await self.app.store.database.empty_log()

    async def _tidy(self) -> None:
        """Sweep, going by this reading of the clock and the last, so one wrong reading erases
        nothing.
        """
        store = self.app.store
        now = self.app.clock()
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
        """Erase the places where the bot is a guest, a year after their last game.

        Nobody can remove the bot from such a place, so no other event would.
        """
        store = self.app.store
        for community_id in await store.servers.unvisited(now - KEPT_AS_A_GUEST_SECONDS):
            if self.app.client.get_guild(community_id):  # it has added the bot since
                await store.servers.set_removed([community_id], None)
            else:
                await self.app.eraser.erase(Scope(community_id))

    async def _forget_removed_servers(self, now: float, latest: float) -> None:
        """Catch up on removals and returns that happened while the bot was off, then delete what is
        due.
        """
        client = self.app.client
        store = self.app.store
        known = await store.servers.known()
        gone = {community_id for community_id in known if client.get_guild(community_id) is None}
        overdue = {
            community_id
            for community_id, at in known.items()
            if at and now - at >= KEPT_AFTER_REMOVAL_SECONDS
        }
        if any(known[community_id] is None or community_id in overdue for community_id in gone):
            with delivering():  # the cache is empty for a moment during a reconnect, so ask as well
                gone -= {
                    guild.id async for guild in client.fetch_guilds(limit=None, with_counts=False)
                }
        await store.servers.set_removed(
            [g for g, at in known.items() if at and g not in gone], None
        )
        await store.servers.set_removed(
            [g for g in gone if not 0 < (known[g] or 0) <= latest], latest
        )
        for community_id in gone & overdue:
            await self.app.eraser.erase(Scope(community_id))
            log.info("Deleted the data of a server that removed the bot 30 days ago")
