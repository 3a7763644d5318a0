"""Gathers what a table's screen needs, and draws it."""

from dataclasses import replace
from datetime import date

from bot.game import daily
from bot.game.boards import DailyResult
from bot.game.game import Phase
from bot.game.table import Table
from bot.game.timing import Clock
from bot.storage.store import Store
from bot.thinking import prepare
from bot.ui.daily import daily_card
from bot.ui.emoji import Art
from bot.ui.layout import View
from bot.ui.lobby import lobby_card
from bot.ui.result import result_card
from bot.ui.turn import odds_target, turn_card


class TableCards:
    def __init__(self, store: Store, clock: Clock) -> None:
        self.art = Art()
        self._store, self._clock = store, clock

    async def table(self, table: Table) -> View:
        game = table.game
        if game.phase is Phase.LOBBY:
            return lobby_card(table, self.art)
        if game.phase is Phase.PLAYING:
            await prepare(game.rules.mode, [odds_target(game)])
            return turn_card(table, self.art)
        if table.day and game.phase is Phase.FINISHED:
            return daily_card(table, self.art, await self.daily_result(table, table.day))
        return result_card(table, self.art)

    async def daily_result(self, table: Table, day: date) -> DailyResult:
        store, calendar = self._store, self._store.servers[table.guild_id].calendar
        today, user_id = calendar.daily_at(self._clock()), table.game.seats[0].user_id
        await prepare(daily.RULES.mode, [None])
        return DailyResult(
            *await store.dailies.place(table.id),
            streak=await store.dailies.streak(table.guild_id, user_id, today) if user_id else 0,
            perfect=daily.perfect_total(daily.seed_for(store.secret, table.guild_id, day)),
            next_at=calendar.end_of(day) if day >= today else None,
        )


def without_names(table: Table) -> Table:
    """For a server whose AutoMod blocks a player's name."""
    seats = tuple(replace(seat, name=f"Player {n}") for n, seat in enumerate(table.game.seats, 1))
    return replace(table, game=replace(table.game, seats=seats))


Drawing = TableCards
"""Deprecated: use `TableCards`."""
