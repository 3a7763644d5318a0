"""A server's days, weeks and months, in its own time zone."""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from functools import cache
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
DAY_SECONDS = 86_400

_zone = cache(ZoneInfo)  # by itself it keeps eight zones, and reads the rest from disk again


class Period(StrEnum):
    ALL_TIME = "all_time"
    THIS_MONTH = "this_month"
    LAST_MONTH = "last_month"
    THIS_WEEK = "this_week"

    def first_day(self, today: date) -> date:
        """The day the period began. A week begins on Monday."""
        match self:
            case Period.ALL_TIME:
                return date.min
            case Period.THIS_MONTH:
                return today.replace(day=1)
            case Period.LAST_MONTH:
                return (today.replace(day=1) - DAY).replace(day=1)
            case Period.THIS_WEEK:
                return today - today.weekday() * DAY


class Span(StrEnum):
    """Which days a daily board covers."""

    TODAY = "today"
    YESTERDAY = "yesterday"
    WEEK = "week"
    MONTH = "month"
    LAST_MONTH = "last_month"

    @property
    def is_one_day(self) -> bool:
        return self in (Span.TODAY, Span.YESTERDAY)

    def first_day(self, today: date) -> date:
        if self.is_one_day:
            return today - DAY * (self is Span.YESTERDAY)
        return self.period.first_day(today)

    @property
    def period(self) -> Period:
        return _PERIODS.get(self, Period.ALL_TIME)

    @classmethod
    def of(cls, period: Period) -> "Span":
        """The daily boards have no all time, and show today in its place."""
        return next(span for span in cls if span.period is period)


_PERIODS = {Span.WEEK: Period.THIS_WEEK, Span.MONTH: Period.THIS_MONTH, Span.LAST_MONTH: Period.LAST_MONTH}


@dataclass(frozen=True, slots=True)
class Calendar:
    zone: str = "UTC"
    earliest: date = date.min
    """The day on which its zone last changed. It stays on that day until a zone further west catches up."""

    def date_at(self, now: float) -> date:
        local = self._local_date(now)
        return self.earliest if local < self.earliest <= local + 2 * DAY else local  # no zone is further

    def _local_date(self, now: float) -> date:
        return datetime.fromtimestamp(now, _zone(self.zone)).date()

    def start_of(self, day: date, hour: int = 0) -> float:
        return datetime.combine(day, time(hour), _zone(self.zone)).timestamp()

    def end_of(self, day: date) -> float:
        return self.start_of(day + DAY)

    def days_mostly_within(self, spans: Iterable[tuple[float, float]]) -> list[date]:
        """Those of which these spans of time, together, take more than half."""
        taken = defaultdict[date, float](float)
        for since, until in spans:
            first = self._local_date(since)
            for day in (first + n * DAY for n in range((self._local_date(until) - first).days + 1)):
                taken[day] += min(until, self.end_of(day)) - max(since, self.start_of(day))
        return [day for day, lost in taken.items() if 2 * lost > self.end_of(day) - self.start_of(day)]


def days_cut_short(old: Calendar, new: Calendar, now: float) -> list[date]:
    """The days that a change of zone shortens or skips. Missing one breaks no streak."""
    first, last = old.date_at(now), new.date_at(now)
    if new.end_of(first) >= old.end_of(first):
        return []
    return [first + n * DAY for n in range((last - first).days + 1)]


def streak(played: Set[date], excused: Set[date], today: date) -> int:
    """Days played in a row. Today is not missed until it is over."""
    count, day = 0, today
    while day in played or day in excused or day == today:
        count += day in played
        day -= DAY
    return count


def best_streak(played: Set[date], excused: Set[date]) -> int:
    best = count = 0
    previous = date.min
    for day in sorted(played | excused):
        count = count * (day - previous == DAY) + (day in played)
        best, previous = max(best, count), day
    return best
