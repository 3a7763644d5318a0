"""These values are what a leaderboard, a player's stats and the daily post are drawn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from math import ceil
from typing import NamedTuple

from bot.game.calendar import Period, Span
from bot.game.daily import DAILY_GAMES, DailyGame
from bot.game.rules import CLASSIC, Mode
from bot.game.table import Kind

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
    def daily_game(self) -> DailyGame | None:
        """The game whose results on one day this board lists, if it is such a board."""
        return next((game for game in DAILY_GAMES.values() if game.kind.value == self.value), None)

    @property
    def is_daily(self) -> bool:
        return self is Board.STANDINGS or self.daily_game is not None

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
    """A query says which leaderboard is wanted. A daily board goes by `span`, and has no mode."""

    community_id: int
    board: Board
    mode: Mode
    period: Period
    today: date
    span: Span = Span.TODAY

    @classmethod
    def daily(cls, community_id: int, board: Board, day: date) -> "BoardQuery":
        """Return the query for one game's results on a day, or for the standings of its week."""
        return cls(community_id, board, CLASSIC, Period.ALL_TIME, day).over(Span.TODAY)

    def over(self, span: Span) -> "BoardQuery":
        """Return the query for another span.

        A daily game's own board covers one day. Over any longer span it becomes the standings.
        """
        if self.board is Board.STANDINGS and span.is_one_day:
            return self._replace(span=Span.WEEK)
        if self.board.is_daily and not span.is_one_day:
            return self._replace(board=Board.STANDINGS, span=span)
        return self._replace(span=span)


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
    months_won: Sequence[date] = ()
    """The first day of each, the latest first."""
    weeks_won: int = 0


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


class Tie(NamedTuple):
    """A tie is everyone who has the same figure on a board. It may be just one player."""

    figure: int
    players: int
    named: list[tuple[int, str]]
    """The ids and names of a few of them."""


class Title(NamedTuple):
    """A title says who won the week or the month that began on a day."""

    first_day: date
    winners: Tie


@dataclass(frozen=True)
class DailyNews:
    """This is all that one day's post says."""

    day: date
    results: Mapping[Kind, Page]
    """The first page of each daily game's board."""
    best_yesterday: Mapping[Kind, Tie] = field(default_factory=dict)
    week_leaders: Sequence[Tie] = ()
    weeks_won: Sequence[Title] = ()
    """Those that have ended since the post before this one, the latest first."""
    months_won: Sequence[Title] = ()
    streak: int = 0
    """How many days in a row somebody has played."""


@dataclass(frozen=True)
class DailyResult:
    """This is how one finished daily game compares with everyone else's, at the time `at`."""

    day: Page
    """The top of the game's board for that day, with the player's own row."""
    week: Page
    """The same for that week's standings."""
    streak: int
    at: float
    next_at: float | None
    """When the next day begins, or None if it has begun."""
    still_to_play: Sequence[Kind] = ()
    """Today's daily games that the player has yet to finish."""
