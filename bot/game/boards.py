"""What the leaderboards and a player's stats are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from bot._deprecation import old_names
from bot.game.calendar import Period, Span
from bot.game.rules import Mode

PAGE_SIZE = 10


class Board(StrEnum):
    AVERAGE = "average"
    WINS = "wins"
    SHUTS = "shuts"
    SKILL = "skill"
    DAILY = "daily"

    @property
    def boxes_to_rank(self) -> int:
        """A mean over fewer boxes than this is provisional."""
        return {Board.AVERAGE: 5, Board.SKILL: 10}.get(self, 0)


class BoardQuery(NamedTuple):
    """Which leaderboard is wanted. The daily board has a span in place of a mode and a period."""

    guild_id: int
    board: Board
    mode: Mode
    period: Period
    today: date
    span: Span = Span.TODAY


class BoardLine(NamedTuple):
    rank: int | None
    """None while provisional."""
    user_id: int
    name: str
    value: float
    out_of: int
    """The boxes or games behind the value."""


@dataclass(frozen=True)
class Page:
    number: int
    players: int
    lines: list[BoardLine]
    own: BoardLine | None

    @property
    def last(self) -> int:
        return max(1, ceil(self.players / PAGE_SIZE))


class HeadToHead(NamedTuple):
    """How two people's games against each other alone have gone, in every mode."""

    wins: int
    losses: int
    ties: int


@dataclass(frozen=True)
class Stats:
    """One player's all-time record in one mode."""

    scores: dict[int, int]
    """How many boxes ended on each score."""
    lines: dict[Board, BoardLine]
    """The player's line on each board that lists them."""
    streak: int
    other_modes: dict[str, int] = field(default_factory=dict)
    """How many boxes they have played in each."""
    dailies: int = 0
    best_streak: int = 0
    recent: Sequence[int] = ()
    """The scores of their latest boxes, oldest first."""


class ScoreGroup(NamedTuple):
    """All who made one total in a daily box."""

    total: int
    players: int
    first: list[tuple[int, str]]
    """The ids and names of the first few to finish."""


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


@dataclass(frozen=True)
class DailyResult:
    """How a finished daily box compares."""

    rank: int | None
    """None if an admin has cleared the result."""
    players: int
    streak: int
    perfect: int
    next_at: float | None
    """None if the next one is already on."""
    at: float = 0
    """When it was compared."""


if TYPE_CHECKING:
    Question = BoardQuery
    Line = BoardLine
else:
    __getattr__ = old_names(
        __name__, Question=(BoardQuery, "Use BoardQuery."), Line=(BoardLine, "Use BoardLine.")
    )
