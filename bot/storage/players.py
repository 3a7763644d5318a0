"""What a card needs to know of a player, held in memory so that a click costs no query."""

from collections.abc import Iterable

from bot.game.table import Table
from bot.recent import Recent
from bot.storage.database import Database

_REMEMBERED = 20_000


class Names:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._seen = Recent[tuple[int, int], str](_REMEMBERED)
        self._unsaved: dict[tuple[int, int], str] = {}

    def see(self, community_id: int, user_id: int, name: str) -> None:
        if self._seen.get(key := (community_id, user_id)) != name:
            self._seen[key] = self._unsaved[key] = name

    def newest(self, community_id: int, user_id: int, stored: str) -> str:
        return self._seen.get((community_id, user_id)) or stored

    async def save(self) -> None:
        """Rename those who are on a leaderboard. Nothing is stored about anybody else."""
        if not (names := dict(self._unsaved)):
            return
        async with self._database.transaction() as db:
            await db.executemany(
                "UPDATE players SET name = ? WHERE guild_id = ? AND user_id = ? AND name != ?",
                [(name, *key, name) for key, name in names.items()],
            )
        self._unsaved = {key: name for key, name in self._unsaved.items() if names.get(key) != name}


TURNS_TO_LEARN = 5

COUNT_A_TURN = f"""
    INSERT INTO newcomers (user_id, guild_id, turns) VALUES (?, ?, 1)
    ON CONFLICT (user_id, guild_id) DO UPDATE SET turns = min(turns + 1, {TURNS_TO_LEARN})
"""


class Newcomers:
    """Each player is looked up once, and counted in memory from then on. So a click costs no query."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._turns = Recent[tuple[int, int], int](_REMEMBERED)

    async def any_of(self, community_id: int, user_ids: Iterable[int | None]) -> bool:
        for user_id in filter(None, user_ids):
            if (turns := self._turns.get(key := (user_id, community_id))) is None:
                sql = "SELECT turns FROM newcomers WHERE user_id = ? AND guild_id = ?"
                turns = self._turns[key] = await self._database.value(sql, key) or 0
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
        keys = [
            (user, table.community_id) for n in ended if (user := game.seats[n % len(game.seats)].user_id)
        ]
        return [key for key in keys if (self._turns.get(key) or 0) < TURNS_TO_LEARN]

    def count(self, keys: Iterable[tuple[int, int]]) -> None:
        """Call it once those rows are saved."""
        for key in keys:
            if (turns := self._turns.get(key)) is not None:
                self._turns[key] = turns + 1

    def forget(self) -> None:
        """Look everyone up again."""
        self._turns.clear()
