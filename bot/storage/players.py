"""The newest name seen for each player, which reaches the disk later, off the path of a click."""

from bot.recent import Recent
from bot.storage.database import Database

_REMEMBERED = 20_000


class Names:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._seen = Recent[tuple[int, int], str](_REMEMBERED)
        self._unsaved: dict[tuple[int, int], str] = {}

    def see(self, guild_id: int, user_id: int, name: str) -> None:
        if self._seen.get(key := (guild_id, user_id)) != name:
            self._seen[key] = self._unsaved[key] = name

    def newest(self, guild_id: int, user_id: int, stored: str) -> str:
        return self._seen.get((guild_id, user_id), stored)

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
