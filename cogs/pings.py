"""Edits notify nobody, so a player in a group who has not rolled gets one ping, removed once they move."""

from contextlib import suppress

import discord

from bot.game.table import Table
from bot.tables._pings import note_ping
from bot.ui import notices
from cogs.support._failures import delivering
from cogs.support._language import in_public
from cogs.support.app import App, AppCog


class PingsCog(AppCog):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._pinging: set[tuple[int, int]] = set()

    async def cog_load(self) -> None:
        self.app.tables.watchers.append(self._remove_when_moved)
        self.every(1, self._tick, "looking for players to ping")

    async def _tick(self) -> None:
        for table in self.app.tables.in_play.take_pings(self.app.clock()):
            is_wanted = table.place.may_post and self.app.store.servers[table.guild_id].turn_pings
            if (
                is_wanted
                and table.message_id
                and (turn := (table.id, len(table.game.boxes))) not in self._pinging
            ):
                self._pinging.add(turn)
                task = self.app.background.start(self._ping(table), "pinging the player", table.id)
                task.add_done_callback(lambda _, turn=turn: self._pinging.discard(turn))  # type: ignore[misc]

    async def _ping(self, table: Table) -> None:
        tables, user_id = self.app.tables, table.game.player.user_id
        channel = await self.app.background.channel(table.channel_id)
        # Marked first: after a crash, no ping is better than two.
        if user_id is None or not await note_ping(tables, table, None):
            return
        only_them = discord.AllowedMentions(everyone=False, roles=False, users=[discord.Object(user_id)])
        with in_public(self.app.store, table.guild_id, table.language):
            words = notices.ping(table)
        with delivering(), suppress(discord.Forbidden, discord.NotFound):
            ping = await channel.send(words, allowed_mentions=only_them, suppress_embeds=True)
            is_kept = False
            try:
                is_kept = await note_ping(tables, table, ping.id)
            finally:
                if not is_kept:
                    await self._remove(table.channel_id, ping.id)

    def _remove_when_moved(self, before: Table, after: Table) -> None:
        if before.ping_id and before.ping_id != after.ping_id:
            self.app.background.start(
                self._remove(before.channel_id, before.ping_id), "removing a ping", before.id
            )

    async def _remove(self, channel_id: int, ping_id: int) -> None:
        channel = await self.app.background.channel(channel_id)
        with delivering(), suppress(discord.Forbidden, discord.NotFound):
            await channel.get_partial_message(ping_id).delete()
