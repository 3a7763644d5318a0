"""`Yes` and `Cancel` on one question can cross. The first to arrive stands, and both cards say so."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.recent import Recent
from bot.storage.erasure import Erasures
from bot.ui.buttons import Cancel
from bot.ui.refusals import Refused
from bot.ui.words import say
from cogs.support.reply import Reply

_REMEMBERED = 256


class Questions:
    def __init__(self, erasures: Erasures) -> None:
        self._erasures = erasures
        self._by_card = Recent[int, bool](_REMEMBERED)

    async def cancel(self, reply: Reply, _: Cancel) -> None:
        if self._answer(reply.card_id, False):
            await reply.conclude(say("It is too late to cancel: you had already confirmed."))
        elif await self._erasures.was_made(reply.card_id):
            await reply.conclude(
                say("It is too late to cancel. You had already confirmed, so the data is deleted.")
            )
        else:
            await reply.conclude(say("Cancelled. Nothing has changed."))

    @contextmanager
    def confirming(self, card_id: int) -> Iterator[None]:
        """Put it around doing what was asked. If that fails, the question is open again."""
        if not self._answer(card_id, True):
            raise Refused("You had already cancelled, so nothing has changed.")
        try:
            yield
        except Exception:
            self._by_card.forget(card_id)
            raise

    def _answer(self, card_id: int, is_yes: bool) -> bool:
        """The answer that stands."""
        if self._by_card.get(card_id) is None:
            self._by_card[card_id] = is_yes
        return bool(self._by_card.get(card_id))
