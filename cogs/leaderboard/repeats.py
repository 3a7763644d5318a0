"""Someone who asks for a card that the channel has just been shown gets a private copy."""

import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass

_REPEAT_SECONDS = 60


@dataclass
class _Post:
    at: float
    message_id: int | None = None


class Repeats:
    def __init__(self) -> None:
        self._posted: dict[Hashable, _Post] = {}

    async def post(self, shown: Hashable, send: Callable[[bool], Awaitable[int | None]]) -> None:
        """`shown` is the channel and what the card says. `send` is told whether to post in public."""
        now = time.monotonic()
        self._posted = {key: post for key, post in self._posted.items() if now - post.at < _REPEAT_SECONDS}
        if shown in self._posted:
            await send(False)
            return
        post = self._posted[shown] = _Post(now)
        try:
            post.message_id = await send(True)
        finally:
            if not post.message_id:
                self._posted.pop(shown, None)

    def forget(self, message_id: int) -> None:
        """That message now shows something else."""
        self._posted = {key: post for key, post in self._posted.items() if post.message_id != message_id}
