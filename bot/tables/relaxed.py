"""This module defines the relaxed game, for friends who are not there at the same time."""

from collections.abc import Hashable

from bot.game import timing
from bot.game.game import MAX_RELAXED_GAMES
from bot.game.table import Table
from bot.tables.public import Public


class Relaxed(Public):
    """A relaxed game is a public one with a day for each move. A channel can have any number."""

    ping_after = 0
    most_per_player = MAX_RELAXED_GAMES

    def slot(self, table: Table) -> Hashable:
        return table.kind, table.id

    def allowance(self, table: Table) -> float:
        return timing.RELAXED_SECONDS
