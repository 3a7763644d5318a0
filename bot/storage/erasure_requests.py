"""Deletions and resets that have been confirmed, so that one cut short is finished later."""

from typing import NamedTuple

from bot.storage.database import Database


class ErasureRequest(NamedTuple):
    """With no `guild_id` it deletes a player. With one it is a `Reset`."""

    card_id: int
    """The message on which it was confirmed. Confirming it again does nothing more."""
    guild_id: int | None
    user_id: int | None
    before: int = 0


class ErasureRequests:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def record(self, request: ErasureRequest) -> None:
        sql = "INSERT OR IGNORE INTO erasures (card_id, guild_id, user_id, before_id) VALUES (?, ?, ?, ?)"
        await self._database.write(sql, request)

    async def was_made(self, card_id: int) -> bool:
        return bool(await self._database.lookup("SELECT 1 FROM erasures WHERE card_id = ?", (card_id,)))

    async def unfinished(self) -> list[ErasureRequest]:
        sql = "SELECT card_id, guild_id, user_id, before_id FROM erasures WHERE done_at IS NULL"
        return [ErasureRequest(*row) for row in await self._database.lookup(sql)]

    async def finish(self, card_id: int, now: float) -> None:
        """Mark it done, and forget whom it was about."""
        await self._database.write(
            """UPDATE erasures SET done_at = ?, guild_id = NULL, user_id = NULL, before_id = NULL
            WHERE card_id = ?""",
            (now, card_id),
        )
        await self._database.empty_log()
