"""Live dice, from the operating system's source of randomness."""

import secrets
from collections.abc import Sequence
from typing import TypeVar

from bot.game.rules import HIGHEST_FACE

T = TypeVar("T")

_THROWS = HIGHEST_FACE**2


class HonestDice:
    def throw(self) -> tuple[int, int]:
        # 252 nearly fills a byte, so the system is seldom asked twice. It divides evenly into 36 throws.
        first, second = divmod(secrets.randbelow(7 * _THROWS) % _THROWS, HIGHEST_FACE)
        return first + 1, second + 1

    def pick(self, options: Sequence[T]) -> T:
        return secrets.choice(options)
