"""Statements built from lists of columns, so that a new column breaks none of them."""

from collections.abc import Sequence

from bot.game.rules import MODES

ANY_MODE = f"mode IN ({', '.join(map(repr, MODES))})"
"""Always true. It lets SQLite seek past the mode in a key, where it would otherwise scan."""


def insert(table: str, columns: Sequence[str], verb: str = "INSERT") -> str:
    return f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


def update(table: str, columns: Sequence[str]) -> str:
    """The row's id is the last parameter."""
    return f"UPDATE {table} SET {', '.join(f'{column} = ?' for column in columns)} WHERE id = ?"
