"""A game is a value: its rules, seats and boxes. `lobby` and `turns` hold the actions on it."""

from dataclasses import dataclass, replace
from enum import StrEnum

from bot.game.box import Box
from bot.game.errors import Refused
from bot.game.rules import CLASSIC, Mode, Roll

MAX_ROUNDS = 10
MAX_SEATS = 8
MAX_RELAXED_GAMES = 10


class Phase(StrEnum):
    """A phase says how far a game has got, or how it ended."""

    LOBBY = "lobby"
    PLAYING = "playing"
    FINISHED = "finished"
    STOPPED = "stopped"
    """Ended early by a moderator: there is no winner."""
    ABANDONED = "abandoned"
    """Ended because a player could not be shown their turn: there is no winner."""
    CLOSED = "closed"
    """Cleared away without a result."""


_LIVE = (Phase.LOBBY, Phase.PLAYING)


class Level(StrEnum):
    """A level says how well a bot plays."""

    EASY = "easy"
    STEADY = "steady"
    PERFECT = "perfect"


class Absence(StrEnum):
    """An absence says why a seat is empty. In play, an empty seat's boxes are skipped."""

    INVITED = "invited"
    """Has been challenged, and has not answered."""
    DECLINED = "declined"
    IDLE = "idle"
    """Let a turn run out, or as host the lobby."""
    FORFEITED = "forfeited"
    """Left others waiting for a turn, and so cannot win."""
    DONE = "done"
    """Left with no box to play, or with nobody left to play against, and can still win."""


@dataclass(frozen=True, slots=True)
class Rules:
    """Rules are what the host chooses for one game."""

    mode: Mode = CLASSIC
    rounds: int = 1
    instant_win: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise Refused(
                "A game has 1 to {rounds} rounds. Pick a number in that range.", rounds=MAX_ROUNDS
            )


@dataclass(frozen=True, slots=True)
class Seat:
    """A seat holds a person, or a bot if it has a level. A deleted person has no id or name."""

    user_id: int | None = None
    name: str = ""
    level: Level | None = None
    absence: Absence | None = None
    roll_off: tuple[Roll, ...] = ()

    @property
    def has_left(self) -> bool:
        return self.absence in (Absence.FORFEITED, Absence.DONE)


@dataclass(frozen=True, slots=True)
class Game:
    """A game holds everything that the rules need, and knows nothing of Discord or of time.

    Once play starts, `seats` is in playing order, and box `n` belongs to seat `n % len(seats)`.
    """

    rules: Rules
    seats: tuple[Seat, ...]
    phase: Phase = Phase.LOBBY
    boxes: tuple[Box, ...] = ()

    @property
    def is_over(self) -> bool:
        return self.phase not in _LIVE

    @property
    def box(self) -> Box:
        """The box in play, or the last one played."""
        return self.boxes[-1]

    @property
    def turn(self) -> int:
        """The number of the seat that `box` belongs to."""
        return (len(self.boxes) - 1) % len(self.seats)

    @property
    def player(self) -> Seat:
        return self.seats[self.turn]

    @property
    def round(self) -> int:
        """The round that `box` belongs to, from 1."""
        return (len(self.boxes) - 1) // len(self.seats) + 1

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.level]

    @property
    def is_group(self) -> bool:
        """Whether two or more people sat down. Bots do not count."""
        return len(self.seats) > 1 and len(self.people) > 1

    @property
    def players(self) -> set[int]:
        """The ids of those who have sat down and not left."""
        seated = (seat for seat in self.seats if seat.absence in (None, Absence.IDLE))
        return {seat.user_id for seat in seated if seat.user_id is not None}

    def seat_of(self, user_id: int) -> int | None:
        for number, seat in enumerate(self.seats):
            if seat.user_id == user_id:
                return number
        return None

    def boxes_of(self, seat: int) -> tuple[Box, ...]:
        return self.boxes[seat :: len(self.seats)]

    def total(self, seat: int) -> int:
        """The sum of a seat's finished boxes."""
        return sum(box.score for box in self.boxes_of(seat) if box.ending)

    def with_box(self, box: Box) -> "Game":
        return Game(self.rules, self.seats, self.phase, (*self.boxes[:-1], box))

    def with_seat(self, number: int, seat: Seat) -> "Game":
        return replace(self, seats=(*self.seats[:number], seat, *self.seats[number + 1 :]))
