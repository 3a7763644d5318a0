"""These values are what a leaderboard, a player's stats and a daily result are drawn from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from math import ceil
from typing import NamedTuple

from bot.game.calendar import Period, Span
from bot.game.rules import Mode

PAGE_SIZE = 10
TIED = 0
"""In a tally of wins by user id, this key counts the games whose win was shared."""
_MOST_TO_RANK = 30


class Board(StrEnum):
    """A board is one way of ranking a community's players."""

    AVERAGE = "average"
    WINS = "wins"
    SHUTS = "shuts"
    SKILL = "skill"
    DAILY = "daily"
    PUZZLE = "puzzle"
    STANDINGS = "standings"

    @property
    def is_daily(self) -> bool:
        return self in (Board.DAILY, Board.PUZZLE, Board.STANDINGS)

    @property
    def boxes_to_rank(self) -> int:
        """A mean over fewer boxes than this is never ranked."""
        return {Board.AVERAGE: 5, Board.SKILL: 10}.get(self, 0)

    def boxes_needed(self, busiest: int) -> int:
        """Return how many boxes a rank takes, given how many the busiest player has played.

        It is a tenth of theirs, so that a few lucky boxes cannot top a busy board.
        """
        if not self.boxes_to_rank:
            return 0
        return min(max(self.boxes_to_rank, ceil(busiest / 10)), _MOST_TO_RANK)


class BoardQuery(NamedTuple):
    """Which leaderboard is wanted. A daily board has a span in place of a mode and a period."""

    community_id: int
    board: Board
    mode: Mode
    period: Period
    today: date
    span: Span = Span.TODAY

    def over(self, span: Span) -> "BoardQuery":
        """A daily game's board is of one day.

        Over more, it is the standings, which are never of one.
        """
        if self.board is Board.STANDINGS and span.is_one_day:
            span = Span.WEEK
        is_standings = self.board.is_daily and not span.is_one_day
        return self._replace(board=Board.STANDINGS if is_standings else self.board, span=span)


class BoardRow(NamedTuple):
    """A row is one player's entry on a leaderboard."""

    rank: int | None
    """None if the player has too few boxes for a rank, or is excluded."""
    user_id: int
    name: str
    value: float
    out_of: int
    """The boxes or games behind the value."""
    short: int = 0
    """How many more boxes a rank needs."""


@dataclass(frozen=True)
class Page:
    """A page holds up to ten rows of a leaderboard, and the row of whoever asked for it."""

    number: int
    players: int
    rows: list[BoardRow]
    own: BoardRow | None

    @property
    def last(self) -> int:
        return max(1, ceil(self.players / PAGE_SIZE))


class HeadToHead(NamedTuple):
    """This counts one person's games against one other, in every mode, with no third person."""

    wins: int
    losses: int
    ties: int


class DailyRecord(NamedTuple):
    """A daily record sums up one player's daily games in one community."""

    days: int = 0
    """On how many days the player finished a daily game."""
    streak: int = 0
    best_streak: int = 0
    average: float | None = None
    """The mean of their totals in the daily box."""
    best_time: int | None = None
    titles: Sequence[date] = ()
    """The first day of each month won, the latest first."""


@dataclass(frozen=True)
class Stats:
    """Stats are one player's all-time record in one mode."""

    scores: dict[int, int]
    """How many boxes ended on each score."""
    rows: dict[Board, BoardRow]
    """The player's row on each board that lists them."""
    other_modes: dict[str, int] = field(default_factory=dict)
    """How many boxes they have played in each of the other modes."""
    recent: Sequence[int] = ()
    """The scores of their latest boxes, oldest first."""
    daily: DailyRecord = DailyRecord()  # noqa: RUF009 - a tuple


class ScoreGroup(NamedTuple):
    """All who made one total in a daily box, one time in a puzzle, or one sum of points."""

    total: int
    players: int
    first: list[tuple[int, str]]
    """The ids and names of a few of them."""


@dataclass(frozen=True)
class DailyNews:
    """What a daily post says."""

    day: date
    played_today: int
    played_yesterday: int
    best_yesterday: list[ScoreGroup]
    perfect_yesterday: int
    streak: int
    at: float = 0
    """When the players were counted."""
    fastest_yesterday: Sequence[ScoreGroup] = ()
    leaders: Sequence[ScoreGroup] = ()
    """In this month's standings."""
    ended_month: date | None = None
    """The month whose champion this post names, if it is the first since that ended."""
    final_standings: Sequence[ScoreGroup] = ()
    week_leaders: Sequence[ScoreGroup] = ()
    week_winners: Sequence[ScoreGroup] = ()
    """One group, if this post is the first since a week ended."""
    is_first: bool = False


@dataclass(frozen=True)
class DailyResult:
    """How a finished daily box or puzzle compares."""

    rank: int | None
    """None if an admin has cleared the result."""
    players: int
    points: int
    streak: int
    perfect: int
    next_at: float | None
    """None if the next one is already on."""
    at: float = 0
    """When it was compared."""
    has_other_to_play: bool = False
    """Whether its player has yet to finish today's other game: the puzzle, or the daily box."""
