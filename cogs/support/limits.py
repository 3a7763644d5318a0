"""Two speed limits: on what one user may ask, and on calls that no click asked for."""

import asyncio

from bot.game.timing import Clock

WINDOW_SECONDS = 60


class FloodLimit:
    """At most `per_minute` actions from a user in the minute after their first. 0 means no limit."""

    def __init__(self, per_minute: int, clock: Clock) -> None:
        self._per_minute, self._clock = per_minute, clock
        self._windows: dict[int, tuple[float, int]] = {}
        self._tidy_at = 0.0

    def blocked_until(self, user_id: int) -> float | None:
        """Count an action. If it is one too many, say when the user may go on."""
        if not self._per_minute:
            return None
        now = self._clock()
        if now >= self._tidy_at:
            self._windows = {user: window for user, window in self._windows.items() if window[0] > now}
            self._tidy_at = now + WINDOW_SECONDS
        ends, count = self._windows.get(user_id, (now, 0))
        if ends <= now:
            ends, count = now + WINDOW_SECONDS, 0
        self._windows[user_id] = (ends, count + 1)
        return ends if count >= self._per_minute else None

    def seconds_until(self, at: float) -> float:
        return at - self._clock()


class Pace:
    """Spaces calls evenly, in the order they asked."""

    def __init__(self, per_second: int) -> None:
        self._gap = 1 / per_second
        self._next = 0.0

    @property
    def backlog(self) -> float:
        """How many seconds a call made now would wait."""
        return max(self._next - asyncio.get_running_loop().time(), 0)

    async def wait(self) -> None:
        now = asyncio.get_running_loop().time()
        slot = max(self._next, now)
        self._next = slot + self._gap
        if slot > now:
            await asyncio.sleep(slot - now)
