import os
import subprocess
import sys
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import pytest

from cogs.admin import zones

MEANINGS = {
    "Asia/Kolkata": ["Mumbai", "Delhi", "new delhi", "India", "UTC+5:30", "+05:30", "gmt+5.5"],
    "America/Chicago": ["Central Time", "central standard time"],
    "Asia/Shanghai": ["Beijing"],
    "America/Los_Angeles": ["San Francisco", "PST", "pdt", "america/los angeles"],
    "America/New_York": ["EST", "new york", "Eastern Time", "Nueva York", "New-York"],
    "America/Sao_Paulo": ["São Paulo"],
    "America/Argentina/Buenos_Aires": ["buenos aires", "Argentina"],
    "Europe/Berlin": [
        "Germany",
        "München",
        "Deutschland",
        "Niemcy",
        "Германия",
        "Munich",
        "Köln",
        "Bonn",
    ],
    "Europe/London": ["UK", "London", "United Kingdom"],
    "Asia/Tbilisi": ["Georgia"],
    "Asia/Tokyo": ["Japan", "日本", "東京", "도쿄", "JST"],
    "Etc/GMT-2": ["UTC+2", "GMT +02:00", "Etc/GMT-2"],
    "Etc/GMT+5": ["UTC-5", "utc−5", "Etc/GMT+5"],
    "UTC": ["utc", "UTC+0"],
}


@pytest.mark.parametrize("zone", MEANINGS)
def test_what_people_type(zone):
    assert [find(typed) for typed in MEANINGS[zone]] == [zone] * len(MEANINGS[zone])


@pytest.mark.parametrize(("typed", "hours"), [("CET", [1, 2]), ("UTC+2", [2, 2])])
def test_a_regions_clock_has_summer_time_and_an_offset_has_none(typed, hours):
    zone = ZoneInfo(find(typed))
    assert [
        datetime(2026, month, 1, tzinfo=zone).utcoffset() / timedelta(hours=1) for month in (1, 7)
    ] == hours


def test_what_is_ambiguous_gives_its_choices():
    assert set(zones.candidates("IST")) == {"Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"}
    assert {"America/New_York", "America/Chicago", "America/Los_Angeles"} < set(
        zones.candidates("USA")
    )
    assert find("Hyderabad") is None


@pytest.mark.parametrize("typed", ["Mars/Olympus", " ", "UTC+15", "UTC+2:30"])
def test_what_is_no_zone(typed):
    assert zones.candidates(typed) == []


def test_every_zone_is_still_accepted_by_its_own_name():
    assert {zone for zone in available_timezones() if not find(zone)} <= {
        "Factory",
        "localtime",
        "posixrules",
    }


def test_a_city_of_just_over_300_000_is_known():
    assert [find(city) for city in ("Pittsburgh", "Augsburg")] == [
        "America/New_York",
        "Europe/Berlin",
    ]


def find(typed):
    """The one zone that it means."""
    found = zones.candidates(typed)
    return found[0] if len(found) == 1 else None


def test_the_lists_are_read_alike_whatever_the_systems_encoding():
    code = "from cogs.admin import zones; print(*zones.candidates('M\\xfcnchen'))"
    in_ascii = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    said = subprocess.check_output([sys.executable, "-c", code], env=in_ascii)
    assert said.split() == [b"Europe/Berlin"]
