"""`Cancel`, on every card that asks "are you sure?"."""

from bot.ui.buttons import Cancel
from bot.ui.notices import already_confirmed, cancelled_card, too_late_card
from cogs.support.app import AppCog
from cogs.support.reply import Reply


class CancelCog(AppCog):
    async def cog_load(self) -> None:
        self.app.gate.route(Cancel, self._cancel)

    async def _cancel(self, reply: Reply, _: Cancel) -> None:
        if not self.app.answers.cancel(reply.card_id):
            await reply.conclude(already_confirmed())
        elif await self.app.erasures.was_confirmed(reply.card_id):
            await reply.edit(too_late_card())
        else:
            await reply.edit(cancelled_card())
