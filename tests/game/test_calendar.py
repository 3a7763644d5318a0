from collections import Counter
from datetime import UTC, date, datetime

import pytest

from bot.game import daily
from bot.game.calendar import Calendar, Period, Span, days_cut_short, streak


def at(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


def days(*numbers):
    return {date(2026, 3, number) for number in numbers}


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("Europe/London", date(2026, 3, 29), 23),
        ("Europe/London", date(2026, 10, 25), 25),
        ("America/Havana", date(2026, 3, 8), 23),  # this day has no midnight
        ("America/Havana", date(2024, 11, 3), 25),  # and this one has two
        ("America/Santiago", date(2026, 4, 4), 25),
    ],
)
def test_a_day_runs_from_midnight_to_midnight_across_a_clock_change(zone, day, hours):
    calendar = Calendar(zone)
    start, end = calendar.start_of(day), calendar.end_of(day)
    assert end - start == hours * 3600
    assert {calendar.date_at(now) for now in range(int(start), int(end), 600)} == {day}
    assert calendar.date_at(start - 1) < day < calendar.date_at(end)


@pytest.mark.parametrize(
    ("period", "first", "last"),
    [
        (Period.ALL_TIME, date.min, date.max),
        (Period.THIS_MONTH, date(2026, 1, 1), date(2026, 1, 31)),
        (Period.LAST_MONTH, date(2025, 12, 1), date(2025, 12, 31)),
        (Period.THIS_WEEK, date(2025, 12, 29), date(2026, 1, 4)),
        (Period.LAST_WEEK, date(2025, 12, 22), date(2025, 12, 28)),
    ],
)
@pytest.mark.parametrize("today", [date(2026, 1, 1), date(2026, 1, 4)])
def test_a_period_runs_from_its_first_day_to_its_last(period, first, last, today):
    assert period.first_day(today) == first
    assert period.last_day(today) == last


def test_last_week_turns_over_on_monday():
    assert Period.LAST_WEEK.first_day(date(2026, 1, 5)) == date(2025, 12, 29)


def test_february_has_its_leap_day():
    assert Period.LAST_MONTH.last_day(date(2024, 3, 31)) == date(2024, 2, 29)


@pytest.mark.parametrize("period", Period)
def test_every_period_has_a_span_of_its_own(period):
    assert Span.of(period).period is period
    assert not Span.of(period).is_one_day


@pytest.mark.parametrize(
    ("played", "excused", "length"),
    [
        (days(8, 9, 10), days(), 3),
        (days(8, 9), days(), 2),
        (days(7, 8), days(), 0),
        (days(6, 7, 10), days(8, 9), 3),
    ],
)
def test_streak(played, excused, length):
    assert streak(played, excused, date(2026, 3, 10)) == length


def test_only_a_move_east_cuts_days_short():
    west, east, now = (
        Calendar("Pacific/Pago_Pago"),
        Calendar("Pacific/Kiritimati"),
        at(2026, 3, 10, 10, 30),
    )
    assert set(days_cut_short(west, east, now)) == days(9, 10, 11)
    assert days_cut_short(east, west, now) == []


def throws(secret=b"secret", guild=1, day=date(2026, 3, 1), box=0, count=20):
    dice = daily.DailyDice(daily.seed_for(secret, guild, day), box)
    return [dice.throw() for _ in range(count)]


def test_daily_dice_depend_on_the_secret_the_server_the_day_and_the_box():
    assert throws() == throws()
    for other in (
        throws(secret=b"other"),
        throws(guild=2),
        throws(day=date(2026, 3, 2)),
        throws(box=1),
    ):
        assert other != throws()


def test_daily_dice_are_fair():
    counts = Counter(throws(count=36_000))
    assert len(counts) == 36
    for count in counts.values():
        assert 880 < count < 1120
