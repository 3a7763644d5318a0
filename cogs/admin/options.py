"""These functions check the settings that name a time zone, a channel or a role."""

import asyncio
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.game.errors import Refused, translatable
from bot.game.server import DailyPost
from bot.game.table import Venue
from bot.ui import refusals
from bot.ui.names import plain
from bot.ui.words import current, say
from cogs.admin import zones
from cogs.support.failures import Undelivered, delivering
from cogs.support.permissions import missing_to_post
from cogs.support.reply import Reply

Channel = app_commands.AppCommandChannel | app_commands.AppCommandThread

_PERMISSIONS = {
    "view_channel": translatable("View Channel"),
    "send_messages": translatable("Send Messages"),
    "send_messages_in_threads": translatable("Send Messages in Threads"),
}


class TextChannel(app_commands.Transformer):
    """This option takes a text channel as Discord sends it, so it need not be in the cache."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        kind = discord.ChannelType
        return [kind.text, kind.news, kind.public_thread, kind.news_thread]

    async def transform(self, _: discord.Interaction, value: Channel, /) -> Channel:
        return value


async def zone_named(typed: str) -> str:
    match await asyncio.to_thread(zones.candidates, typed):
        case []:
            raise Refused(
                "“{typed}” is not a time zone. Type a large city near you, a country, or an "
                "offset such as "
                "`UTC+2`. Nothing has changed.",
                typed=plain(typed[:64]),
            )
        case [zone]:
            return zone
        case several:
            raise Refused(
                "“{typed}” could mean any of these: {zones}. Type one of them. "
                "Nothing has changed.",
                typed=plain(typed[:64]),
                zones=", ".join(f"`{zone}`" for zone in several),
            )


async def post_changes(
    reply: Reply, old: DailyPost, channel: Channel | None, hour: int | None, is_on: bool | None
) -> dict[str, Any]:
    """Return the fields of `DailyPost` that these options change, or refuse.

    Naming a channel turns the post on. Turning it on without naming one keeps the old channel, or
    takes this one if there is none.
    """
    if hour is not None and not 0 <= hour <= 23:
        raise Refused("The hour must be from 0 to 23. Nothing has changed.")
    changes: dict[str, Any] = {} if hour is None else {"hour": hour}
    if channel or is_on:
        channel_id = channel.id if channel else old.channel_id or reply.channel_id
        if missing := await missing_permissions(reply, channel_id, channel):
            raise Refused(
                "The bot cannot post in {channel}. It needs these permissions there: "
                "{permissions}. Nothing has changed.",
                channel=f"<#{channel_id}>",
                permissions=missing,
            )
        changes |= {"is_on": True, "channel_id": channel_id, "language": current()}
    if is_on is False:
        changes["is_on"] = False
    return changes


async def missing_permissions(reply: Reply, channel_id: int, named: Channel | None = None) -> str:
    """Name the permissions that the bot lacks to post in a channel. It is empty if it has all."""
    missing = missing_to_post(*await _bots_permissions(reply, channel_id, named))
    return ", ".join(f"**{say(_PERMISSIONS[each])}**" for each in missing)


async def is_deleted(reply: Reply, channel_id: int) -> bool:
    """Whether Discord says that a channel no longer exists."""
    client = reply.interaction.client
    if channel_id == reply.channel_id or client.get_channel(channel_id):
        return False
    try:
        with delivering():
            await client.fetch_channel(channel_id)
    except Undelivered as failure:
        return failure.is_channel_gone
    return False


def role_change(community_id: int, role: discord.Role | None, is_cleared: bool) -> dict[str, Any]:
    if role and is_cleared:
        raise Refused("Use either `daily_role` or `clear_daily_role`. Nothing has changed.")
    if role and role.id == community_id:
        raise Refused(
            "The daily post will not ping everyone. Pick a role that members choose to have. "
            "Nothing has changed."
        )
    if role:
        return {"role_id": role.id}
    return {"role_id": None} if is_cleared else {}


async def can_mention_role(
    reply: Reply, post: DailyPost, named: discord.Role | None, channel: Channel | None
) -> bool:
    if post.role_id is None:
        return True
    role = named or (reply.interaction.guild and reply.interaction.guild.get_role(post.role_id))
    if not role or role.mentionable:
        return bool(role)
    allowed, _ = await _bots_permissions(reply, post.channel_id or reply.channel_id, channel)
    return allowed.mention_everyone or allowed.administrator


async def _bots_permissions(
    reply: Reply, channel_id: int, named: Channel | None
) -> tuple[discord.Permissions, object]:
    """Return the bot's permissions in a channel, and the channel.

    Discord sends them for the channel of the command, and for one that is `named` in an option.
    """
    interaction = reply.interaction
    data = dict[str, Any](reply.interaction.data or {})
    sent = (
        data.get("resolved", {}).get("channels", {}).get(str(channel_id), {}).get("app_permissions")
    )
    if reply.place.venue is Venue.GUEST:
        return discord.Permissions.none(), named or interaction.channel
    if sent is not None:
        return discord.Permissions(int(sent)), named
    if channel_id == reply.channel_id:
        return interaction.app_permissions, interaction.channel
    client = interaction.client
    allowed = discord.Permissions.none()
    channel = None
    # A private or archived thread may not be in the cache.
    try:
        with delivering(), suppress(discord.ClientException):
            channel = client.get_channel(channel_id) or await client.fetch_channel(channel_id)
            if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
                allowed = channel.permissions_for(channel.guild.me)
    except Undelivered as failure:
        if not failure.is_lasting:
            raise Refused(refusals.UNDELIVERED) from failure
    return allowed, named or channel
