"""Hints, in the games that give them."""

from bot.game import turns
from bot.game.errors import UnknownButton
from bot.thinking import prepare
from bot.ui.buttons import Hint
from bot.ui.hint import hint_card
from cogs.support.app import AppCog
from cogs.support.reply import Reply


class HintsCog(AppCog):
    async def cog_load(self) -> None:
        self.app.gate.route(Hint, self._hint)

    async def _hint(self, reply: Reply, button: Hint) -> None:
        table = await self.app.tables.get(button.game)
        if not self.app.tables.kind_of(table).gives_hints:
            raise UnknownButton
        if table.revision != button.revision:
            await self.app.screens.update(reply, table)
            return
        turns.require_turn(table.game, reply.user_id)
        await prepare(table.game.rules.mode, [None])
        await reply.send(hint_card(table.game.box))
