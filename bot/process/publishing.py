"""This module registers the slash commands with Discord, and uploads the tile art."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Sequence

import discord
from discord import app_commands

from bot.ui import catalogues, modes, picker, words
from bot.ui.emoji import pictures
from bot.ui.words import catalogue_files
from cogs.leaderboard import board_card
from cogs.support.app import AppCog
from cogs.support.failures import delivering

log = logging.getLogger(__name__)


class PublishingCog(AppCog):
    """This cog publishes both in the background, and retries. Load it after every other cog."""

    async def cog_load(self) -> None:
        self.every(
            60, self._sync_commands, "registering the slash commands (trying again every minute)"
        )
        self.every(
            3600,
            self._upload_art,
            "uploading the tile art (plain tiles for now; trying every hour)",
        )

    async def _sync_commands(self) -> bool:
        """Sync only if our commands or Discord's copy have changed since the last time."""
        tree = self.app.client.tree
        notes = self.app.store.notes
        with delivering():
            if self._fingerprint(await tree.fetch_commands()) != await notes.get("commands"):
                await notes.set("commands", self._fingerprint(await self._sync()))
                log.info("Slash commands are registered")
        return True

    async def _sync(self) -> list[app_commands.AppCommand]:
        tree = self.app.client.tree
        await tree.set_translator(Translator())
        try:
            return await tree.sync()
        finally:
            await tree.set_translator(None)

    async def _upload_art(self) -> bool:
        client = self.app.client
        with delivering():
            uploaded = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
            for name, image in pictures().items():
                if name not in uploaded:
                    uploaded[name] = await client.create_application_emoji(name=name, image=image)
        self.app.art.use({name: str(emoji) for name, emoji in uploaded.items()})
        return True

    def _fingerprint(self, theirs: Sequence[app_commands.AppCommand]) -> str:
        """`to_dict` leaves translations out, so the catalogues' own bytes stand for them.

        Discord's list leaves them out too, unlike its answer to a sync, so only ids and names count
        there.
        """
        tree = self.app.client.tree
        ours = [command.to_dict(tree) for command in tree.get_commands()]
        listed = sorted(
            (command.id, command.name, [each.name for each in command.options])
            for command in theirs
        )
        digest = hashlib.sha256(json.dumps([ours, listed], sort_keys=True).encode())
        for file in catalogue_files().values():
            digest.update(file.read_bytes())
        return digest.hexdigest()


_Where = app_commands.TranslationContextLocation
_TRANSLATED = (
    _Where.command_description,
    _Where.group_description,
    _Where.parameter_description,
    _Where.choice_name,
)
_IN_PICKER = {
    *(each for name, each in vars(picker).items() if name.isupper() and isinstance(each, str)),
    *picker.PACES.values(),
    *modes.SUMMARIES.values(),
    *board_card.BOARDS.values(),
    *board_card.PERIODS.values(),
}


def catalogue_faults() -> list[str]:
    """Each file that is left out, and each entry that stays in English."""
    files, left_out = catalogues.survey()
    return [
        *left_out,
        *(fault for code in files for fault in catalogues.read(code, _IN_PICKER).faults),
    ]


class Translator(app_commands.Translator):
    """This translates the commands' descriptions. It is kept only while they are registered."""

    def __init__(self) -> None:
        self._catalogues: dict[str, dict[str, str]] = {}

    async def load(self) -> None:
        for language in words.catalogue_files():
            self._catalogues[language] = await asyncio.to_thread(_picker_words, language)

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        said = self._catalogues.get(words.language_for(locale.value), {})
        return said.get(string.message) if context.location in _TRANSLATED else None


def _picker_words(language: str) -> dict[str, str]:
    entries = catalogues.read(language, _IN_PICKER).entries
    return {english: forms[0] for english, forms in entries.items() if english in _IN_PICKER}
