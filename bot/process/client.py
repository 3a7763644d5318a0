"""This module defines the Discord client, with its intents, its commands and its invite link."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.dice import HonestDice
from bot.game.errors import Refused
from bot.game.rules import Chance
from bot.game.timing import Clock
from bot.process.brake import Brake, BrakedConnector
from bot.process.features import build_app, build_cogs
from bot.process.publishing import PublishingCog
from bot.settings import Settings
from bot.storage.store import Store
from bot.ui import picker, refusals
from cogs.support.gate import Gate, own_locale
from cogs.support.routine import Sleep

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True
)
"""The bot sees a channel to redraw a card long after its last click, and posts to ping."""


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def user_install_link(application_id: int) -> str:
    link = discord.utils.oauth_url(application_id, scopes=["applications.commands"])
    return f"{link}&integration_type=1"


def wall_clock() -> float:
    """Return the time as discord.py has it, which a simulated Discord can set."""
    return discord.utils.utcnow().timestamp()


class Tree(app_commands.CommandTree["ShutBox"]):
    """This command tree passes every slash command through the gate."""

    async def interaction_check(self, interaction: discord.Interaction["ShutBox"], /) -> bool:
        is_typing = interaction.type is discord.InteractionType.autocomplete
        return is_typing or await self.client.app.gate.admit(interaction)

    async def on_error(
        self, interaction: discord.Interaction["ShutBox"], error: app_commands.AppCommandError, /
    ) -> None:
        """A command handles its own errors, so what arrives here never reached one."""
        if interaction.type is discord.InteractionType.application_command:
            async with self.client.app.gate.answering(interaction):
                raise (
                    error.original
                    if isinstance(error, app_commands.CommandInvokeError)
                    else Refused(refusals.OUT_OF_DATE)
                )


class ShutBox(commands.AutoShardedBot):
    """This is the bot. The caller opens the store before it, and closes the store after it."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        chance: Chance | None = None,
        clock: Clock = wall_clock,
        *,
        brake: Brake | None = None,
        sleep: Sleep = asyncio.sleep,
        locale_of: Callable[[discord.Interaction], str] = own_locale,
        on_answered: Callable[[float, bool], None] = lambda _seconds, _has_failed: None,
    ) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            proxy=settings.proxy,
            connector=BrakedConnector(brake) if brake else None,
        )
        self._brake = brake
        gate = Gate(settings.rate_limit, store.names, locale_of, on_answered)
        self.app = build_app(self, settings, store, chance or HonestDice(), clock, gate, sleep)

    async def setup_hook(self) -> None:
        # Discord refuses every command if one offers an install that the portal has switched off.
        for_users = bool(self.application and self.application.user_integration_config)
        shutbox = app_commands.Group(
            name="shutbox",
            description=picker.SHUTBOX,
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=for_users
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=for_users),
        )
        for cog in await build_cogs(self.app):
            await self.add_cog(cog)
        # A group cannot span cogs, so each declares plain commands, and they are gathered here.
        for command in self.tree.get_commands():
            if isinstance(command, app_commands.Command):
                self.tree.remove_command(command.name)
                shutbox.add_command(command)
        self.tree.add_command(shutbox)
        await self.add_cog(PublishingCog(self.app))
        if self.application_id:
            log.info(
                "Logged in as %s. Invite it with %s", self.user, invite_link(self.application_id)
            )

    async def connect(self, *, reconnect: bool = True) -> None:
        if self._brake:
            await self._brake.ration(await self.fetch_session_start_limits())
        await super().connect(reconnect=reconnect)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await super().before_identify_hook(shard_id, initial=initial)
        if self._brake:
            await self._brake.before_identifying(self.shard_count or 1)

    async def on_connect(self) -> None:
        if self._brake:
            self._brake.connected()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        connection = self.app.tables.referee.connection
        connection.hear(connection.shard_for(interaction.guild_id))
        if interaction.type is discord.InteractionType.component:
            await self.app.gate.click(interaction)

    async def wind_down(self, seconds: float) -> None:
        """Stop the timers, and give the answers and redraws under way this long to finish."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                draining = asyncio.create_task(self.app.gate.drain())
                await self.app.background.routine.stop()
                await asyncio.gather(draining, *(cog.cog_unload() for cog in self.cogs.values()))
                await self.app.background.finish()
        self.app.background.cancel()
