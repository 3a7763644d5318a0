"""`/shutbox-admin`: a server's settings, and clearing its results."""

import asyncio
from dataclasses import replace

import discord
from discord import app_commands

from bot import zones
from bot.game.errors import BadTurnTime, BotsHaveNoRecord, NotAdmin, ServersOnly, UnknownZone
from bot.game.place import Venue
from bot.game.server import LONGEST_TURN, SHORTEST_TURN, ServerSettings
from bot.storage._requests import Request
from bot.ui import _commands
from bot.ui.admin import reset_card, reset_done_card, settings_card
from bot.ui.buttons import Cancel, ConfirmReset
from bot.ui.notices import cancelled_card, too_late_card, under_way_card
from cogs.support._options import IN_SERVERS, INSTALLED_TO_SERVERS, MODE_CHOICES
from cogs.support.app import AppCog
from cogs.support.reply import Reply

MOST_CHOICES = 25


class AdminCog(AppCog):
    admin = app_commands.Group(
        name="shutbox-admin",
        description=_commands.ADMIN,
        default_permissions=discord.Permissions(manage_guild=True),
        allowed_contexts=IN_SERVERS,
        allowed_installs=INSTALLED_TO_SERVERS,
    )

    async def cog_load(self) -> None:
        self.app.gate.route(ConfirmReset, self._confirm_reset)
        self.app.gate.route(Cancel, self._cancel)

    @admin.command(description=_commands.SETTINGS)
    @app_commands.describe(
        timezone=_commands.TIMEZONE,
        turn_seconds=_commands.TURN_SECONDS,
        default_mode=_commands.DEFAULT_MODE,
        turn_pings=_commands.TURN_PINGS,
    )
    @app_commands.choices(default_mode=MODE_CHOICES)
    async def settings(
        self,
        interaction: discord.Interaction,
        timezone: str | None = None,
        turn_seconds: app_commands.Range[int, SHORTEST_TURN, LONGEST_TURN] | None = None,
        default_mode: str | None = None,
        turn_pings: bool | None = None,
    ) -> None:
        async with self.app.gate.answering(interaction) as reply:
            guild_id, servers = _admins_guild(reply), self.app.store.servers
            zone = None if timezone is None else await asyncio.to_thread(zones.find, timezone)
            if timezone is not None and zone is None:
                raise UnknownZone(timezone)
            if turn_seconds is not None and not SHORTEST_TURN <= turn_seconds <= LONGEST_TURN:
                raise BadTurnTime

            def edit(old: ServerSettings) -> ServerSettings:
                return ServerSettings(
                    replace(old.calendar, zone=zone or old.calendar.zone),
                    turn_seconds or old.turn_seconds,
                    self.app.mode(guild_id, default_mode),
                    old.turn_pings if turn_pings is None else turn_pings,
                )

            changed = any(option is not None for option in (timezone, turn_seconds, default_mode, turn_pings))
            if changed:
                await servers.change(guild_id, edit, self.app.clock())
            seconds = self.app.tables.turn_seconds(guild_id)
            await reply.send(settings_card(servers[guild_id], seconds, self.app.clock(), changed=changed))

    @settings.autocomplete("timezone")
    async def _suggest_zones(self, _: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        found = await asyncio.to_thread(zones.suggest, typed, MOST_CHOICES)
        return [app_commands.Choice(name=zone.replace("_", " "), value=zone) for zone in found]

    @admin.command(description=_commands.RESET)
    @app_commands.describe(player=_commands.RESET_PLAYER)
    async def reset(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        async with self.app.gate.answering(interaction) as reply:
            guild_id = _admins_guild(reply)
            if player and player.bot:
                raise BotsHaveNoRecord
            amount = await self.app.store.erasure.measure(guild_id, player.id if player else None)
            confirm = ConfirmReset(reply.user_id, player.id if player else 0, before=interaction.id)
            await reply.send(reset_card(amount, player.display_name if player else None, confirm))

    async def _confirm_reset(self, reply: Reply, button: ConfirmReset) -> None:
        request = Request(reply.card_id, _admins_guild(reply), button.player or None, reply.interaction.id)
        await reply.edit(reset_done_card() if await self.app.erasures.confirm(request) else under_way_card())

    async def _cancel(self, reply: Reply, _: Cancel) -> None:
        is_too_late = await self.app.erasures.was_confirmed(reply.card_id)
        await reply.edit(too_late_card() if is_too_late else cancelled_card())


def _admins_guild(reply: Reply) -> int:
    """A server can open the command to anyone, so the permission is checked here as well."""
    guild_id, permissions = reply.guild_id, reply.interaction.permissions
    if reply.place.venue is not Venue.SERVER:
        raise ServersOnly
    if not (permissions.manage_guild or permissions.administrator):
        raise NotAdmin
    return guild_id
