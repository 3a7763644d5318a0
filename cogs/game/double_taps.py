"""This guard stops the second half of a double tap from pressing a button that was never seen.

A card can be redrawn between the two taps, and a different button is then under the finger.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.recent import Recent
from bot.tables.tables import Tables
from bot.ui import buttons
from bot.ui.buttons import Hint, Id, Move, PlayAgain, Verb
from cogs.game.cards.turn import Extra
from cogs.game.messages import TableMessages
from cogs.support import gate
from cogs.support.reply import Reply

GUARD_SECONDS = 0.5
"""A press is ignored if it comes this soon after the person's last one was answered."""
_LONGEST_GUARD_SECONDS = 3
"""However slow that answer is, the guard ends this long after the first press."""
_REMEMBERED = 2000

_EASILY_UNDONE = (
    # A puzzle is played against the clock, and none of these three can lose anything.
    buttons.PuzzleFlip,
    buttons.Undo,
    buttons.StartOver,
    buttons.BoardControl,
    buttons.DailyControl,
    buttons.HelpTab,
    buttons.LobbyOption,
    buttons.ReviewOf,
    buttons.ResultsPage,
)


@dataclass(slots=True)
class _Press:
    card_id: int
    interaction_id: int
    guards_until: float
    opened_id: int | None = None
    is_answered: bool = False

    def guards(self, card_id: int) -> bool:
        """Whether a press on this card, made now, would be this press's second tap."""
        if self.is_answered:
            is_its_own = card_id == self.opened_id
        else:  # the card that it opened can be on screen before the bot learns its id
            is_its_own = card_id > self.interaction_id
        return (is_its_own or card_id == self.card_id) and gate.press_clock() < self.guards_until


class DoubleTaps:
    """This filter on the gate answers a second tap by redrawing the card, and does nothing else."""

    def __init__(self, tables: Tables, messages: TableMessages) -> None:
        self._tables = tables
        self.messages = messages
        self._latest = Recent[int, _Press](_REMEMBERED)
        """Each person's latest press."""

    async def filter(self, reply: Reply, button: Id, handle: Callable[[], Awaitable[None]]) -> None:
        if await self._absorb(reply, button):
            return
        press = _Press(
            reply.card_id, reply.interaction.id, gate.press_clock() + _LONGEST_GUARD_SECONDS
        )
        self._latest[reply.user_id] = press
        try:
            await handle()
        finally:
            press.opened_id = reply.sent_id
            press.is_answered = True
            press.guards_until = min(press.guards_until, gate.press_clock() + GUARD_SECONDS)

    async def _absorb(self, reply: Reply, button: Id) -> bool:
        """Answer a press that came too soon to be meant, and do nothing else.

        False if it is to go ahead.
        """
        previous = self._latest.get(reply.user_id)
        if not (previous and previous.guards(reply.card_id)) or isinstance(button, _EASILY_UNDONE):
            return False
        if not isinstance(button, Move | Hint | PlayAgain):
            await reply.acknowledged()
            return True
        table = await self._tables.get(button.game)
        if isinstance(button, Move) and button.verb in (Verb.KEEP_PLAYING, Verb.COME_BACK):
            return False
        is_asking = (
            isinstance(button, Move)
            and button.verb is Verb.YES_GIVE_UP
            and table.is_as_at(button.revision)
        )
        if table.message_id in (None, reply.card_id):
            await self.messages.update(reply, table, Extra.GIVING_UP if is_asking else None)
        else:
            await reply.acknowledged()
        return True
