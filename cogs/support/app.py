"""Hands every cog its collaborators, in one place."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial

from discord.ext import commands

from bot.game.chance import Chance
from bot.game.errors import UnknownCommand
from bot.game.rules import MODES, Mode
from bot.game.timing import Clock
from bot.settings import Settings
from bot.storage.store import Store
from bot.tables.parties import Parties
from bot.tables.tables import Tables
from bot.ui.about import About
from cogs.daily.post import DailyPosts
from cogs.game.double_taps import DoubleTaps
from cogs.game.drawing import TableCards
from cogs.game.messages import Screens
from cogs.game.pings import Pings
from cogs.party.scoreboard import Finales, Scoreboards
from cogs.privacy.erasing import ErasureQueue
from cogs.support.background import Background
from cogs.support.gate import Gate
from cogs.support.limits import FloodLimit
from cogs.support.outbox import Outbox
from cogs.support.questions import Answers
from cogs.support.repeating import repeat


class App:
    def __init__(
        self, client: commands.AutoShardedBot, settings: Settings, store: Store, chance: Chance, clock: Clock
    ) -> None:
        self.client, self.store, self.chance, self.clock = client, store, chance, clock
        self.settings = settings
        self.tables = Tables(store, chance, clock, settings.turn_seconds, settings.solo_seconds)
        self.parties = Parties(store, self.tables, clock)
        self.gate = Gate(FloodLimit(settings.rate_limit, lambda: time.monotonic()), store.names.see)
        self.background = Background(client)
        self.drawing = TableCards(store, clock, self.tables, self.parties)
        self.screens = Screens(self.tables, self.drawing, self.background)
        self.scoreboards = Scoreboards(
            store, self.parties, self.drawing, self.screens.editor, self.background
        )
        self.outbox = Outbox(store, self.background, clock)
        self.finales = Finales(store, self.parties, self.outbox, clock)
        self.pings = Pings(
            store, self.tables, self.outbox, self.screens, self.drawing, self.background, clock
        )
        self.daily_posts = DailyPosts(
            store, self.tables, self.outbox, self.screens.editor, self.background, clock
        )
        self.erasures = ErasureQueue(store, self.tables, self.parties, self.screens, self.background, clock)
        self.answers = Answers()
        self.is_connected: Callable[[], bool] = lambda: False
        """Whether every shard is. The timers cog, which follows the gateway, replaces it."""
        if settings.rate_limit:  # scripts turn both off together
            self.gate.filters.append(DoubleTaps(self.tables, self.screens).filter)
        self.gate.filters.append(self.scoreboards.filter)

    @property
    def about(self) -> About:
        """The links are those set in the developer portal when the bot started."""
        if (portal := self.client.application) is None:
            return About(backups=self.settings.backups)
        return About(portal.privacy_policy_url, portal.terms_of_service_url, self.settings.backups)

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
        self._loops: list[asyncio.Task[None]] = []

    def every(self, seconds: float, work: Callable[[], Awaitable[bool | None]], doing: str) -> None:
        """Do `work` now and after each pause, until it returns True or the cog is unloaded.

        The pause follows the monotonic clock. A failure is logged once, until the work next succeeds.
        """
        pause = partial(self.app.background.pause, seconds)
        self._loops.append(asyncio.create_task(repeat(work, pause, doing)))

    async def cog_unload(self) -> None:
        for loop in self._loops:
            loop.cancel()
