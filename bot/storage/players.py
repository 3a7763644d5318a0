"""This module knows players' names, and who is a newcomer. Both are held in memory for speed."""

from collections.abc import Iterable

from bot.game.table import Table
from bot.recent import Recent
from bot.storage.database import Database

_REMEMBERED = 20_000


class Names:
    """This keeps the display names on the leaderboards up to date.

    Call `see` with each click, which costs no query, and `save` every few seconds.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._seen = Recent[tuple[int, int], str](_REMEMBERED)
        self._unsaved: dict[tuple[int, int], str] = {}

    def see(self, community_id: int, user_id: int, name: str) -> None:
        if self._seen.get(key := (community_id, user_id)) != name:
            self._seen[key] = self._unsaved[key] = name

    def newest(self, community_id: int, user_id: int, stored: str) -> str:
        """Return the name last seen for a player, or else the `stored` one."""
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
NOTE_A_SOLVE = """
    INSERT INTO newcomers (user_id, guild_id, turns, has_solved) VALUES (?, ?, 0, TRUE)
    ON CONFLICT (user_id, guild_id) DO UPDATE SET has_solved = TRUE
"""


class Newcomers:
    """This knows who is still a newcomer, and so gets the rules explained on their cards.

    A player is one until they have finished five boxes in a community, not counting puzzles. Each
    player is looked up once, and counted in memory from then on. `Games` does the counting as it
    saves.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._turns = Recent[tuple[int, int], int](_REMEMBERED)

    async def any_of(self, community_id: int, user_ids: Iterable[int | None]) -> bool:
        """Whether any of these players is a newcomer."""
        for user_id in filter(None, user_ids):
            if (turns := self._turns.get(key := (user_id, community_id))) is None:
                sql = "SELECT turns FROM newcomers WHERE user_id = ? AND guild_id = ?"
                turns = self._turns[key] = await self._database.value(sql, key) or 0
            if turns < TURNS_TO_LEARN:
                return True
        return False

    async def has_solved_a_puzzle(self, community_id: int, user_id: int) -> bool:
        sql = "SELECT has_solved FROM newcomers WHERE user_id = ? AND guild_id = ?"
        return bool(await self._database.value(sql, (user_id, community_id)))

    def turns_ended(self, before: Table | None, table: Table) -> list[tuple[int, int]]:
        """Return parameters of `COUNT_A_TURN` for each box that a newcomer ends in this change."""
        if table.puzzle:
            return []
        game = table.game
        first = 0
        if before:
            is_same_box = len(before.game.boxes) == len(game.boxes) and not game.is_over
            if before.game.is_over or is_same_box:
                return []
            first = max(len(before.game.boxes) - 1, 0)
        keys = []
        for number, box in enumerate(game.boxes[first:], first):
            user_id = game.seats[number % len(game.seats)].user_id
            if user_id and box.is_over and box.rolls:
                keys.append((user_id, table.community_id))
        return [key for key in keys if (self._turns.get(key) or 0) < TURNS_TO_LEARN]

    def count(self, keys: Iterable[tuple[int, int]]) -> None:
        """Count the boxes from `turns_ended` in memory, once they are saved."""
        for key in keys:
            if (turns := self._turns.get(key)) is not None:
                self._turns[key] = turns + 1

    def forget(self) -> None:
        """Empty the memory, so that everyone is looked up again. Call it after a deletion."""
        self._turns.clear()
