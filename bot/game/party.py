"""In a party, everyone plays their own boxes at the same time, and the lowest total wins."""

import hmac
from bisect import bisect_left
from collections.abc import Iterable, Set
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bot.game.box import Ending
from bot.game.errors import Refused
from bot.game.game import Phase, Rules
from bot.game.table import Place, Table

MAX_ENTRANTS = 1000
MAX_MINUTES = 24 * 60
GRACE_SECONDS = 90
"""How long those still playing have, once entry closes."""
_FINALE_AFTER_SECONDS = 180


class Stage(StrEnum):
    """A stage says how far a party has got, or how it ended."""

    OPEN = "open"
    LAST_CALL = "last_call"
    ENDING = "ending"
    """Time is up, and the unfinished boxes are being scored."""
    STOPPING = "stopping"
    """A moderator has stopped it, and the unfinished boxes are being dropped."""
    FINISHED = "finished"
    STOPPED = "stopped"
    """Ended early by a moderator: there is no winner."""


class Party(NamedTuple):
    """A party is the parent record. Each entrant plays at a private table that names it."""

    id: int
    place: Place
    rules: Rules
    minutes: int
    opener_id: int | None
    deadline: float
    """When the current stage ends."""
    stage: Stage = Stage.OPEN
    message_id: int | None = None
    uncounted: bool = False
    """Whether a reset came in mid-party, so that it counts nowhere."""
    language: str | None = None
    opened_at: float | None = None
    series_id: int | None = None
    """If `Play again` opened it, the id of the first party in that series."""
    left_out: frozenset[int] | None = None
    """Once it is over, the games of the entrants who were excluded or deleted when it ended."""

    @property
    def is_owed_a_finale(self) -> bool:
        """Whether it ran for so long that its scoreboard has probably scrolled away."""
        ran_for = self.deadline - (self.opened_at or self.deadline)
        return (
            self.stage is Stage.FINISHED and ran_for > _FINALE_AFTER_SECONDS and self.place.may_post
        )

    @property
    def is_over(self) -> bool:
        return self.stage in (Stage.FINISHED, Stage.STOPPED)

    @property
    def is_on(self) -> bool:
        """Whether people can still play. For a moment as it ends, it is neither on nor over."""
        return self.stage in (Stage.OPEN, Stage.LAST_CALL)

    @property
    def allowance(self) -> int:
        """The seconds that the current stage lasts."""
        return self.minutes * 60 if self.stage is Stage.OPEN else GRACE_SECONDS


@dataclass
class PartyIsOn(Refused):
    """The channel already has a party."""

    party: Party


class Entrant(NamedTuple):
    """An entrant is one person's part in a party, as far as the scoreboard needs it."""

    game_id: int
    user_id: int | None
    name: str
    phase: Phase
    total: int
    has_played: bool
    has_shut: bool
    counts: bool

    @classmethod
    def at(cls, table: Table) -> "Entrant":
        game = table.game
        seat = table.game.seats[0]
        # Deleting one's data in mid-play wipes the boxes. As at a table, that denies nobody their
        # win.
        has_played = game.phase is Phase.CLOSED or any(box.rolls for box in game.boxes)
        has_shut = any(box.ending is Ending.SHUT for box in game.boxes)
        counts = not table.uncounted
        return cls(
            table.id,
            seat.user_id,
            seat.name,
            game.phase,
            game.total(0),
            has_played,
            has_shut,
            counts,
        )


class PartyResults:
    """These are everyone's scores in a party, as of one moment.

    The scoreboard, the list and the saved wins all come from here, so they agree. Entrants who are
    excluded or deleted when the party ends are `left_out`: they hold no rank, then or ever. Anyone
    who is `hidden` later keeps their rank, and loses only their name. Both sets hold game ids.
    """

    def __init__(
        self,
        entrants: Iterable[Entrant],
        left_out: Set[int] = frozenset(),
        hidden: Set[int] = frozenset(),
    ) -> None:
        self.everyone = list(entrants)
        self.left_out = frozenset(left_out)
        self.entrants = [
            each._replace(user_id=None, name="") if each.game_id in hidden else each
            for each in self.everyone
            if each.game_id not in left_out
        ]
        self.finished = sorted(
            (each for each in self.entrants if each.phase is Phase.FINISHED),
            key=lambda each: (each.total, not each.has_played, each.game_id),
        )
        """The best comes first."""
        self.playing = sum(each.phase is Phase.PLAYING for each in self.everyone)

    @property
    def listed(self) -> list[Entrant]:
        """Everyone, for the full list: those who have finished, and then the rest."""
        return self.finished + [
            each for each in self.entrants if each.phase not in (Phase.FINISHED, Phase.CLOSED)
        ]

    def of(self, user_id: int) -> Entrant | None:
        return next((each for each in self.everyone if each.user_id == user_id), None)

    def rank(self, total: int) -> int:
        """Return the rank of a total, among those who have finished. Ties rank 1, 1, 3."""
        return bisect_left(self.finished, total, key=lambda each: each.total) + 1

    def target(self, total: int) -> int | None:
        """Return the most that someone on `total` can add and still lead, or else tie, or None."""
        if not self.finished or total > self.finished[0].total:
            return None
        return max(self.finished[0].total - total - 1, 0)

    @property
    def winners(self) -> list[Entrant]:
        """Those with the lowest total. Nobody wins without rolling."""
        return [
            each
            for each in self.finished
            if each.has_played and each.total == self.finished[0].total
        ]

    @property
    def is_contest(self) -> bool:
        """Whether a win counts: two or more people played."""
        return bool(self.winners) and sum(each.has_played for each in self.everyone) > 1


def ticket_for(secret: bytes, party_id: int, user_id: int) -> bytes:
    """Marks an entry as used without naming the player, so it can outlast a deletion."""
    return hmac.digest(secret, f"party:{party_id}:{user_id}".encode(), "sha256")
