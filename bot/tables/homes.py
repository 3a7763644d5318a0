"""A public table, or a party, is shown on one message: its home."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from bot.game.party import Party
from bot.game.table import Table
from bot.game.timing import Clock

POSTING_SECONDS = 3
"""How long a game holds its slot with no word of its first message. Discord accepts none later."""

_G = TypeVar("_G", Table, Party)


class Homes:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._expected_since: dict[int, float] = {}

    def expect(self, game_id: int) -> None:
        """A game's first message is on its way."""
        self._expected_since[game_id] = self._clock()

    def never_arrived(self, game: Table | Party) -> bool:
        is_on_its_way = abs(self._clock() - self._expected_since.get(game.id, 0)) < POSTING_SECONDS
        return not (game.message_id or is_on_its_way)

    async def note(
        self, game_id: int, message_id: int | None, amend: Callable[[int, Callable[[_G], _G]], Awaitable[_G]]
    ) -> _G:
        """Save a message as a game's home, unless it has a newer one. None says that none arrived."""

        def move(game: _G) -> _G:
            return (
                replace(game, message_id=message_id) if (message_id or 0) > (game.message_id or 0) else game
            )

        try:
            return await amend(game_id, move)
        finally:
            self._expected_since.pop(game_id, None)
