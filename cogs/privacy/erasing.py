"""Sees each confirmed deletion and reset through to its end, across crashes and a full disk."""

import asyncio

from bot.game.timing import Clock
from bot.locks import Locks
from bot.storage.erasure_requests import ErasureRequest
from bot.storage.store import Store
from bot.tables.erasure import carry_out
from bot.tables.parties import Parties
from bot.tables.tables import Tables
from cogs.game.messages import Screens
from cogs.support.background import Background


class ErasureQueue:
    def __init__(
        self,
        store: Store,
        tables: Tables,
        parties: Parties,
        screens: Screens,
        background: Background,
        clock: Clock,
    ) -> None:
        self._store, self._tables, self._parties, self._screens = store, tables, parties, screens
        self._background, self._clock = background, clock
        self._running: dict[int, asyncio.Task[None]] = {}
        self._recording = Locks()

    async def confirm(self, request: ErasureRequest) -> bool:
        """Record a request, or raise `NotSaved`. Then carry it out, and say whether that is done yet."""
        async with self._recording.hold(request.card_id):
            await self._store.requests.record(request)
        task = (await self.resume()).get(request.card_id)
        if task:
            await asyncio.wait([task])
        return task is None or not (task.cancelled() or task.exception())

    async def was_confirmed(self, card_id: int) -> bool:
        async with self._recording.hold(card_id):
            return await self._store.requests.was_made(card_id)

    async def resume(self) -> dict[int, asyncio.Task[None]]:
        """Start whatever is recorded and not yet running."""
        unfinished = await self._store.requests.unfinished()
        self._running = {card: task for card, task in self._running.items() if not task.done()}
        for request in unfinished:
            if request.card_id not in self._running:
                work = self._carry_out(request)
                self._running[request.card_id] = self._background.start(
                    work, "deleting (to be tried again)", 0
                )
        return self._running

    async def _carry_out(self, request: ErasureRequest) -> None:
        await carry_out(request, self._store, self._tables, self._parties, self._screens.redraw)
        await self._store.requests.finish(request.card_id, self._clock())
