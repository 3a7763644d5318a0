"""A note for the next bot to start: games have changed while nothing could redraw their cards."""

import json
from typing import NamedTuple

from bot.game.place import Place, Venue
from bot.storage.notes import Notes

KEY = "stale_cards"
"""While it is set, every live game's card is stale, and so are the cards that it lists."""


class Card(NamedTuple):
    game_id: int
    message_id: int
    place: Place
    language: str | None


async def read(notes: Notes) -> list[Card] | None:
    if not (saved := await notes.get(KEY)):
        return None
    return [
        Card(game_id, message_id, Place(community, channel, Venue(venue)), language)
        for game_id, message_id, (community, channel, venue), language in json.loads(saved)
    ]


async def add(notes: Notes, cards: list[Card]) -> None:
    await notes.set(KEY, json.dumps([*(await read(notes) or ()), *cards]))


async def clear(notes: Notes) -> None:
    await notes.set(KEY, "")
