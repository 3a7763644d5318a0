"""This module defines practice as a kind of game."""

from bot.game import lobby, timing, turns
from bot.game.game import Game, Seat
from bot.game.table import Table
from bot.tables.kind import TableKind


class Practice(TableKind):
    """A practice game is private, and counts nowhere. It is cleared away after an idle hour."""

    can_be_stopped = True

    def allowance(self, table: Table) -> float:
        return timing.PRACTICE_SECONDS

    def run_out(self, table: Table) -> Game:
        return turns.close(table.game)

    def stop(self, game: Game, user_id: int, *, moderator: bool) -> Game:
        return game if game.is_over else turns.close(game)

    def again(self, table: Table, seat: Seat) -> Game:
        return lobby.deal(Game(table.game.rules, (seat,)), self._dice)
