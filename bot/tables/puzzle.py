"""Puzzles, which are played against the clock: the day's, and those for practice."""

from datetime import date

from bot.game.game import Game
from bot.game.puzzle import Puzzle
from bot.game.recipes import Series
from bot.game.table import Kind, Table
from bot.recent import Recent
from bot.storage.store import Store
from bot.tables.connection import Outage
from bot.tables.daily import Daily
from bot.tables.kind import TableKind
from bot.tables.practice import Practice
from bot.workers import analyse

_REMEMBERED = 2000


class _Timed(TableKind):
    def after_outage(self, outage: Outage, table: Table, now: float) -> Table:
        """A time is ranked against others, so it gets back only what is known to have been lost."""
        lost = max(outage.seconds - outage.unsure_seconds, min(outage.seconds, 0))
        return (
            super()
            .after_outage(outage, table, now)
            ._replace(started_at=min((table.started_at or now) + lost, now))
        )

    def waits_for_its_card(self, before: Table | None, table: Table) -> bool:
        return before is None

    def with_clock_restarted(self, table: Table, now: float) -> Table:
        return table._replace(started_at=now) if now - (table.started_at or 0) > 1 else table

    def next_revision(self, before: Table | None, table: Table, now: float) -> Table:
        if before and table.game.boxes and len(table.game.box.flips) < len(before.game.box.flips):
            table = table._replace(tries=table.tries + 1)
        return super().next_revision(before, table, now)


class PuzzleAttempt(_Timed, Daily):
    """This is one player's attempt at the day's puzzle."""

    def dated(self, table: Table, now: float) -> Table:
        return super().dated(table, now)._replace(started_at=now)

    def begin(self, table: Table) -> Game:
        """It comes with its first roll, from `Puzzle.begin`."""
        return table.game


class PracticePuzzle(_Timed, Practice):
    """This is a puzzle that counts for nothing."""


class Puzzles:
    """Makes each puzzle once, away from the moves."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._made = Recent[tuple[int, date, int], Puzzle](_REMEMBERED)

    async def series(self, community_id: int) -> Series:
        return Series(
            self._store.secret,
            community_id,
            await self._store.servers.last_old_puzzle(community_id),
        )

    async def on(self, community_id: int, day: date, practice_id: int = 0) -> Puzzle:
        """The day's own, or else that of a practice game."""
        if (made := self._made.get(key := (community_id, day, practice_id))) is None:
            series = await self.series(community_id)
            made = await analyse(
                lambda: series.practice(day, practice_id) if practice_id else series.on(day)
            )
            self._made[key] = made
        return made

    async def of(self, table: Table) -> Puzzle:
        is_practice = table.kind is Kind.PRACTICE_PUZZLE
        return await self.on(
            table.community_id, table.day or date.min, table.id if is_practice else 0
        )
