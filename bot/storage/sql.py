"""SQL that several parts of storage share. It always names its columns, so a new one breaks nothing."""

from collections.abc import Sequence
from typing import Any

from bot.game.rules import MODES
from bot.game.table import Place, Venue

_DISCORD_EPOCH = 1_420_070_400

Values = tuple[Any, ...]
"""For a statement's question marks."""

ANY_MODE = f"mode IN ({', '.join(map(repr, MODES))})"
"""Always true. It lets SQLite seek past the mode in a key, where it would otherwise scan."""

# A server can use the commands without the bot as a member. One that plays has not removed it.
KNOW_PLACE = """
    INSERT INTO servers (guild_id, guest_at) VALUES (?, ?)
    ON CONFLICT (guild_id) DO UPDATE SET removed_at = NULL, guest_at = excluded.guest_at
    WHERE removed_at IS NOT NULL OR guest_at IS NOT excluded.guest_at
"""

UNSETTLE = """
    INSERT INTO unsettled_days (guild_id, day) {days}
    ON CONFLICT (guild_id, day) DO UPDATE SET changes = changes + 1
"""
"""Run it in any transaction that changes who beat whom on those days, so that they are counted afresh."""


def place_row(place: Place, game_id: int, at: float) -> tuple[int, float | None]:
    """The time in the id is Discord's, and holds even if this machine's clock is behind."""
    return place.community_id, None if place.venue is Venue.SERVER else max(at, time_of(game_id))


def time_of(game_id: int) -> float:
    return (game_id >> 22) / 1000 + _DISCORD_EPOCH


def first_id_at(at: float) -> int:
    return int((at - _DISCORD_EPOCH) * 1000) << 22


def insert(table: str, columns: Sequence[str], verb: str = "INSERT") -> str:
    return f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


def upsert(table: str, key: Sequence[str], columns: Sequence[str]) -> str:
    """Insert a row or change these columns of it. `INSERT OR REPLACE` would wipe the columns not named."""
    changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
    return f"{insert(table, (*key, *columns))} ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"


def update(table: str, columns: Sequence[str]) -> str:
    """The row's id is the last parameter."""
    return f"UPDATE {table} SET {', '.join(f'{column} = ?' for column in columns)} WHERE id = ?"
