"""Small things that one run of the bot leaves for the next."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from bot.game.table import Place, Venue
from bot.storage.database import Database
from bot.storage.sql import upsert


class StaleCard(NamedTuple):
    """The card of a game that changed while nothing could redraw it."""

    game_id: int
    message_id: int
    place: Place
    language: str | None


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, key: str) -> str | None:
        value: str | None = await self._database.value("SELECT value FROM notes WHERE key = ?", (key,))
        return value

    async def set(self, key: str, value: str) -> None:
        await self.set_all({key: value})

    async def set_all(self, values: Mapping[str, str | float]) -> None:
        async with self._database.transaction() as db:
            await db.executemany(
                upsert("notes", ["key"], ["value"]), [(k, str(v)) for k, v in values.items()]
            )

    async def stale_cards(self) -> list[StaleCard] | None:
        """Unless it is None, every live game's card is stale too."""
        if not (saved := await self.get("stale_cards")):
            return None
        return [
            StaleCard(game_id, message_id, Place(community, channel, Venue(venue)), language)
            for game_id, message_id, (community, channel, venue), language in json.loads(saved)
        ]

    async def add_stale_cards(self, cards: list[StaleCard]) -> None:
        await self.set("stale_cards", json.dumps([*(await self.stale_cards() or ()), *cards]))
