"""Edits that no click is waiting on. Each message has one queue, which sends only its newest state."""

from collections.abc import Awaitable, Callable

from cogs.support.background import Background
from cogs.support.failures import Undelivered, log_failure

_RETRY_SECONDS = (2, 4, 8, 16, 30, 60)


class RedrawQueue:
    def __init__(self, background: Background, pause: float, doing: str) -> None:
        """`pause` is the least time between two edits of one message."""
        self._background, self.pause, self._doing = background, pause, doing
        self._waiting: dict[int, Callable[[], Awaitable[object]]] = {}
        self._running: set[int] = set()

    def add(self, key: int, redraw: Callable[[], Awaitable[object]], game_id: int) -> None:
        """Call `redraw` soon, in place of any still waiting for the message that `key` names."""
        self._waiting[key] = redraw
        if key not in self._running:
            self._running.add(key)
            self._background.start(self._keep_up(key, game_id), self._doing, game_id)

    async def _keep_up(self, key: int, game_id: int) -> None:
        """Passing trouble is retried for two minutes. Of several failures in a row, the first is logged."""
        failures = 0
        try:
            while redraw := self._waiting.pop(key, None):
                wait = self.pause
                try:
                    await redraw()
                    failures = 0
                except Undelivered as failure:
                    if not failures:
                        log_failure(failure, self._doing, game_id)
                    if failures < len(_RETRY_SECONDS) and not failure.is_lasting:
                        self._waiting.setdefault(key, redraw)
                        wait = max(wait, _RETRY_SECONDS[failures])
                    failures += 1
                if wait:
                    await self._background.pause(wait)
        finally:
            self._running.discard(key)
