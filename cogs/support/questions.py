"""This module makes sure that a question such as "Delete your data?" takes only one answer.

Someone can press `Cancel` and then `Yes` before the card has changed. The first press stands.
"""

from collections.abc import Awaitable, Callable

from bot.game.errors import Refused, UnknownButton, translatable
from bot.recent import Recent
from bot.storage.erasure import Erasures
from bot.ui import buttons
from bot.ui.buttons import Cancel, Id, Move, Verb
from bot.ui.layout import View
from bot.ui.words import say
from cogs.support.failures import Undelivered
from cogs.support.reply import Reply

_REMEMBERED = 4096
_TOO_LATE = translatable("It is too late to cancel: you had already confirmed.")


class Questions:
    """This remembers the first answer to each question, and refuses one that contradicts it.

    Its `filter` is one of the gate's. It knows which buttons are answers from `buttons.answer_in`.
    Ask a question with `bot.ui.notices.question_card`.
    """

    def __init__(self, erasures: Erasures) -> None:
        self._erasures = erasures
        self._answers = Recent[tuple[int, int, int], bool](_REMEMBERED)
        """The key is the card, the person, and for `Give up` the game's revision."""

    def filter(
        self, reply: Reply, button: Id, handle: Callable[[], Awaitable[None]]
    ) -> Awaitable[None]:
        if (is_yes := buttons.answer_in(button)) is not None:
            return self._answer(reply, button, is_yes, handle)
        if isinstance(button, Move) and button.verb is Verb.GIVE_UP:  # the question is asked again
            self._answers.forget((reply.card_id, reply.user_id, button.revision))
        return handle()

    async def cancel(self, reply: Reply, _: Cancel) -> None:
        """Answer a press of `Cancel`."""
        if await self._erasures.was_made(reply.card_id):  # it was confirmed before a restart
            raise Refused(_TOO_LATE)
        await reply.conclude(say("Cancelled. Nothing has changed."))

    async def _answer(
        self, reply: Reply, button: Id, is_yes: bool, handle: Callable[[], Awaitable[None]]
    ) -> None:
        earlier = self._answers.get(
            key := (reply.card_id, reply.user_id, getattr(button, "revision", 0))
        )
        if (
            earlier is None
            and is_yes
            and not isinstance(button, Move)
            and not _is_still_offered(reply)
        ):
            raise UnknownButton  # it was answered before a restart
        if earlier and not is_yes:
            raise Refused(_TOO_LATE)
        if earlier is False and is_yes:
            raise Refused("You had already cancelled, so nothing has changed.")
        self._answers[key] = is_yes
        try:
            await handle()
        except Exception as error:
            if earlier is None and not isinstance(error, Undelivered):
                self._answers.forget(key)  # nothing was done, so it is open again
            raise


def _is_still_offered(reply: Reply) -> bool:
    """Whether the pressed button is still on its message, which Discord sends with the click."""
    message = reply.interaction.message
    pressed = reply.interaction.custom_id
    parts = View.from_message(message).walk_children() if message else ()
    return any(getattr(part, "custom_id", None) == pressed for part in parts)
