"""Finding a time zone from what an admin types. The first call reads the lists from disk."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib import resources
from zoneinfo import ZoneInfo, available_timezones

from babel import localedata
from babel.core import get_global

from bot.ui.catalogues import names_in

# People who type EST mean New York's clock, summer time and all.
_SHORT_NAMES = {
    "est edt et eastern": "America/New_York",
    "cdt ct central": "America/Chicago",
    "cst": "America/Chicago Asia/Shanghai",
    "mst mdt mt mountain": "America/Denver",
    "pst pdt pt pacific la sf": "America/Los_Angeles",
    "akst akdt": "America/Anchorage",
    "hst": "Pacific/Honolulu",
    "ast adt": "America/Halifax America/Puerto_Rico Asia/Riyadh",
    "brt": "America/Sao_Paulo",
    "bst uk england scotland wales britain greatbritain unitedkingdom": "Europe/London",
    "wet": "Europe/Lisbon",
    "cet cest mez mesz": "Europe/Paris",
    "eet eest": "Europe/Athens",
    "msk": "Europe/Moscow",
    "sast": "Africa/Johannesburg",
    "wat": "Africa/Lagos",
    "eat": "Africa/Nairobi",
    "ist": "Asia/Kolkata Europe/Dublin Asia/Jerusalem",
    "bombay bangalore madras": "Asia/Kolkata",
    "pkt": "Asia/Karachi",
    "wib": "Asia/Jakarta",
    "sgt": "Asia/Singapore",
    "hkt": "Asia/Hong_Kong",
    "pht": "Asia/Manila",
    "jst": "Asia/Tokyo",
    "kst korea southkorea": "Asia/Seoul",
    "uae": "Asia/Dubai",
    "awst": "Australia/Perth",
    "acst acdt": "Australia/Adelaide Australia/Darwin",
    "aest aedt": "Australia/Sydney Australia/Brisbane",
    "nzst nzdt nzt": "Pacific/Auckland",
    "nyc": "America/New_York",
}
_COUNTRY_NAMES = {"usa": "US", "us": "US", "america": "US", "holland": "NL", "turkiye": "TR", "czechia": "CZ"}
_OFFSET = re.compile(r"(?:utc|gmt)?\s*([+\-−–])\s*(\d{1,2})(?:[:.]?(00|30|45)|[.,](5))?")


def candidates(typed: str) -> list[str]:
    """The zones that the text may mean, the likeliest first: one for each clock that differs."""
    if offset := _OFFSET.fullmatch(typed.strip().casefold()):
        sign, hours, minutes, half = offset.groups()
        return _at_offset(
            timedelta(hours=int(hours), minutes=int(minutes or 6 * int(half or 0)))
            * (1 if sign == "+" else -1)
        )
    wanted = _folded(typed)
    found = next((names[wanted] for names in _names() if wanted in names), [])
    distinct: dict[object, str] = {}
    for zone in sorted(found, key=_size_rank):
        distinct.setdefault(_offsets(zone), zone)
    return list(distinct.values())


def suggest(typed: str, most: int) -> list[str]:
    """What the text means as it stands, then zones with a name or a city that starts with it or holds it."""
    wanted = _folded(typed)
    starting = [
        zone
        for names in _names()[1:]
        for name, zones in names.items()
        if name.startswith(wanted)
        for zone in zones
    ]
    holding = [zone for zone in _zones() if wanted in _folded(zone)]
    found = [*candidates(typed), *["UTC"] * "utc".startswith(wanted)]
    found += [zone for zone in (*sorted(starting, key=_size_rank), *holding) if zone in _canonical()]
    return list(dict.fromkeys(found))[:most]


@cache
def _names() -> list[dict[str, list[str]]]:
    """Zones by folded name, in the order in which the kinds of name are tried."""
    by_code = _grouped((row[0], row[2]) for row in _table("tzdata", "zoneinfo/zone.tab"))
    countries = [(_folded(name), code) for code, name in _table("tzdata", "zoneinfo/iso3166.tab")]
    return [
        {name: zones.split() for names, zones in _SHORT_NAMES.items() for name in names.split()},
        _grouped((_folded(zone.rpartition("/")[2]), zone) for zone in _canonical()),
        # Portugal is an old zone's name too, and keeps that meaning although the country has several.
        {
            name: by_code.get(code, [])
            for name, code in [*countries, *_COUNTRY_NAMES.items()]
            if len(by_code.get(code, [])) == 1 or name not in map(_folded, _zones_without_area())
        },
        _grouped((_folded(zone), zone) for zone in _zones()),
        # Etc/GMT+5 lies five hours behind GMT, so it is not found by its last part.
        _grouped(
            (_folded(z.rpartition("/")[2]), z) for z in _zones() if "/" in z and not z.startswith("Etc/")
        ),
        _grouped((_folded(city), zone) for city, zone, *_ in _cities()),
        _grouped((_folded(name), zone) for name, zone in _in_other_words(by_code)),
        _grouped((_folded(name), zone) for _, zone, *names in _cities() for name in names),
    ]


def _in_other_words(by_code: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """What the bot's languages call each country, each zone's city and each clock, such as Eastern Time."""
    usual = " ".join(_SHORT_NAMES.values()).split()
    clocks: dict[str, str] = {}
    for zone in sorted(_canonical(), key=lambda zone: (zone not in usual, _size_rank(zone))):
        clocks.setdefault(get_global("meta_zones").get(get_global("zone_aliases").get(zone, zone), ""), zone)
    catalogues = (
        file.name.removesuffix(".po") for file in resources.files("bot").joinpath("ui/locales").iterdir()
    )
    for language in filter(localedata.exists, {"en", *(re.split("[-_]", name)[0] for name in catalogues)}):
        data = names_in(language)
        yield from (
            (name, zone) for code, name in data["territories"].items() for zone in by_code.get(code, [])
        )
        yield from (
            (each["city"], zone)
            for zone, each in data["time_zones"].items()
            if "city" in each and zone in _zones()
        )
        for clock, zone in clocks.items():
            yield from ((name, zone) for name in data["meta_zones"].get(clock, {}).get("long", {}).values())


def _at_offset(offset: timedelta) -> list[str]:
    hours, rest = divmod(offset, timedelta(hours=1))
    if not rest:
        return [zone for zone in [f"Etc/GMT{-hours:+}" if hours else "UTC"] if zone in _zones()]
    zones = sorted((zone for zone in _canonical() if offset in _offsets(zone)), key=_size_rank)
    return sorted(zones, key=lambda zone: len(set(_offsets(zone))))[:1]


def _offsets(zone: str) -> tuple[timedelta | None, ...]:
    year = datetime.now(UTC).year
    return tuple(datetime(year, month, 1, tzinfo=ZoneInfo(zone)).utcoffset() for month in (1, 7))


def _size_rank(zone: str) -> float:
    return _ranks().get(zone, float("inf"))


@cache
def _ranks() -> dict[str, int]:
    return {zone: rank for rank, zone in enumerate(dict.fromkeys(zone for _, zone, *_ in _cities()))}


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(
        letter for letter in letters if letter.isalnum() or letter in "/+" or (letter == "-" and "/" in name)
    )


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, zone in pairs:
        groups[key].append(zone)
    return dict(groups)


def _table(package: str, name: str) -> list[list[str]]:
    lines = resources.files(package).joinpath(name).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def _cities() -> list[list[str]]:
    return [row for row in _table("cogs.admin", "cities.tsv") if row[1] in _canonical()]


@cache
def _canonical() -> dict[str, None]:
    return dict.fromkeys(row[2] for row in _table("tzdata", "zoneinfo/zone.tab"))


@cache
def _zones_without_area() -> list[str]:
    return [zone for zone in _zones() if "/" not in zone]


@cache
def _zones() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime", "posixrules"})
