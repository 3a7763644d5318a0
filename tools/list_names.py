"""Writes the two lists of names that the bot takes from Babel: python -m tools.list_names

Babel keeps 1.6 MB for each language that it has loaded, so the bot does not ask it at run time.
Run this after adding a language.
"""

from collections.abc import Iterator
from pathlib import Path

import discord
from babel import Locale, localedata
from babel.core import get_global

from bot.ui.words import catalogue_files
from cogs.admin import zones

ROOT = Path(__file__).parents[1]
CREDIT = "# Written by tools/list_names.py, from the Unicode CLDR as Babel has it.\n"


def language_names() -> Iterator[str]:
    """Yield a line for every language, and for each regional one that Discord has."""
    codes = {each for each in localedata.locale_identifiers() if each.isalpha()}
    for code in sorted(codes | {locale.value for locale in discord.Locale}):
        language, _, region = code.partition("-")
        locale = Locale.parse(language)
        if name := locale.languages.get(language):
            suffix = f" ({locale.territories[region]})" if region else ""
            yield f"{code}\t{name[0].upper()}{name[1:]}{suffix}\n"


def zone_names() -> Iterator[str]:
    """Yield a line for each zone, with what the bot's languages call its country, city or clock."""
    usual = " ".join(zones.SHORT_NAMES.values()).split()
    clocks: dict[str, str] = {}
    for zone in sorted(
        zones.canonical(), key=lambda zone: (zone not in usual, zones.size_rank(zone))
    ):
        alias = get_global("zone_aliases").get(zone, zone)
        clocks.setdefault(get_global("meta_zones").get(alias, ""), zone)
    names: dict[str, dict[str, str]] = {}

    def add(zone: str, name: str) -> None:
        names.setdefault(zone, {}).setdefault(zones.folded(name), name)

    for language in sorted({"en", *(code.partition("-")[0] for code in catalogue_files())}):
        locale = Locale.parse(language)
        for code, country in locale.territories.items():
            for zone in zones.by_country().get(code, []):
                add(zone, country)
        for zone, each in locale.time_zones.items():
            if "city" in each and zone in zones.every_zone():
                add(zone, each["city"])
        for clock, zone in clocks.items():
            for name in locale.meta_zones.get(clock, {}).get("long", {}).values():
                add(zone, name)
    for zone, known in sorted(names.items()):
        yield "\t".join([zone, *known.values()]) + "\n"


if __name__ == "__main__":
    (ROOT / "bot/ui/language_names.tsv").write_text(CREDIT + "".join(language_names()), "utf-8")
    (ROOT / "cogs/admin/zone_names.tsv").write_text(CREDIT + "".join(zone_names()), "utf-8")
