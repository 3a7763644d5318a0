"""Who is still new to the game in a community, and so is shown explanations."""

from collections.abc import Iterable

from bot.game.table import Table
from bot.storage.database import Database

TURNS_TO_LEARN = 5
_REMEMBERED = 20_000

COUNT_A_TURN = f"""
    INSERT INTO newcomers (user_id, guild_id, turns) VALUES (?, ?, 1)
    ON CONFLICT (user_id, guild_id) DO UPDATE SET turns = min(turns + 1, {TURNS_TO_LEARN})
"""


class Newcomers:
    """Each player is looked up once, and a newcomer again after each turn. So a click costs no query."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._is_new: dict[tuple[int, int], bool] = {}

    async def any_of(self, guild_id: int, user_ids: Iterable[int | None]) -> bool:
        for user_id in filter(None, user_ids):
            if (is_new := self._is_new.get(key := (user_id, guild_id))) is None:
                sql = "SELECT 1 FROM newcomers WHERE user_id = ? AND guild_id = ? AND turns >= ?"
                is_new = self._is_new[key] = not await self._database.lookup(sql, (*key, TURNS_TO_LEARN))
                if len(self._is_new) > _REMEMBERED:
                    del self._is_new[next(iter(self._is_new))]
            if is_new:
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
        return [key for key in keys if self._is_new.get(key, True)]

    def forget(self, keys: Iterable[tuple[int, int]] | None = None) -> None:
        """Look these up again, or with None everyone."""
        for key in list(self._is_new) if keys is None else keys:
            self._is_new.pop(key, None)
