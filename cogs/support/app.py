"""Hands every cog its collaborators, in one place."""

from discord.ext import commands

from bot.game.chance import Chance
from bot.game.errors import UnknownCommand
from bot.game.rules import MODES, Mode
from bot.game.timing import Clock
from bot.settings import Settings
from bot.storage.store import Store
from bot.tables import Tables
from cogs.support._options import (
    IN_SERVERS as IN_SERVERS,
    INSTALLED_TO_SERVERS as INSTALLED_TO_SERVERS,
    MODE_CHOICES as MODE_CHOICES,
)
from cogs.support.background import Background
from cogs.support.drawing import TableCards
from cogs.support.gate import Gate
from cogs.support.limits import FloodLimit
from cogs.support.screens import Screens


class App:
    def __init__(
        self, client: commands.AutoShardedBot, settings: Settings, store: Store, chance: Chance, clock: Clock
    ) -> None:
        self.client, self.store, self.chance, self.clock = client, store, chance, clock
        self.tables = Tables(store, chance, clock, settings.turn_seconds)
        self.gate = Gate(FloodLimit(settings.rate_limit, clock))
        self.background = Background(client)
        self.drawing = TableCards(store, clock)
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
