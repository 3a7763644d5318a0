"""Where luck comes from. The game asks for it and never makes its own."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class Dice(Protocol):
    def throw(self) -> tuple[int, int]:
        """Throw two dice. A roll of one die uses the first."""


class Chance(Dice, Protocol):
    def pick(self, options: Sequence[T]) -> T:
        """Choose at random, for the easy opponent."""
