"""Translates what Discord's command picker shows. Names and values stay English."""

import asyncio
import gettext

import discord
from discord import app_commands

from bot.ui import _words

_Where = app_commands.TranslationContextLocation
_TRANSLATED = (
    _Where.command_description,
    _Where.group_description,
    _Where.parameter_description,
    _Where.choice_name,
)


class Translator(app_commands.Translator):
    """It keeps its own catalogues, so that they are freed when the sync is done."""

    def __init__(self) -> None:
        self._catalogues: dict[str, gettext.NullTranslations] = {}

    async def load(self) -> None:
        for language in _words.catalogue_files():
            self._catalogues[language] = await asyncio.to_thread(_words.read_catalogue, language)

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        catalogue = self._catalogues.get(_words.language_for(locale.value))
        if catalogue is None or context.location not in _TRANSLATED:
            return None
        translated = catalogue.gettext(string.message)
        return None if translated == string.message else translated
