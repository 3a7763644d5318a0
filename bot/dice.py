"""The dice of live games come from the operating system's source of randomness."""

import secrets
from collections.abc import Sequence
from typing import TypeVar

from bot.game.rules import HIGHEST_FACE

T = TypeVar("T")


class HonestDice:
    """These dice are fair, and nobody can predict them."""

    def throw(self) -> tuple[int, int]:
        first, second = divmod(secrets.randbelow(HIGHEST_FACE**2), HIGHEST_FACE)
        return first + 1, second + 1

    def pick(self, options: Sequence[T]) -> T:
        return secrets.choice(options)
