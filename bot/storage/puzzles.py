"""This module stores each community's puzzle of the day, so that it never changes once made."""

from datetime import date

from bot.game.calendar import DAY
from bot.game.puzzle import Puzzle
from bot.game.rules import MODES
from bot.storage import notation
from bot.storage.database import Database
from bot.storage.sql import insert

KEPT_DAYS = 31
"""A puzzle is kept this long, so that its rolls do not return and its solution can be shown."""


class PuzzleStore:
    """This reads and writes the puzzles of the day."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, community_id: int, day: date, puzzle: Puzzle) -> None:
        await self._database.write(
            insert("puzzles", ("guild_id", "day", "mode", "solution")),
            (community_id, str(day), puzzle.mode.name, notation.write_puzzle(puzzle)),
        )

    async def find(self, community_id: int, day: date) -> Puzzle | None:
        """Return a day's puzzle, or None if it has not been made or is no longer kept."""
        return next(iter(await self._between(community_id, day, day)), None)

    async def within_a_month(self, community_id: int, day: date) -> list[Puzzle]:
        return await self._between(community_id, day - KEPT_DAYS * DAY, day + KEPT_DAYS * DAY)

    async def _between(self, community_id: int, first: date, last: date) -> list[Puzzle]:
        rows = await self._database.lookup(
            "SELECT mode, solution FROM puzzles WHERE guild_id = ? AND day BETWEEN ? AND ?",
            (community_id, str(first), str(last)),
        )
        return [notation.read_puzzle(MODES[mode], solution) for mode, solution in rows]
