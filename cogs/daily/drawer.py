"""These drawers gather the facts that a daily box's or a puzzle's card needs, and draw it."""

from abc import ABC, abstractmethod
from contextlib import suppress
from datetime import date

from bot.game import daily
from bot.game.boards import Board, BoardQuery, DailyResult
from bot.game.daily import DAILY_GAMES
from bot.game.errors import NoSuchGame
from bot.game.game import Phase
from bot.game.parting import first_parting
from bot.game.table import Kind, Table
from bot.ui.layout import View
from bot.ui.names import person
from bot.workers import prepare
from cogs.daily import box_cards, puzzle_cards
from cogs.daily.result_lines import unfinished_card
from cogs.game.cards.turn import Extra
from cogs.game.drawer import TableDrawer


class DailyDrawer(TableDrawer, ABC):
    """This is the base of each daily game's drawer. It compares a result with the others."""

    @abstractmethod
    async def shared_card(self, table: Table) -> View:
        """Draw a finished attempt for the whole channel, giving nothing away."""

    async def _result(self, table: Table) -> DailyResult:
        rankings = self._store.rankings
        community_id = table.community_id
        user_id = table.game.seats[0].user_id or 0
        day = table.day or date.min
        today = self._today(table)
        is_same_week = day.isocalendar()[:2] == today.isocalendar()[:2]
        week = BoardQuery.daily(community_id, Board.STANDINGS, today if is_same_week else day)
        attempts = [Table.at(table.place, 0, kind, table.game) for kind in DAILY_GAMES]
        return DailyResult(
            day=await rankings.page(
                BoardQuery.daily(community_id, Board(table.kind), day), 1, user_id
            ),
            week=await rankings.page(week, 1, user_id),
            streak=await self._streak(table),
            at=self.app.clock(),
            next_at=self._store.servers[community_id].calendar.end_of(day)
            if day >= today
            else None,
            still_to_play=[
                each.kind for each in attempts if await self._tables.is_still_to_play(each)
            ],
        )

    async def _streak(self, table: Table) -> int:
        user_id = table.game.seats[0].user_id or 0
        return (
            await self._store.dailies.record(table.community_id, user_id, self._today(table))
        ).streak

    def _today(self, table: Table) -> date:
        return self._store.servers[table.community_id].calendar.date_at(self.app.clock())


class BoxDrawer(DailyDrawer):
    """This draws a daily box. Its turns look like any other game's."""

    async def shared_card(self, table: Table) -> View:
        return box_cards.shared_card(table, await self._streak(table), await self._perfect(table))

    async def _draw(self, table: Table, extra: Extra | None, teach: bool) -> View:
        if table.game.phase is Phase.FINISHED:
            result = await self._result(table)
            perfect = await self._perfect(table)
            parting = await self._parting(table)
            return box_cards.daily_card(table, self.app.art, result, perfect, parting, teach=teach)
        if table.game.is_over and table.game.seats[0].user_id:
            return unfinished_card(table)
        return await super()._draw(table, extra, teach)

    async def _perfect(self, table: Table) -> int:
        await prepare(daily.RULES.mode, [None])
        seed = daily.seed_for(self._store.secret, table.community_id, table.day or date.min)
        return daily.perfect_total(seed)

    async def _parting(self, table: Table) -> str | None:
        if rival_game_id := await self._store.dailies.best_rival(table):
            with suppress(NoSuchGame):  # its player is just deleting their data
                rival = (await self._tables.get(rival_game_id)).game
                if parting := first_parting(table.game, rival):
                    seat = rival.seats[0]
                    name = self._store.names.newest(
                        table.community_id, seat.user_id or 0, seat.name
                    )
                    return box_cards.parting_line(parting, person(name))
        return None


class PuzzleDrawer(DailyDrawer):
    """This draws a daily puzzle or a practice puzzle."""

    async def shared_card(self, table: Table) -> View:
        return puzzle_cards.shared_card(table, await self._streak(table))

    async def _draw(self, table: Table, extra: Extra | None, teach: bool) -> View:
        art = self.app.art
        is_daily = table.kind is Kind.PUZZLE
        if table.game.phase is Phase.PLAYING and table.puzzle:
            offer_levels = not is_daily and await self._store.games.newcomers.has_solved_a_puzzle(
                table.community_id, table.game.seats[0].user_id or 0
            )
            return puzzle_cards.puzzle_card(
                table,
                table.puzzle,
                art,
                show_deadline=self._shows_clock(table),
                offer_levels=offer_levels,
            )
        if table.game.phase is not Phase.FINISHED:
            return unfinished_card(table) if is_daily else puzzle_cards.closed_practice_card()
        if is_daily:
            return puzzle_cards.solved_card(table, art, await self._result(table), teach=teach)
        todays = Table.at(table.place, 0, Kind.PUZZLE, table.game)
        is_open = await self._tables.is_still_to_play(todays)
        return puzzle_cards.practised_card(table, art, has_daily_to_play=is_open)
