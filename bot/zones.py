"""Finding a time zone from what an admin types. The first call reads the zone list from disk."""

import unicodedata
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones


def find(typed: str) -> str | None:
    """The zone with this name or city, however it is spelt. None if there is none, or several that differ."""
    wanted = _folded(typed)
    exact = [zone for zone in _zones() if _folded(zone) == wanted]
    cities = [zone for zone in _zones() if "/" in zone and _folded(zone.rpartition("/")[2]) == wanted]
    # Etc/GMT+5 lies five hours behind GMT, so "GMT+5" must not be taken for it.
    found = exact or [zone for zone in cities if not zone.startswith("Etc/")]
    return found[0] if len(set(map(_offsets, found))) == 1 else None


def suggest(typed: str, most: int) -> list[str]:
    """Zones whose names hold the text, those whose city starts with it first."""
    wanted = _folded(typed)
    matches = [zone for zone in _zones() if wanted in _folded(zone) and not zone.startswith("Etc/")]
    matches.sort(key=lambda zone: (zone != "UTC", not _folded(zone.rpartition("/")[2]).startswith(wanted)))
    return matches[:most]


def _offsets(zone: str) -> tuple[timedelta | None, ...]:
    year = datetime.now(UTC).year
    return tuple(datetime(year, month, 1, tzinfo=ZoneInfo(zone)).utcoffset() for month in (1, 7))


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.strip().casefold().replace(" ", "_"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _zones() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime", "posixrules"})
