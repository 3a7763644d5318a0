"""`/shutbox board` and `/shutbox stop`: working out which game is meant, and doing it."""

from bot.game import exits
from bot.game.errors import GameOver, NoGameHere, NotSeated
from bot.game.table import Table
from bot.ui import notices
from bot.ui.buttons import ChooseGame, Errand
from cogs.support.app import App
from cogs.support.reply import Reply


class Errands:
    def __init__(self, app: App) -> None:
        self._app = app

    async def run(self, reply: Reply, errand: Errand) -> None:
        match self._candidates(reply, errand):
            case [table]:
                await self._do(reply, errand, table)
            case several:
                labels = {table.id: notices.table_label(table) for table in several}
                await reply.send(notices.which_game_card(ChooseGame(reply.user_id, errand), labels))

    async def chosen(self, reply: Reply, menu: ChooseGame) -> None:
        here = {str(table.id): table for table in self._app.tables.shown_in(reply.channel_id)}
        if reply.choice not in here:
            raise GameOver
        await self._do(reply, menu.errand, here[reply.choice])

    def _candidates(self, reply: Reply, errand: Errand) -> list[Table]:
        """The caller's own games, or else the channel's table, or else the rest. Newest first."""
        tables = self._app.tables
        here = tables.shown_in(reply.channel_id)[::-1]
        if not here:
            raise NoGameHere
        if own := [table for table in here if exits.is_playing(table.game, reply.user_id)]:
            return own
        holder = tables.in_channel(reply.channel_id)
        if errand is Errand.BOARD:
            return [holder] if holder else here
        if not reply.is_moderator:
            raise NotSeated
        return sorted(here, key=lambda table: table is not holder)  # all, so that any one can be ended

    async def _do(self, reply: Reply, errand: Errand, table: Table) -> None:
        reply.game_id, user_id, moderator = table.id, reply.user_id, reply.is_moderator
        if errand is Errand.BOARD:
            await self._app.screens.post(reply, table)
            return
        table = await self._app.tables.act(
            table.id, lambda game, _: exits.stop(game, user_id, moderator=moderator)
        )
        self._app.screens.redraw(table)
        await reply.conclude(notices.stopped(table, user_id, moderator=moderator))
