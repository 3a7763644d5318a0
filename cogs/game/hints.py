"""Hints, in the games that give them."""

from bot.game import turns
from bot.game.errors import UnknownButton
from bot.ui.buttons import Hint
from cogs.game.drawing import Aside
from cogs.support.app import AppCog
from cogs.support.reply import Reply


class HintsCog(AppCog):
    async def cog_load(self) -> None:
        self.app.gate.route(Hint, self._hint)

    async def _hint(self, reply: Reply, button: Hint) -> None:
        table = await self.app.tables.get(button.game)
        if not self.app.tables.kind_of(table).gives_hints:
            raise UnknownButton
        if not table.is_as_at(button.revision):
            await self.app.screens.update(reply, table)
            return
        turns.require_turn(table.game, reply.user_id)
        await self.app.screens.update(reply, table, Aside.HINT)
