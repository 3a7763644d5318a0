"""`/shutbox board` and `/shutbox stop`: working out which game is meant, and doing it."""

from collections.abc import Sequence

from bot.game import exits
from bot.game.errors import GameOver, NoGameHere, NotModerator, NotSeated
from bot.game.party import Party
from bot.game.table import Table
from bot.ui import notices, party
from bot.ui.buttons import ChooseGame, Errand
from cogs.support.app import App
from cogs.support.reply import Reply


class WhichGame:
    def __init__(self, app: App) -> None:
        self._app = app

    async def run(self, reply: Reply, errand: Errand) -> None:
        match self._candidates(reply, errand):
            case [game]:
                await self._do(reply, errand, game)
            case several:
                labels = {
                    g.id: party.label(g) if isinstance(g, Party) else notices.table_label(g) for g in several
                }
                await reply.send(notices.which_game_card(ChooseGame(reply.user_id, errand), labels))

    async def chosen(self, reply: Reply, menu: ChooseGame) -> None:
        tables, parties = self._here(reply)
        here: list[Table | Party] = [*tables, *parties]
        game = next((each for each in here if str(each.id) == reply.choice), None)
        if game is None:
            raise GameOver
        await self._do(reply, menu.errand, game)

    def _here(self, reply: Reply) -> tuple[list[Table], list[Party]]:
        """Newest first."""
        held = self._app.parties.in_channel(reply.channel_id)
        return self._app.tables.in_play.shown_in(reply.channel_id)[::-1], [held] if held else []

    def _candidates(self, reply: Reply, errand: Errand) -> Sequence[Table | Party]:
        """The caller's own games, or else what holds the channel, or else the rest."""
        tables, parties = self._here(reply)
        if not (tables or parties):
            raise NoGameHere
        own = [table for table in tables if exits.is_playing(table.game, reply.user_id)]
        holder = self._app.tables.in_play.in_slot(reply.channel_id)
        shared: list[Table | Party] = [holder, *parties] if holder else [*parties]
        others = [table for table in tables if table is not holder]
        if errand is Errand.BOARD:
            return own or shared or others
        if reply.is_moderator and not any(self._is_at(table, reply.user_id) for table in own):
            return list({game.id: game for game in (*own, *shared, *others)}.values())  # any one can be ended
        if not own:
            raise NotModerator if parties and not holder else NotSeated
        return own

    def _is_at(self, table: Table, user_id: int) -> bool:
        """Whether they are playing it just now, and not over days or by a challenge yet to be answered."""
        return user_id in table.game.players and not self._app.tables.kind_of(table).is_slow

    async def _do(self, reply: Reply, errand: Errand, game: Table | Party) -> None:
        reply.game_id = game.id
        if isinstance(game, Table):
            await self._to_table(reply, errand, game)
        elif errand is Errand.BOARD:
            await self._app.scoreboards.post(reply, game)
        elif reply.is_moderator:
            await self._app.parties.stop(game.id)
            await reply.conclude(notices.party_stopped())
        else:
            raise NotModerator

    async def _to_table(self, reply: Reply, errand: Errand, table: Table) -> None:
        user_id, moderator = reply.user_id, reply.is_moderator
        if errand is Errand.BOARD:
            await self._app.screens.post(reply, table)
            return
        table = await self._app.tables.act(
            table.id, lambda game, _: exits.stop(game, user_id, moderator=moderator)
        )
        self._app.screens.redraw(table)
        await reply.conclude(notices.stopped(table, user_id, moderator=moderator))
