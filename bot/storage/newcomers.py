"""Who is still new to the game in a community, and so is shown explanations."""

from collections.abc import Iterable

from bot.game.table import Table
from bot.recent import Recent
from bot.storage.database import Database

TURNS_TO_LEARN = 5
_REMEMBERED = 20_000

COUNT_A_TURN = f"""
    INSERT INTO newcomers (user_id, guild_id, turns) VALUES (?, ?, 1)
    ON CONFLICT (user_id, guild_id) DO UPDATE SET turns = min(turns + 1, {TURNS_TO_LEARN})
"""


class Newcomers:
    """Each player is looked up once, and counted in memory from then on. So a click costs no query."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._turns = Recent[tuple[int, int], int](_REMEMBERED)

    async def any_of(self, guild_id: int, user_ids: Iterable[int | None]) -> bool:
        for user_id in filter(None, user_ids):
            if (turns := self._turns.get(key := (user_id, guild_id))) is None:
                sql = "SELECT ifnull(max(turns), 0) FROM newcomers WHERE user_id = ? AND guild_id = ?"
                turns = self._turns[key] = (await self._database.lookup(sql, key))[0][0]
            if turns < TURNS_TO_LEARN:
                return True
        return False

    def turns_ended(self, before: Table | None, table: Table) -> list[tuple[int, int]]:
        """A row for `COUNT_A_TURN` for each turn that this change ends, but for those of known regulars."""
        game, was = table.game, before.game if before else None
        if was and (was.is_over or (len(was.boxes) == len(game.boxes) and not game.is_over)):
            return []
        numbers = range(max(len(was.boxes) - 1, 0) if was else 0, len(game.boxes))
        ended = [n for n in numbers if game.boxes[n].is_over and game.boxes[n].rolls]
        keys = [(user, table.guild_id) for n in ended if (user := game.seats[n % len(game.seats)].user_id)]
        return [key for key in keys if self._turns.get(key, 0) < TURNS_TO_LEARN]

    def count(self, keys: Iterable[tuple[int, int]]) -> None:
        """Call it once those rows are saved."""
        for key in keys:
            if key in self._turns:
                self._turns[key] += 1

    def forget(self) -> None:
        """Look everyone up again."""
        self._turns.clear()
