"""The daily games give everyone in a community the same dice, which follow from a secret.

`DAILY_GAMES` describes each game once. Storage, the boards and the daily post all read it.
"""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from bot.game.box import Box
from bot.game.errors import translatable
from bot.game.game import Rules
from bot.game.opponents import perfect, play_out
from bot.game.rules import CLASSIC, HIGHEST_FACE
from bot.game.table import Kind, Table

RULES = Rules(CLASSIC, rounds=3)


class DailyGame(NamedTuple):
    """A daily game is played once a day. Each attempt ends in one figure, and the lowest wins."""

    kind: Kind
    """Its value is also the name of the game's command and of its leaderboard."""
    title: str
    button: str
    """The label of a button that opens the game."""
    goal: str
    """A few words on who wins, to go beside its title."""
    intro: str
    """The goal and the rule, for a newcomer."""
    figure: Callable[[Table], int]
    """Gives the figure of a finished attempt."""
    is_timed: bool = False
    """Whether the figure is a time in seconds. Otherwise it is a score."""


DAILY_BOX = DailyGame(
    Kind.DAILY,
    title=translatable("Daily box"),
    button=translatable("Daily box"),
    goal=translatable("lowest score wins"),
    intro=translatable(
        "Flip tiles to get the lowest score over three rounds. Everyone here has the same rolls."
    ),
    figure=lambda table: table.game.total(0),
)
DAILY_PUZZLE = DailyGame(
    Kind.PUZZLE,
    title=translatable("Daily puzzle"),
    button=translatable("Puzzle"),
    goal=translatable("fastest wins"),
    intro=translatable(
        "Flip all the tiles as fast as you can. You see every roll in advance, and there is always "
        "a way."
    ),
    figure=lambda table: table.seconds_taken,
    is_timed=True,
)
DAILY_GAMES = {game.kind: game for game in (DAILY_BOX, DAILY_PUZZLE)}


@dataclass
class DailyDice:
    """These are the dice of one round of the daily box, from its roll number `thrown` onwards.

    Everyone must get the same rolls across an upgrade too, so `throw` may never change.
    """

    seed: bytes
    box: int
    thrown: int = 0

    def throw(self) -> tuple[int, int]:
        digest = hmac.digest(self.seed, f"{self.box}:{self.thrown}".encode(), "sha256")
        self.thrown += 1
        first, second = divmod(int.from_bytes(digest) % HIGHEST_FACE**2, HIGHEST_FACE)
        return first + 1, second + 1


def seed_for(secret: bytes, community_id: int, day: date) -> bytes:
    return hmac.digest(secret, f"dice:{community_id}:{day}".encode(), "sha256")


def ticket_for(secret: bytes, kind: Kind, community_id: int, day: date, user_id: int) -> bytes:
    """Return the code that marks one player's attempt as used.

    It does not name the player, so it can outlast a deletion or a reset. Tickets are stored, so
    the way they are made may never change.
    """
    ticket = hmac.digest(secret, f"ticket:{community_id}:{day}:{user_id}".encode(), "sha256")
    return ticket if kind is Kind.DAILY else hmac.digest(ticket, kind.encode(), "sha256")


def perfect_total(seed: bytes) -> int:
    """Return the perfect bot's total on a day's dice. Like anyone else, it sees no roll early."""
    boxes = (
        play_out(Box.fresh(RULES.mode), perfect, DailyDice(seed, n)) for n in range(RULES.rounds)
    )
    return sum(box.score for box in boxes)
