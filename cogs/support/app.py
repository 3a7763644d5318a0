"""Hands every cog its collaborators, in one place."""

from discord import app_commands
from discord.ext import commands

from bot.game.chance import Chance
from bot.game.rules import MODES, Mode
from bot.settings import Settings
from bot.storage.store import Store
from bot.tables import Clock, Tables
from bot.ui.refusals import UnknownCommand
from cogs.support.background import Background
from cogs.support.drawing import Drawing
from cogs.support.gate import Gate
from cogs.support.limits import FloodLimit
from cogs.support.screens import Screens

MODE_CHOICES = [app_commands.Choice(name=name, value=name) for name in MODES]
IN_SERVERS = app_commands.AppCommandContext(guild=True)
INSTALLED_TO_SERVERS = app_commands.AppInstallationType(guild=True)


class App:
    def __init__(
        self, client: commands.AutoShardedBot, settings: Settings, store: Store, chance: Chance, clock: Clock
    ) -> None:
        self.client, self.store, self.chance, self.clock = client, store, chance, clock
        self.tables = Tables(store, chance, clock, settings.turn_seconds)
        self.gate = Gate(FloodLimit(settings.rate_limit, clock))
        self.background = Background(client)
        self.drawing = Drawing(store, clock)
        self.screens = Screens(client, self.tables, self.drawing, self.background, clock)

    def mode(self, guild_id: int, name: str | None) -> Mode:
        """The mode that a command named, or else the server's default."""
        if name is None:
            return self.store.servers[guild_id].mode
        if name not in MODES:
            raise UnknownCommand
        return MODES[name]


class AppCog(commands.Cog):
    def __init__(self, app: App) -> None:
        self.app = app
