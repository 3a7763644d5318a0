"""The daily box: the same dice for everyone in a server, derived from a secret."""

import hmac
from dataclasses import dataclass
from datetime import date

from bot.game.box import Box
from bot.game.game import Rules
from bot.game.opponents import perfect, play_out
from bot.game.rules import CLASSIC, HIGHEST_FACE

RULES = Rules(CLASSIC, rounds=3)


@dataclass
class DailyDice:
    """The dice of one of the day's boxes, from its roll number `thrown` onwards."""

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


def ticket_for(secret: bytes, community_id: int, day: date, user_id: int) -> bytes:
    """Marks an attempt as used without naming the player, so it can outlast a deletion or a reset."""
    return hmac.digest(secret, f"ticket:{community_id}:{day}:{user_id}".encode(), "sha256")


def perfect_total(seed: bytes) -> int:
    """What the least-expected-score player makes of the day's dice, without seeing them early."""
    boxes = (play_out(Box.fresh(RULES.mode), perfect, DailyDice(seed, n)) for n in range(RULES.rounds))
    return sum(box.score for box in boxes)
