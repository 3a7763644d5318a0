"""Notes are small values that one run of the bot leaves for the next."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from bot.game.table import Place, Venue
from bot.storage.database import Database
from bot.storage.sql import upsert


class StaleCard(NamedTuple):
    """This names a posted card whose game changed while no bot was connected to redraw it."""

    game_id: int
    message_id: int
    place: Place
    language: str | None


class Notes:
    """This reads and writes notes, which are text under a key. `schema.sql` lists the keys."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, key: str) -> str | None:
        value: str | None = await self._database.value(
            "SELECT value FROM notes WHERE key = ?", (key,)
        )
        return value

    async def set(self, key: str, value: str) -> None:
        await self.set_all({key: value})

    async def set_all(self, values: Mapping[str, str | float]) -> None:
        async with self._database.transaction() as db:
            await db.executemany(
                upsert("notes", ["key"], ["value"]), [(k, str(v)) for k, v in values.items()]
            )

    async def stale_cards(self) -> list[StaleCard] | None:
        """Return the cards to redraw at the start, or None if nothing changed while the bot was
        off.

        Any list, even an empty one, means that a restore or a deletion has happened. Then every
        live game's card must be redrawn as well.
        """
        if not (saved := await self.get("stale_cards")):
            return None
        return [
            StaleCard(game_id, message_id, Place(community, channel, Venue(venue)), language)
            for game_id, message_id, (community, channel, venue), language in json.loads(saved)
        ]

    async def add_stale_cards(self, cards: list[StaleCard]) -> None:
        await self.set("stale_cards", json.dumps([*(await self.stale_cards() or ()), *cards]))
