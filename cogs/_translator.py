"""Translates what Discord's command picker shows. Names and values stay English."""

import asyncio
import gettext

import discord
from discord import app_commands

from bot.ui import _catalogues, _commands, _modes, _words, leaderboard

_Where = app_commands.TranslationContextLocation
_TRANSLATED = (
    _Where.command_description,
    _Where.group_description,
    _Where.parameter_description,
    _Where.choice_name,
)
_IN_PICKER = {
    *(each for name, each in vars(_commands).items() if name.isupper() and isinstance(each, str)),
    *_commands.PACES.values(),
    *_modes.SUMMARIES.values(),
    *leaderboard.BOARDS.values(),
    *leaderboard.PERIODS.values(),
}


def catalogue_faults() -> list[str]:
    """Each file that is left out, and each entry that stays in English."""
    files, left_out = _catalogues.survey()
    return [*left_out, *(fault for code in files for fault in _catalogues.read(code, _IN_PICKER).faults)]


class Translator(app_commands.Translator):
    """It keeps its own catalogues, so that they are freed when the sync is done."""

    def __init__(self) -> None:
        self._catalogues: dict[str, gettext.NullTranslations] = {}

    async def load(self) -> None:
        for language in _words.catalogue_files():
            self._catalogues[language] = await asyncio.to_thread(_catalogues.read, language, _IN_PICKER)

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
        return (
            translated
            if translated != string.message and len(translated) <= _catalogues.LONGEST_IN_PICKER
            else None
        )
