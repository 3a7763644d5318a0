"""This module defines the daily puzzle and the practice puzzle as kinds of game."""

from bot.game.game import Game, Phase
from bot.game.table import Table
from bot.tables.connection import Outage
from bot.tables.daily import Daily
from bot.tables.kind import TableKind
from bot.tables.practice import Practice

_LATE_CARD_SECONDS = 1


class _Timed(TableKind):
    """A timed game counts the seconds from its first card to its last flip."""

    def after_outage(self, outage: Outage, table: Table, now: float) -> Table:
        """A time is ranked against others, so it gets back only what was surely lost."""
        lost = max(outage.seconds - outage.unsure_seconds, min(outage.seconds, 0))
        started_at = min((table.started_at or now) + lost, now)
        return super().after_outage(outage, table, now)._replace(started_at=started_at)

    def waits_for_its_card(self, before: Table | None, table: Table) -> bool:
        return before is None or before.game.phase is Phase.LOBBY

    def with_clock_restarted(self, table: Table, now: float) -> Table:
        if now - (table.started_at or 0) > _LATE_CARD_SECONDS:
            return table._replace(started_at=now)
        return table


class PuzzleAttempt(_Timed, Daily):
    """This is one player's attempt at the day's puzzle."""

    def dated(self, table: Table, now: float) -> Table:
        return super().dated(table, now)._replace(started_at=now)

    def begin(self, table: Table) -> Game:
        """The game is dealt already, by `Puzzle.begin`."""
        return table.game


class PracticePuzzle(_Timed, Practice):
    """This is a puzzle that counts for nothing."""
