"""Translates what Discord's command picker shows. Names and values stay English."""

import asyncio

import discord
from discord import app_commands

from bot.ui import catalogues, modes, picker, words
from cogs.leaderboard import board_card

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
    return [*left_out, *(fault for code in files for fault in catalogues.read(code, _IN_PICKER).faults)]


class Translator(app_commands.Translator):
    """It keeps only the picker's part of each catalogue, and only until the sync is done."""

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
