"""The one writer of a message that many people's moves change."""

from collections.abc import Awaitable, Callable

from cogs.support._failures import Undelivered
from cogs.support.background import Background

_RETRY_SECONDS = (2, 4, 8, 16, 30, 60)


class Writer:
    """Sends only the newest state of each message, with a pause after every edit."""

    def __init__(
        self, background: Background, write: Callable[[int], Awaitable[None]], pause: float, doing: str
    ) -> None:
        self._background, self._write, self.pause, self._doing = background, write, pause, doing
        self._outdated: set[int] = set()
        self._running: set[int] = set()

    def touch(self, key: int) -> None:
        self._outdated.add(key)
        if key not in self._running:
            self._running.add(key)
            self._background.start(self._keep_up(key), self._doing, key)

    async def _keep_up(self, key: int) -> None:
        """Passing trouble is retried. A failure is raised, and so logged, once the run is over."""
        retries, last_failure = iter(_RETRY_SECONDS), None
        try:
            while key in self._outdated:
                self._outdated.discard(key)
                wait = self.pause
                try:
                    await self._write(key)
                    retries, last_failure = iter(_RETRY_SECONDS), None
                except Undelivered as failure:
                    last_failure, retry = failure, next(retries, None)
                    if retry and not failure.is_lasting:
                        self._outdated.add(key)
                    wait = max(wait, retry or _RETRY_SECONDS[-1])
                if wait:
                    await self._background.pause(wait)
        finally:
            self._running.discard(key)
        if last_failure:
            raise last_failure
