"""These are the bot's only sources of chance."""

import random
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


class SeededDice:
    """These dice follow from a seed, so the same puzzle is made again after a restore."""

    def __init__(self, seed: bytes) -> None:
        self._random = random.Random(seed)

    def throw(self) -> tuple[int, int]:
        return self._random.randint(1, HIGHEST_FACE), self._random.randint(1, HIGHEST_FACE)

    def pick(self, options: Sequence[T]) -> T:
        return self._random.choice(options)
