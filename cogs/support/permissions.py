"""These functions check whether the bot, or a user, may post in a channel."""

import discord

from bot.game.errors import Refused

_THREADS = (
    discord.ChannelType.public_thread,
    discord.ChannelType.private_thread,
    discord.ChannelType.news_thread,
)


def is_thread(channel: object) -> bool:
    return getattr(channel, "type", None) in _THREADS


def missing_to_post(allowed: discord.Permissions, channel: object) -> list[str]:
    """List the permissions that are needed to post there and are lacking, by discord.py's names."""
    needed = ("view_channel", "send_messages_in_threads" if is_thread(channel) else "send_messages")
    return [name for name in needed if not (allowed.administrator or getattr(allowed, name))]


def bot_may_post(interaction: discord.Interaction) -> bool:
    """Whether its permissions let the bot post unasked here. A DM has none to lack."""
    return not (
        interaction.guild_id and missing_to_post(interaction.app_permissions, interaction.channel)
    )


def require_user_may_post(interaction: discord.Interaction) -> None:
    """Refuse a user who may not post here. Call it before posting anything on their behalf.

    Discord lets people press buttons even where they may not send messages.
    """
    if interaction.guild_id and missing_to_post(interaction.permissions, interaction.channel):
        raise Refused(
            "You cannot post in this channel, so the bot will not post for you. "
            "Try it in a channel where you can post."
        )
