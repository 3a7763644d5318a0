"""This module defines the daily box as a kind of game."""

from collections.abc import Hashable
from datetime import date

from bot.game import daily, timing, turns
from bot.game.calendar import DAY_SECONDS
from bot.game.errors import DailyUsed, Refused
from bot.game.game import Game
from bot.game.rules import Dice
from bot.game.table import Table
from bot.tables.kind import TableKind


class Daily(TableKind):
    """A daily game is private, has one attempt a day, and counts only on the daily boards."""

    has_fixed_end = True
    is_kept = True

    def slot(self, table: Table) -> Hashable:
        """Each day has its own, so that yesterday's game can be finished beside today's."""
        return table.kind, *_whose(table)

    def dated(self, table: Table, now: float) -> Table:
        """Give a new attempt today's date.

        Its deadline then holds even if the time zone changes.
        """
        calendar = self._store.servers[table.community_id].calendar
        day = table.day or calendar.date_at(now)
        deadline = table.deadline or calendar.end_of(day) + timing.AFTER_MIDNIGHT_SECONDS
        return table._replace(day=day, deadline=deadline)

    async def require_open(self, table: Table, now: float) -> None:
        """Refuse while the clock is behind, as the attempt would be at a day that is long over."""
        if await self._store.dailies.is_clock_behind(table.community_id, now):
            raise Refused(
                "The bot's clock is wrong, so it cannot tell which day it is. "
                "Ask whoever runs the bot to correct it."
            )

    def dice(self, table: Table) -> Dice:
        community_id, day, _ = _whose(table)
        seed = daily.seed_for(self._store.secret, community_id, day)
        if not (boxes := table.game.boxes):
            return daily.DailyDice(seed, box=0)
        return daily.DailyDice(seed, box=len(boxes) - 1, thrown=len(boxes[-1].rolls))

    def allowance(self, table: Table) -> float:
        return DAY_SECONDS

    def run_out(self, table: Table) -> Game:
        """An attempt that was not finished in time has no result."""
        return turns.close(table.game)

    def ticket(self, table: Table) -> bytes:
        return daily.ticket_for(self._store.secret, table.kind, *_whose(table))

    async def finished_attempt(self, table: Table) -> int | None:
        dailies = self._store.dailies
        finished = await dailies.finished_game(*_whose(table), table.kind)
        if not finished and await dailies.is_used(*_whose(table)[:2], self.ticket(table)):
            raise DailyUsed
        return finished


def _whose(table: Table) -> tuple[int, date, int]:
    """The community, the day and the player."""
    return table.community_id, table.day or date.min, table.game.seats[0].user_id or 0
