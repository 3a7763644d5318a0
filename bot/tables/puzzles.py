"""This module supplies puzzles: each community's puzzle of the day, and ones for practice."""

import hmac
from collections.abc import Collection
from datetime import date

from bot.dice import SeededDice
from bot.game import puzzle_making
from bot.game.puzzle import Puzzle
from bot.locks import Locks
from bot.storage.store import Store
from bot.workers import make_a_puzzle


class Puzzles:
    """This makes puzzles in a thread, so that no move waits for one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._making = Locks()

    async def of_day(self, community_id: int, day: date) -> Puzzle:
        """Return a day's puzzle.

        The first call makes it and stores it, so everyone gets the same.
        """
        stored = self._store.puzzles
        async with self._making.hold((community_id, day)):
            if puzzle := await stored.find(community_id, day):
                return puzzle
            others = await stored.within_a_month(community_id, day)
            puzzle = await self._make(puzzle_making.level_on(day), f"{community_id}:{day}", others)
            await stored.add(community_id, day, puzzle)
            return puzzle

    async def for_practice(
        self, community_id: int, today: date, level: int, game_id: int
    ) -> Puzzle:
        """Make a puzzle that gives away none of the community's daily ones."""
        others = await self._store.puzzles.within_a_month(community_id, today)
        return await self._make(level, f"practice:{game_id}", others)

    async def _make(self, level: int, name: str, others: Collection[Puzzle]) -> Puzzle:
        dice = SeededDice(hmac.digest(self._store.secret, f"puzzle:{name}".encode(), "sha256"))
        return await make_a_puzzle(lambda: puzzle_making.make(level, dice, others))
