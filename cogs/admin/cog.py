"""This module is `/shutbox-admin`, which changes a server's settings, or clears or hides
results.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.game.errors import Refused
from bot.game.server import LONGEST_TURN, SHORTEST_TURN, ServerSettings
from bot.game.table import Venue
from bot.storage.erasure import Scope
from bot.ui import picker, refusals
from bot.ui.buttons import ConfirmReset, PostHere
from bot.ui.words import language_names, speaking
from cogs.admin import zones
from cogs.admin.cards import (
    exclusions_card,
    post_is_on_card,
    reset_card,
    reset_done_card,
    settings_card,
)
from cogs.admin.options import (
    Channel,
    TextChannel,
    can_mention_role,
    is_deleted,
    missing_permissions,
    post_changes,
    role_change,
    zone_named,
)
from cogs.daily.post import DailyPostCog
from cogs.daily.post_settings import forget_channel
from cogs.privacy.cog import erase
from cogs.support.app import IN_SERVERS, INSTALLED_TO_SERVERS, MODE_CHOICES, App, AppCog
from cogs.support.reply import Reply

MOST_CHOICES = 25

_AUTO = "auto"
_LANGUAGE_CHOICES = [
    app_commands.Choice(name=name, value=code)
    for code, name in {_AUTO: picker.AUTO_LANGUAGE, **language_names()}.items()
][:MOST_CHOICES]


class AdminCog(AppCog):
    """This cog answers `/shutbox-admin`, for people with the Manage Server permission."""

    admin = app_commands.Group(
        name="shutbox-admin",
        description=picker.ADMIN,
        default_permissions=discord.Permissions(manage_guild=True),
        allowed_contexts=IN_SERVERS,
        allowed_installs=INSTALLED_TO_SERVERS,
    )

    def __init__(self, app: App, daily_posts: DailyPostCog) -> None:
        super().__init__(app)
        self._daily_posts = daily_posts

    async def cog_load(self) -> None:
        self.app.gate.route(ConfirmReset, self._confirm_reset)
        self.app.gate.route(PostHere, self._post_here)

    @admin.command(description=picker.SETTINGS)
    @app_commands.describe(
        timezone=picker.TIMEZONE,
        turn_seconds=picker.TURN_SECONDS,
        default_mode=picker.DEFAULT_MODE,
        turn_pings=picker.TURN_PINGS,
        daily_channel=picker.DAILY_CHANNEL,
        daily_hour=picker.DAILY_HOUR,
        daily_post=picker.DAILY_POST,
        language=picker.LANGUAGE,
        daily_role=picker.DAILY_ROLE,
        clear_daily_role=picker.CLEAR_ROLE,
    )
    @app_commands.choices(default_mode=MODE_CHOICES, language=_LANGUAGE_CHOICES)
    async def settings(
        self,
        interaction: discord.Interaction,
        timezone: str | None = None,
        turn_seconds: app_commands.Range[int, 0, LONGEST_TURN] | None = None,
        default_mode: str | None = None,
        turn_pings: bool | None = None,
        daily_channel: app_commands.Transform[Channel, TextChannel] | None = None,
        daily_hour: app_commands.Range[int, 0, 23] | None = None,
        daily_post: bool | None = None,
        language: str | None = None,
        daily_role: discord.Role | None = None,
        clear_daily_role: bool = False,
    ) -> None:
        async with self.app.gate.answering(interaction) as reply:
            community_id = _admins_guild(reply)
            servers = self.app.store.servers
            zone = None if timezone is None else await zone_named(timezone)
            if turn_seconds and not SHORTEST_TURN <= turn_seconds <= LONGEST_TURN:
                raise Refused(
                    "The time for a move must be from {shortest} to {longest} seconds, or 0 for "
                    "the default. "
                    "Nothing has changed.",
                    shortest=str(SHORTEST_TURN),
                    longest=str(LONGEST_TURN),
                )
            if language not in (None, _AUTO, *language_names()):
                raise Refused(refusals.OUT_OF_DATE)
            old_channel = servers[community_id].daily_post.channel_id
            if old_channel and await is_deleted(reply, old_channel):  # as while the bot was off
                await forget_channel(self.app, community_id, old_channel)
            old_post = servers[community_id].daily_post
            post = await post_changes(reply, old_post, daily_channel, daily_hour, daily_post)
            post |= role_change(community_id, daily_role, clear_daily_role)

            def edit(old: ServerSettings) -> ServerSettings:
                changes: dict[str, Any] = {"daily_post": old.daily_post._replace(**post)}
                if zone:
                    changes["calendar"] = replace(old.calendar, zone=zone)
                if turn_seconds is not None:
                    changes["turn_seconds"] = turn_seconds or None
                if default_mode is not None:
                    changes["mode"] = self.app.mode(community_id, default_mode)
                if turn_pings is not None:
                    changes["turn_pings"] = turn_pings
                if language is not None:
                    changes["language"] = None if language == _AUTO else language
                return replace(old, **changes)

            if changed := bool(list(interaction.namespace)):
                await self._change(reply, edit)
            saved = servers[community_id]
            defaults = self.app.settings
            posts = await self._daily_posts.status(community_id)
            can_mention = await can_mention_role(reply, saved.daily_post, daily_role, daily_channel)
            missing = ""
            if saved.daily_post.goes_out and not (daily_channel or daily_post):
                with suppress(Refused):  # the settings are worth showing without it
                    missing = await missing_permissions(reply, saved.daily_post.channel_id or 0)
            # In the demo, the language follows the setting that may just have changed.
            with speaking(self.app.gate.locale_of(interaction)):
                card = settings_card(
                    saved,
                    saved.turn_seconds or defaults.turn_seconds,
                    self.app.clock(),
                    changed=changed,
                    posts=posts,
                    can_mention=can_mention,
                    missing_permissions=missing,
                    solo_seconds=saved.turn_seconds or defaults.solo_seconds,
                )
                await reply.send(card)

    @settings.autocomplete("timezone")
    async def _suggest_zones(
        self, _: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        found = await asyncio.to_thread(zones.suggest, typed, MOST_CHOICES)
        return [app_commands.Choice(name=zone.replace("_", " "), value=zone) for zone in found]

    @admin.command(description=picker.RESET)
    @app_commands.describe(player=picker.RESET_PLAYER)
    async def reset(
        self, interaction: discord.Interaction, player: discord.User | None = None
    ) -> None:
        async with self.app.gate.answering(interaction) as reply:
            community_id = _admins_guild(reply)
            if player and player.bot:
                raise Refused(refusals.BOTS_HAVE_NO_RECORD)
            amount = await self.app.store.erasures.measure(
                Scope(community_id, player.id if player else None)
            )
            confirm = ConfirmReset(reply.user_id, player.id if player else 0, before=interaction.id)
            await reply.send(reset_card(amount, player.display_name if player else None, confirm))

    @admin.command(description=picker.EXCLUDE)
    @app_commands.describe(player=picker.EXCLUDE_PLAYER, undo=picker.UNDO)
    async def exclude(
        self,
        interaction: discord.Interaction,
        player: discord.User | None = None,
        undo: bool = False,
    ) -> None:
        async with self.app.gate.answering(interaction) as reply:
            community_id = _admins_guild(reply)
            exclusions = self.app.store.exclusions
            if player and player.bot:
                raise Refused(refusals.BOTS_HAVE_NO_RECORD)
            was_excluded = player is not None and exclusions.has(community_id, player.id)
            if player:
                await self.app.store.servers.remember(reply.place, interaction.id, self.app.clock())
                if undo:
                    await exclusions.remove(community_id, player.id)
                else:
                    await exclusions.add(community_id, player.id, player.display_name)
                self._daily_posts.refresh(community_id)
                self.app.parties.refresh_results(community_id)
            changed = player.display_name if player else None
            await reply.send(
                exclusions_card(
                    await exclusions.names(community_id),
                    changed,
                    undone=undo,
                    was_excluded=was_excluded,
                )
            )

    async def _confirm_reset(self, reply: Reply, button: ConfirmReset) -> None:
        reset = Scope(_admins_guild(reply), button.player or None, reply.interaction.id)
        await erase(self.app, reply, reset, reset_done_card())

    async def _post_here(self, reply: Reply, _: PostHere) -> None:
        community_id = _admins_guild(reply)
        servers = self.app.store.servers
        with_no_channel = servers[community_id].daily_post._replace(channel_id=None)
        post = await post_changes(reply, with_no_channel, channel=None, hour=None, is_on=True)
        await self._change(
            reply, lambda old: replace(old, daily_post=old.daily_post._replace(**post))
        )
        status = await self._daily_posts.status(community_id)
        await reply.send(post_is_on_card(servers[community_id], status, self.app.clock()))

    async def _change(self, reply: Reply, edit: Callable[[ServerSettings], ServerSettings]) -> None:
        servers = self.app.store.servers
        await servers.remember(reply.place, reply.interaction.id, self.app.clock())
        await servers.change(reply.community_id, edit, self.app.clock())
        self._daily_posts.reschedule(reply.community_id)


def _admins_guild(reply: Reply) -> int:
    """Return the server's id, or refuse anyone but its admins.

    Discord's own check is not enough, as a server can open the command to anyone, and a button has
    none.
    """
    community_id = reply.community_id
    permissions = reply.interaction.permissions
    has_commands = reply.place.is_server and reply.interaction.is_guild_integration()
    if not (has_commands or reply.place.venue is Venue.SERVER):
        raise Refused(refusals.SERVERS_ONLY)
    if not (permissions.manage_guild or permissions.administrator):
        raise Refused("You need the **Manage Server** permission for that. Ask an admin.")
    return community_id
