"""Gathers the facts that a daily box's or a puzzle's card needs, and draws it."""

from datetime import date

from bot.game import daily, turns
from bot.game.boards import DailyResult
from bot.game.game import Phase
from bot.game.table import Kind, Table
from bot.ui.layout import View
from bot.workers import prepare
from cogs.daily.box_cards import daily_card, unfinished_card
from cogs.daily.puzzle_cards import practised_card, puzzle_card, solved_card
from cogs.game.cards.turn import Extra
from cogs.game.drawer import TableDrawer
from cogs.support.app import App


class DailyDrawer(TableDrawer):
    """This draws a daily box, with its result compared to everyone else's."""

    async def _draw(self, table: Table, extra: Extra | None, teach: bool) -> View:
        if table.day and table.game.phase is Phase.FINISHED:
            return daily_card(table, self.app.art, await daily_result(self.app, table, table.day))
        if table.game.is_over and table.game.seats[0].user_id:
            return unfinished_card(table)
        return await super()._draw(table, extra, teach)


class PuzzleDrawer(DailyDrawer):
    """This draws a daily puzzle or a practice puzzle."""

    async def _draw(self, table: Table, extra: Extra | None, teach: bool) -> View:
        if table.game.phase is Phase.PLAYING:
            puzzle = await self._tables.puzzles.of(table)
            clock = table.kind is Kind.PUZZLE and self._shows_clock(table)
            return puzzle_card(table, puzzle, self.app.art, teach=teach, show_clock=clock)
        if table.kind is Kind.PRACTICE_PUZZLE:
            if table.game.phase is not Phase.FINISHED:
                return await TableDrawer._draw(self, table, extra, teach)
            today = Table.at(table.place, 0, Kind.PUZZLE, table.game)
            is_open = await self._tables.is_still_to_play(today)
            return practised_card(table, self.app.art, has_daily_to_play=is_open)
        if table.day and table.game.boxes and not table.game.box.standing:
            return solved_card(table, self.app.art, await daily_result(self.app, table, table.day))
        return await super()._draw(table._replace(game=turns.close(table.game)), extra, teach)


async def daily_result(app: App, table: Table, day: date) -> DailyResult:
    store = app.store
    community_id = table.community_id
    calendar = store.servers[community_id].calendar
    today = calendar.date_at(app.clock())
    user_id = table.game.seats[0].user_id or 0
    other = Kind.PUZZLE if table.kind is Kind.DAILY else Kind.DAILY
    await prepare(daily.RULES.mode, [None])
    return DailyResult(
        *await store.dailies.place(community_id, table.id),
        streak=(await store.dailies.record(community_id, user_id, today)).streak,
        perfect=daily.perfect_total(daily.seed_for(store.secret, community_id, day)),
        next_at=calendar.end_of(day) if day >= today else None,
        at=app.clock(),
        has_other_to_play=await app.tables.is_still_to_play(table._replace(kind=other, day=today)),
    )
