"""Rows that this version cannot read, such as a game in an unknown mode. None of them stops the bot."""

import logging
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TypeVar

from bot.storage.database import Database, Row

log = logging.getLogger(__name__)

_T = TypeVar("_T")

SET_ASIDE = "unreadable:"
"""Put before a live game's `phase` or a party's `stage`, it takes that game out of play and loses nothing."""


def read_each(rows: Iterable[Row], read: Callable[[list[Row]], _T]) -> tuple[list[_T], dict[int, str]]:
    """What could be read, and by id why the rest could not. A game's rows begin with its id."""
    readable, faults = [], {}
    for key, group in groupby(rows, key=lambda row: row[0]):
        try:
            readable.append(read(list(group)))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            faults[key] = repr(error)
    return readable, faults


async def set_aside(database: Database, table: str, column: str, faults: dict[int, str]) -> None:
    for game_id, fault in faults.items():
        log.error("game %d: cannot be read (%s), so it is set aside. Its record is kept", game_id, fault)
        sql = (
            f"UPDATE {table} SET {column} = :mark || {column} WHERE id = :id AND instr({column}, :mark) != 1"
        )
        await database.write(sql, {"mark": SET_ASIDE, "id": game_id})
