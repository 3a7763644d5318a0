"""The daily box: one private attempt, on the day's dice, which counts on the daily board alone."""

from datetime import date

from bot.game import daily, turns
from bot.game.calendar import DAY_SECONDS
from bot.game.errors import DailyUsed
from bot.game.game import Game
from bot.game.rules import Dice
from bot.game.table import Table
from bot.tables.kind import TableKind


class Daily(TableKind):
    has_fixed_end = is_kept = True

    def dated(self, table: Table, now: float) -> Table:
        """It is today's, and keeps its deadline whatever becomes of the time zone."""
        calendar = self._store.servers[table.community_id].calendar
        day = table.day or calendar.date_at(now)
        return table.changed(day=day, deadline=table.deadline or calendar.end_of(day))

    def dice(self, table: Table) -> Dice:
        seed, boxes = daily.seed_for(self._store.secret, *_whose(table)[:2]), table.game.boxes
        return daily.DailyDice(seed, max(len(boxes) - 1, 0), len(boxes[-1].rolls) if boxes else 0)

    def allowance(self, table: Table) -> float:
        return DAY_SECONDS

    def run_out(self, table: Table) -> Game:
        """Unfinished, it has no result."""
        return turns.close(table.game)

    def ticket(self, table: Table) -> bytes:
        return daily.ticket_for(self._store.secret, *_whose(table))

    async def finished_attempt(self, table: Table) -> int | None:
        dailies = self._store.dailies
        finished = await dailies.finished_game(*_whose(table), table.kind)
        if not finished and await dailies.is_used(*_whose(table)[:2], self.ticket(table)):
            raise DailyUsed
        return finished


def _whose(table: Table) -> tuple[int, date, int]:
    """The community, the day and the player."""
    return table.community_id, table.day or date.min, table.game.seats[0].user_id or 0
