"""This module finds a time zone from what an admin types.

The first call reads its lists from disk.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib import resources
from zoneinfo import ZoneInfo, available_timezones

# People who type EST mean New York's clock, summer time and all.
SHORT_NAMES = {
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
_COUNTRY_NAMES = {
    "usa": "US",
    "us": "US",
    "america": "US",
    "holland": "NL",
    "turkiye": "TR",
    "czechia": "CZ",
}
_OFFSET = re.compile(r"(?:utc|gmt)?\s*([+\-−–])\s*(\d{1,2})(?:[:.]?(00|30|45)|[.,](5))?")


def candidates(typed: str) -> list[str]:
    """The zones that the text may mean, the likeliest first: one for each clock that differs."""
    if offset := _OFFSET.fullmatch(typed.strip().casefold()):
        sign, hours, minutes, half = offset.groups()
        size = timedelta(hours=int(hours), minutes=30 if half else int(minutes or 0))
        return _at_offset(size if sign == "+" else -size)
    wanted = folded(typed)
    found = next((names[wanted] for names in _names() if wanted in names), [])
    distinct: dict[object, str] = {}
    for zone in sorted(found, key=size_rank):
        distinct.setdefault(_offsets(zone), zone)
    return list(distinct.values())


def suggest(typed: str, most: int) -> list[str]:
    """What the text means as it stands, then zones with a name or a city that starts with it or
    holds it.
    """
    wanted = folded(typed)
    starting = [
        zone
        for names in _names()[1:]
        for name, zones in names.items()
        if name.startswith(wanted)
        for zone in zones
    ]
    holding = [zone for zone in every_zone() if wanted in folded(zone)]
    found = candidates(typed)
    if "utc".startswith(wanted):
        found.append("UTC")
    found += [zone for zone in (*sorted(starting, key=size_rank), *holding) if zone in canonical()]
    return list(dict.fromkeys(found))[:most]


@cache
def _names() -> list[dict[str, list[str]]]:
    """Zones by folded name, in the order in which the kinds of name are tried."""
    by_code = by_country()
    translated = [row for row in _table("cogs.admin", "zone_names.tsv") if row[0] in every_zone()]
    countries = [(folded(name), code) for code, name in _table("tzdata", "zoneinfo/iso3166.tab")]
    return [
        {name: zones.split() for names, zones in SHORT_NAMES.items() for name in names.split()},
        _grouped((folded(zone.rpartition("/")[2]), zone) for zone in canonical()),
        # Portugal is an old zone's name too, and keeps that meaning although the country has
        # several.
        {
            name: by_code.get(code, [])
            for name, code in [*countries, *_COUNTRY_NAMES.items()]
            if len(by_code.get(code, [])) == 1 or name not in map(folded, _zones_without_area())
        },
        _grouped((folded(zone), zone) for zone in every_zone()),
        # Etc/GMT+5 lies five hours behind GMT, so it is not found by its last part.
        _grouped(
            (folded(z.rpartition("/")[2]), z)
            for z in every_zone()
            if "/" in z and not z.startswith("Etc/")
        ),
        _grouped((folded(city), zone) for city, zone, *_ in _cities()),
        _grouped((folded(name), zone) for zone, *names in translated for name in names),
        _grouped((folded(name), zone) for _, zone, *names in _cities() for name in names),
    ]


@cache
def by_country() -> dict[str, list[str]]:
    """Return the zones of each country, by its two-letter code."""
    return _grouped((row[0], row[2]) for row in _table("tzdata", "zoneinfo/zone.tab"))


def _at_offset(offset: timedelta) -> list[str]:
    hours, rest = divmod(offset, timedelta(hours=1))
    if not rest:
        return [zone for zone in [f"Etc/GMT{-hours:+}" if hours else "UTC"] if zone in every_zone()]
    zones = sorted((zone for zone in canonical() if offset in _offsets(zone)), key=size_rank)
    return sorted(zones, key=lambda zone: len(set(_offsets(zone))))[:1]


def _offsets(zone: str) -> tuple[timedelta | None, ...]:
    year = datetime.now(UTC).year
    return tuple(datetime(year, month, 1, tzinfo=ZoneInfo(zone)).utcoffset() for month in (1, 7))


def size_rank(zone: str) -> float:
    return _ranks().get(zone, float("inf"))


@cache
def _ranks() -> dict[str, int]:
    return {
        zone: rank for rank, zone in enumerate(dict.fromkeys(zone for _, zone, *_ in _cities()))
    }


def folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(
        letter
        for letter in letters
        if letter.isalnum() or letter in "/+" or (letter == "-" and "/" in name)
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
    return [row for row in _table("cogs.admin", "cities.tsv") if row[1] in canonical()]


@cache
def canonical() -> dict[str, None]:
    return dict.fromkeys(row[2] for row in _table("tzdata", "zoneinfo/zone.tab"))


@cache
def _zones_without_area() -> list[str]:
    return [zone for zone in every_zone() if "/" not in zone]


@cache
def every_zone() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime", "posixrules"})
