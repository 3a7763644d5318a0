"""A table in a channel, which anyone can watch."""

from collections.abc import Hashable

from bot.game import lobby, timing, turns
from bot.game.game import Game, Phase, Seat
from bot.game.table import Table
from bot.tables._kind import TableKind


class Public(TableKind):
    is_public = counts = True

    def slot(self, table: Table) -> Hashable:
        return table.channel_id

    def allowance(self, table: Table) -> float:
        if table.game.phase is Phase.LOBBY:
            return timing.LOBBY_SECONDS
        return self._store.servers[table.guild_id].turn_seconds or self._turn_seconds

    def run_out(self, table: Table) -> Game:
        """A game that nobody ever saw counts for nothing."""
        if table.game.phase is Phase.LOBBY or table.message_id is None:
            return turns.close(table.game)
        return turns.time_out(table.game)

    def again(self, table: Table, seat: Seat) -> Game:
        return lobby.rematch(table.game, seat, self._dice)
