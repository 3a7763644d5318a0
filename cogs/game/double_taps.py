"""A card can redraw between the two halves of a double tap. The second must not press what is now there."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.game.table import Table
from bot.recent import Recent
from bot.tables.tables import Tables
from bot.ui import buttons
from bot.ui.buttons import Hint, Id, Move, PlayAgain, Verb
from cogs.game.cards.turn import Extra
from cogs.game.messages import TableMessages
from cogs.support.reply import Reply

GUARD_SECONDS, _LONGEST_GUARD_SECONDS = 0.5, 3
"""After a press is answered, and after it is made."""
_REMEMBERED = 2000

_EASILY_UNDONE = (
    buttons.PuzzleFlip,  # the guard would slow a player who has a plan
    buttons.BoardControl,
    buttons.DailyControl,
    buttons.HelpPage,
    buttons.HelpTab,
    buttons.LobbyOption,
    buttons.ReviewOf,
    buttons.ReviewPage,
    buttons.StandingsPage,
)


@dataclass(slots=True)
class _Press:
    card_id: int
    interaction_id: int
    guards_until: float
    opened_id: int | None = None
    is_answered: bool = False

    def guards(self, card_id: int) -> bool:
        # Until it is answered, any newer card may be its own, on the screen before Discord's word is here.
        is_its_own = card_id == self.opened_id if self.is_answered else card_id > self.interaction_id
        return (is_its_own or card_id == self.card_id) and time.monotonic() < self.guards_until


class DoubleTaps:
    def __init__(self, tables: Tables, messages: TableMessages) -> None:
        self._tables, self.messages = tables, messages
        self._latest = Recent[int, _Press](_REMEMBERED)
        """Each person's latest press."""

    async def filter(self, reply: Reply, button: Id, handle: Callable[[], Awaitable[None]]) -> None:
        if await self._absorb(reply, button):
            return
        press = _Press(reply.card_id, reply.interaction.id, time.monotonic() + _LONGEST_GUARD_SECONDS)
        self._latest[reply.user_id] = press
        try:
            await handle()
        finally:
            press.opened_id, press.is_answered = reply.sent_id, True
            press.guards_until = min(press.guards_until, time.monotonic() + GUARD_SECONDS)

    async def _absorb(self, reply: Reply, button: Id) -> bool:
        """Answer a press that came too soon to be meant, and do nothing else. False if it is to go ahead."""
        previous = self._latest.get(reply.user_id)
        if not (previous and previous.guards(reply.card_id)) or isinstance(button, _EASILY_UNDONE):
            return False
        if not isinstance(button, Move | Hint | PlayAgain | buttons.StartOver):
            await reply.acknowledged()
            return True
        table = await self._tables.get(button.game)
        if isinstance(button, Move) and self._cannot_be_regretted(table, button):
            return False
        is_asking = (
            isinstance(button, Move) and button.verb is Verb.YES_GIVE_UP and table.is_as_at(button.revision)
        )
        if table.message_id in (None, reply.card_id):
            await self.messages.update(reply, table, Extra.GIVING_UP if is_asking else None)
        else:
            await reply.acknowledged()
        return True

    def _cannot_be_regretted(self, table: Table, move: Move) -> bool:
        if move.verb is Verb.FLIP and table.game.boxes:
            return len(table.game.box.legal_flips) == 1
        return move.verb in (Verb.KEEP_PLAYING, Verb.COME_BACK)
