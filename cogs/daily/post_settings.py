"""This module clears the daily post's channel or role from the settings once it is deleted."""

from dataclasses import replace

import discord
from discord.ext import commands

from bot.game.server import ServerSettings
from cogs.support.app import App, AppCog


class PostSettingsCog(AppCog):
    """This cog listens for deleted channels and roles."""

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await forget_channel(self.app, channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await forget_channel(self.app, thread.guild_id, thread.thread_id)

    @commands.Cog.listener()
    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await _forget(self.app, role.guild.id, "role_id", role.id)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Look for a role that was deleted while the bot was off.

        A channel that is not in the cache may be an archived thread, so that proves nothing.
        """
        role_id = self.app.store.servers[guild.id].daily_post.role_id
        if role_id and not guild.get_role(role_id):
            await _forget(self.app, guild.id, "role_id", role_id)


async def forget_channel(app: App, guild_id: int, channel_id: int) -> None:
    """If the daily post goes to this deleted channel, leave it with none."""
    await _forget(app, guild_id, "channel_id", channel_id)


async def _forget(app: App, guild_id: int, field: str, deleted_id: int) -> None:
    def clear(old: ServerSettings) -> ServerSettings:
        if getattr(old.daily_post, field) != deleted_id:
            return old
        return replace(old, daily_post=old.daily_post._replace(**{field: None}))  # type: ignore[arg-type]

    settings = app.store.servers[guild_id]
    if clear(settings) is not settings:
        await app.store.servers.change(guild_id, clear, app.clock())
