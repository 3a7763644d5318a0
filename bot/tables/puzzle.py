"""The daily puzzle: an attempt like the daily box's, against the clock."""

from datetime import date

from bot.game import puzzle
from bot.game.game import Game
from bot.game.puzzle import Puzzle
from bot.game.table import Table
from bot.recent import Recent
from bot.storage.store import Store
from bot.tables.daily import Daily
from bot.tables.line import Outage
from bot.workers import analyse

_REMEMBERED = 2000


class PuzzleAttempt(Daily):
    def dated(self, table: Table, now: float) -> Table:
        return super().dated(table, now).changed(started_at=now)

    def begin(self, table: Table) -> Game:
        """It comes with its first roll, from `Puzzle.begin`."""
        return table.game

    def ticket(self, table: Table) -> bytes:
        return puzzle.ticket_for(super().ticket(table))

    def after(self, outage: Outage, table: Table, now: float) -> Table:
        """A time is ranked against others, so it gets back only what is known to have been lost."""
        lost = max(outage.seconds - outage.unsure, min(outage.seconds, 0))
        return table.changed(started_at=min((table.started_at or now) + lost, now))

    def waits_for_its_card(self, before: Table | None, table: Table) -> bool:
        return before is None

    def from_now(self, table: Table, now: float) -> Table:
        return table.changed(started_at=now) if now - (table.started_at or 0) > 1 else table

    def next_revision(self, before: Table | None, table: Table, now: float) -> Table:
        if before and table.game.boxes and len(table.game.box.flips) < len(before.game.box.flips):
            table = table.changed(tries=table.tries + 1)
        return super().next_revision(before, table, now)


class Puzzles:
    """Makes each community's puzzle once, away from the moves."""

    def __init__(self, store: Store) -> None:
        self._secret = store.secret
        self._made = Recent[tuple[int, date], Puzzle](_REMEMBERED)

    async def on(self, community_id: int, day: date) -> Puzzle:
        if (made := self._made.get(key := (community_id, day))) is None:
            made = self._made[key] = await analyse(lambda: puzzle.make(self._secret, *key))
        return made

    async def of(self, table: Table) -> Puzzle:
        return await self.on(table.community_id, table.day or date.min)
