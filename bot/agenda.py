"""An agenda finds what has come due, without looking at what has not."""

import heapq


class Agenda:
    """An agenda holds ids with times. Each id comes up once, at the earliest time noted for it."""

    def __init__(self) -> None:
        self._times: dict[int, float] = {}
        self._heap: list[tuple[float, int]] = []

    def note(self, key: int, at: float) -> None:
        if at < self._times.get(key, float("inf")):
            self._times[key] = at
            heapq.heappush(self._heap, (at, key))

    def drop(self, key: int) -> None:
        self._times.pop(key, None)
        if len(self._heap) > 2 * len(self._times) + 64:
            self._heap = sorted((at, key) for key, at in self._times.items())

    def take_due(self, now: float) -> list[int]:
        """Remove and return the ids whose time has come."""
        due = []
        while self._heap and self._heap[0][0] <= now:
            at, key = heapq.heappop(self._heap)
            if self._times.get(key) == at:
                del self._times[key]
                due.append(key)
        return due
