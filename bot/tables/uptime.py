"""This module notes in the database that the bot is up, so that it can tell how long it was
away.
"""

import time
from contextlib import suppress
from math import inf

from bot.storage.absences import SHORTEST_SECONDS
from bot.storage.errors import NotSaved
from bot.storage.store import Store
from bot.tables.connection import Outage
from bot.tables.referee import Referee

_MARK_SECONDS = 10
_IDLE_MARK_SECONDS = 30
"""The mark is made less often while no game is on."""


class Uptime:
    """This leaves a mark of the time every few seconds, and records any long gap as an absence.

    Call `load` at the start, and `mark` at every tick.
    """

    def __init__(self, store: Store, referee: Referee) -> None:
        self._store = store
        self._referee = referee
        self._connection = referee.connection
        self.up_at = 0.0
        """The wall time of the last mark, or 0 if the bot has never run."""
        self._latest_up_at = 0.0
        """The highest that it has ever been. The two differ once the clock has been set back."""
        self._skipped = 0.0
        self._marked_at = -inf
        self._unwritable_since: float | None = None

    async def load(self) -> set[int]:
        """Account for the time since the last run. Return the games that it left unseen."""
        notes = self._store.notes
        now = self._referee.clock()
        self.up_at = float(await notes.get("up_at") or 0)
        self._latest_up_at = float(await notes.get("latest_up_at") or self.up_at)
        unsure = float(await notes.get("down_by") or 0) - self.up_at
        self._connection.open(now - self.up_at if self.up_at else 0, max(unsure, 0))
        with suppress(NotSaved):
            await self.account_for_gap(now)
        return set(map(int, (await notes.get("unseen") or "").split()))

    def expect_step(self, seconds: float) -> None:
        """Count a coming step of the wall clock as time in which the bot was up, as in the demo."""
        self._connection.expect_step(seconds)
        self._skipped += seconds

    def mark_soon(self) -> None:
        self._marked_at = -inf

    async def mark(self, *, is_last: bool = False) -> None:
        """Note that the bot is up, if it is and a mark is due.

        The write also shows when a database that could not be written works again.
        """
        now = time.monotonic()
        gap = _MARK_SECONDS if self._referee.has_games else _IDLE_MARK_SECONDS
        is_up = self._connection.is_connected and not self._connection.outages
        if not is_up or (now < self._marked_at + gap and not is_last):
            return
        self._marked_at = now
        failing_since = self._unwritable_since
        self._unwritable_since = failing_since or now
        with suppress(NotSaved):  # it is logged when somebody's move fails
            await self._referee.saving(self._save(self._referee.clock(), is_last))
            self._unwritable_since = None
            if failing_since:
                self._connection.outages.append(Outage(now - failing_since))

    async def _save(self, now: float, is_last: bool) -> None:
        await self.account_for_gap(now)
        latest = max(now, self._latest_up_at)
        await self._store.notes.set_all(
            {
                "up_at": now,
                "latest_up_at": latest,
                "down_by": now if is_last else now + _MARK_SECONDS + 1,
                "unseen": " ".join(map(str, self._referee.unseen)),
            }
        )
        self.up_at = now
        self._latest_up_at = latest
        self._skipped = 0

    async def account_for_gap(self, now: float) -> None:
        """Record the time since the last mark as an absence, if it is long.

        It is safe to repeat.
        """
        if not self.up_at:
            return
        if 0 < now - self.up_at < SHORTEST_SECONDS + self._skipped:
            await self._store.absences.note_presence(self.up_at, now)
            return
        # When a slow clock is put right, the days that it leaps over have been lived already.
        since = self._latest_up_at if self._latest_up_at <= now else self.up_at
        if now - since >= SHORTEST_SECONDS:
            await self._store.absences.note_absence(since, now)
