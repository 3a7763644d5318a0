"""This module works out a server's days, weeks, months and streaks, in its own time zone."""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from functools import cache
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
DAY_SECONDS = 86_400

# ZoneInfo keeps only eight zones by itself, and would read the rest from disk each time.
_zone = cache(ZoneInfo)


class Period(StrEnum):
    """A period is the stretch of time that a leaderboard covers. A week begins on Monday."""

    ALL_TIME = "all_time"
    THIS_MONTH = "this_month"
    LAST_MONTH = "last_month"
    THIS_WEEK = "this_week"
    LAST_WEEK = "last_week"

    @property
    def is_week(self) -> bool:
        return self in (Period.THIS_WEEK, Period.LAST_WEEK)

    @property
    def is_past(self) -> bool:
        return self in (Period.LAST_WEEK, Period.LAST_MONTH)

    def first_day(self, today: date) -> date:
        match self:
            case Period.ALL_TIME:
                return date.min
            case Period.THIS_MONTH:
                return today.replace(day=1)
            case Period.LAST_MONTH:
                return (today.replace(day=1) - DAY).replace(day=1)
            case Period.THIS_WEEK:
                return today - today.weekday() * DAY
            case Period.LAST_WEEK:
                return today - (today.weekday() + 7) * DAY

    def last_day(self, today: date) -> date:
        if self is Period.ALL_TIME:
            return date.max
        first = self.first_day(today)
        if self.is_week:
            return first + 6 * DAY
        return (first + 31 * DAY).replace(day=1) - DAY


class Span(StrEnum):
    """A span is the days that a daily board covers."""

    TODAY = "today"
    YESTERDAY = "yesterday"
    WEEK = "week"
    LAST_WEEK = "last_week"
    MONTH = "month"
    LAST_MONTH = "last_month"
    ALL_TIME = "all_time"

    @property
    def is_one_day(self) -> bool:
        return self in (Span.TODAY, Span.YESTERDAY)

    def first_day(self, today: date) -> date:
        if self is Span.TODAY:
            return today
        if self is Span.YESTERDAY:
            return today - DAY
        return self.period.first_day(today)

    @property
    def period(self) -> Period:
        return _PERIODS.get(self, Period.ALL_TIME)

    @classmethod
    def of(cls, period: Period) -> "Span":
        return next(span for span, each in _PERIODS.items() if each is period)


_PERIODS = {
    Span.WEEK: Period.THIS_WEEK,
    Span.LAST_WEEK: Period.LAST_WEEK,
    Span.MONTH: Period.THIS_MONTH,
    Span.LAST_MONTH: Period.LAST_MONTH,
    Span.ALL_TIME: Period.ALL_TIME,
}


@dataclass(frozen=True, slots=True)
class Calendar:
    """A calendar turns Unix times into a server's dates, and back."""

    zone: str = "UTC"
    earliest: date = date.min
    """The date when the zone last changed. A move to the west never goes back before it."""

    def date_at(self, now: float) -> date:
        local = self._local_date(now)
        # No two zones are more than two days apart, so a later `earliest` came from a wrong clock.
        if local < self.earliest <= local + 2 * DAY:
            return self.earliest
        return local

    def _local_date(self, now: float) -> date:
        return datetime.fromtimestamp(now, _zone(self.zone)).date()

    def start_of(self, day: date, hour: int = 0) -> float:
        return datetime.combine(day, time(hour), _zone(self.zone)).timestamp()

    def end_of(self, day: date) -> float:
        return self.start_of(day + DAY)

    def days_mostly_within(self, spans: Iterable[tuple[float, float]]) -> list[date]:
        """Return the days that are more than half covered by these (start, end) times together."""
        taken = defaultdict[date, float](float)
        for since, until in spans:
            first = self._local_date(since)
            for day in (first + n * DAY for n in range((self._local_date(until) - first).days + 1)):
                taken[day] += min(until, self.end_of(day)) - max(since, self.start_of(day))
        return [
            day for day, lost in taken.items() if 2 * lost > self.end_of(day) - self.start_of(day)
        ]


def days_cut_short(old: Calendar, new: Calendar, now: float) -> list[date]:
    """The days that a change of zone shortens or skips. Missing one breaks no streak."""
    first, last = old.date_at(now), new.date_at(now)
    if new.end_of(first) >= old.end_of(first):
        return []
    return [first + n * DAY for n in range((last - first).days + 1)]


def streak(played: Set[date], excused: Set[date], today: date) -> int:
    """Count the days played in a row. An excused day, or today, may be missing without harm."""
    count = 0
    day = today
    while day in played or day in excused or day == today:
        if day in played:
            count += 1
        day -= DAY
    return count


def best_streak(played: Set[date], excused: Set[date]) -> int:
    """Return the longest streak that there has been."""
    best = count = 0
    previous = date.min
    for day in sorted(played | excused):
        if day - previous != DAY:
            count = 0
        if day in played:
            count += 1
        best = max(best, count)
        previous = day
    return best
