"""`Yes` and `Cancel` on one question can cross. The first to arrive stands, and both cards say so."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.game.errors import AlreadyCancelled
from bot.recent import Recent

_REMEMBERED = 256


class Answers:
    def __init__(self) -> None:
        self._by_card = Recent[int, bool](_REMEMBERED)

    def cancel(self, card_id: int) -> bool:
        """False if it is too late."""
        return not self._by_card.setdefault(card_id, False)

    @contextmanager
    def confirming(self, card_id: int) -> Iterator[None]:
        """Put it around doing what was asked. If that fails, the question is open again."""
        if not self._by_card.setdefault(card_id, True):
            raise AlreadyCancelled
        try:
            yield
        except Exception:
            self._by_card.pop(card_id, None)
            raise
