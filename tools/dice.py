"""Dice for tests, screenshots and benchmarks."""

import random
from collections import deque
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class ScriptedDice:
    """Throws what was loaded, in order, and seeded random dice once that runs out."""

    def __init__(self, *throws: tuple[int, int], seed: int = 0) -> None:
        self._throws = deque(throws)
        self._random = random.Random(seed)

    def load(self, *throws: tuple[int, int]) -> None:
        self._throws = deque(throws)

    def throw(self) -> tuple[int, int]:
        return (
            self._throws.popleft()
            if self._throws
            else (self._random.randint(1, 6), self._random.randint(1, 6))
        )

    def pick(self, options: Sequence[T]) -> T:
        return self._random.choice(options)
