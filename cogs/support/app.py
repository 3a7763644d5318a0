"""`App` holds the shared parts of the bot, and is handed to every feature."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from discord import app_commands
from discord.ext import commands

from bot.game.errors import Refused
from bot.game.rules import MODES, Chance, Mode
from bot.game.timing import Clock
from bot.settings import Settings
from bot.storage.store import Store
from bot.tables.erasure import Eraser
from bot.tables.parties import Parties
from bot.tables.tables import Tables
from bot.tables.uptime import Uptime
from bot.ui import modes, refusals
from bot.ui.emoji import Art
from bot.ui.notices import About
from bot.ui.words import ENGLISH, current, speaking
from cogs.support.background import Background
from cogs.support.editor import Editor
from cogs.support.gate import Gate
from cogs.support.outbox import Outbox
from cogs.support.reply import Reply, declared_language


@dataclass(frozen=True)
class App:
    """The app is everything that a feature may use. `bot.process.features` builds it once."""

    client: commands.AutoShardedBot
    settings: Settings
    store: Store
    chance: Chance
    clock: Clock
    tables: Tables
    parties: Parties
    eraser: Eraser
    uptime: Uptime
    gate: Gate
    background: Background
    editor: Editor
    outbox: Outbox
    art: Art

    @property
    def about(self) -> About:
        """The links to the privacy policy and terms, as the developer portal had them at
        the start.
        """
        if (portal := self.client.application) is None:
            return About(backups=self.settings.backups)
        return About(portal.privacy_policy_url, portal.terms_of_service_url, self.settings.backups)

    def mode(self, community_id: int, name: str | None) -> Mode:
        """Return the mode that a command named, or else the server's default."""
        if name is None:
            return self.store.servers[community_id].mode
        if name not in MODES:
            raise Refused(refusals.OUT_OF_DATE)
        return MODES[name]

    def in_public(self, community_id: int, otherwise: str | None) -> AbstractContextManager[None]:
        """Within this `with` block, `say` speaks the language for a public message.

        That is the one that the server's admins chose for the bot, or else the one that the server
        has declared to Discord. `otherwise` is the language of whoever opened the message.
        """
        language = self.store.servers[community_id].language
        if not language and (guild := self.client.get_guild(community_id)):
            language = declared_language(guild, guild.preferred_locale)
        language = language or otherwise or ENGLISH
        return nullcontext() if language == current() else speaking(language)

    def in_answer(self, reply: Reply, public: bool) -> AbstractContextManager[None]:
        """Like `in_public`, for a public answer. A private one stays in the asker's language."""
        return (
            self.in_public(reply.community_id, reply.public_language) if public else nullcontext()
        )


class AppCog(commands.Cog):
    """Every feature is a subclass of this cog.

    In `cog_load`, it routes its buttons with `self.app.gate.route`, and starts any repeated work
    with `self.every`.
    """

    def __init__(self, app: App) -> None:
        self.app = app
        self.every = app.background.routine.every


MODE_CHOICES = [app_commands.Choice(name=modes.SUMMARIES[name], value=name) for name in MODES]
IN_SERVERS = app_commands.AppCommandContext(guild=True)
INSTALLED_TO_SERVERS = app_commands.AppInstallationType(guild=True)
