"""This module holds the pieces of SQL that several parts of storage share.

Statements always name their columns, so a new column breaks nothing. Throughout storage, `+column`
stops SQLite from using an index on that column, and `CROSS JOIN` fixes the order of a join. Neither
changes a result.
"""

from collections.abc import Sequence
from typing import Any

from bot.game.rules import MODES
from bot.game.table import Place, Venue

_DISCORD_EPOCH = 1_420_070_400
CHUNK = 200
"""Rows per transaction in long work. Players' moves are saved between one chunk and the next."""
BULK_CHUNK = 2000
"""The same, for a plain DELETE, which costs far less for each row."""

Values = tuple[Any, ...]
"""These fill a statement's question marks."""

ANY_MODE = f"mode IN ({', '.join(map(repr, MODES))})"
"""This condition is always true. It lets SQLite seek past the mode in a key, and not scan."""

KNOW_PLACE = """
    INSERT INTO servers (guild_id, guest_at) VALUES (?, ?)
    ON CONFLICT (guild_id) DO UPDATE SET removed_at = NULL, guest_at = excluded.guest_at
    WHERE removed_at IS NOT NULL OR guest_at IS NOT excluded.guest_at
"""
"""This statement gives a community its row in `servers`, by which its data is swept one day.

Run it, with `place_row`, whenever something is first stored about a community. It also clears
`removed_at`, as a server can use the commands without having the bot as a member.
"""

UNSETTLE = """
    INSERT INTO unsettled_days (guild_id, day) {days}
    ON CONFLICT (guild_id, day) DO UPDATE SET changes = changes + 1
"""
"""This statement has some days' points counted again. Format it with a query for the days.

Run it in any transaction that changes who beat whom on those days.
"""


def place_row(place: Place, interaction_id: int, at: float) -> tuple[int, float | None]:
    """Return the parameters of `KNOW_PLACE`."""
    if place.venue is Venue.SERVER:
        return place.community_id, None
    # The time in the id is Discord's, and holds even if this machine's clock is behind.
    return place.community_id, max(at, time_of(interaction_id))


def time_of(discord_id: int) -> float:
    """Return when Discord made an id, by Discord's own clock."""
    return (discord_id >> 22) / 1000 + _DISCORD_EPOCH


def sql_time_of(column: str) -> str:
    """Return `time_of` in SQL, for a column that holds an id."""
    return f"(({column} >> 22) / 1000.0 + {_DISCORD_EPOCH})"


def first_id_at(at: float) -> int:
    """Return the lowest id that Discord could make at that time."""
    return int((at - _DISCORD_EPOCH) * 1000) << 22


def insert(table: str, columns: Sequence[str], verb: str = "INSERT") -> str:
    return f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


def upsert(table: str, key: Sequence[str], columns: Sequence[str]) -> str:
    """Return SQL that inserts a row, or changes only these columns of it.

    `INSERT OR REPLACE` would wipe the columns that are not named.
    """
    changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
    return (
        f"{insert(table, (*key, *columns))} ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"
    )


def update(table: str, columns: Sequence[str]) -> str:
    """Return SQL that changes these columns of one row, whose id is the last parameter."""
    return f"UPDATE {table} SET {', '.join(f'{column} = ?' for column in columns)} WHERE id = ?"
