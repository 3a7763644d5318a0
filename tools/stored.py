"""This module reads a bot's database from outside, in any format, and never writes to it."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple


class _Change(NamedTuple):
    """A migration changes a column on purpose. The two SQL expressions must give equal values."""

    format: int
    before: str
    after: str


# These are the puzzles that format 5 cannot keep as they were.
_GIVEN_UP = "kind = 'puzzle' AND phase = 'finished' AND boxes NOT LIKE '%|shut|%'"
_PRACTICE_IN_PLAY = "kind = 'practice_puzzle' AND phase = 'playing'"
_SOLVED_BY_NOBODY = """kind = 'puzzle' AND phase = 'playing' AND (guild_id, day) NOT IN (
    SELECT guild_id, day FROM games WHERE kind = 'puzzle' AND boxes LIKE '%|shut|%'
)"""
_DROPPED_IN_5 = _Change(5, before="NULL", after="NULL")

_CHANGES = {
    ("results", "place"): _Change(5, before="place", after="rank"),
    ("outbox", "unsure_since"): _DROPPED_IN_5,
    ("servers", "daily_refusal"): _DROPPED_IN_5,
    ("servers", "last_old_puzzle"): _DROPPED_IN_5,
    ("servers", "daily_channel"): _Change(
        5,
        before="CASE daily_refusal WHEN 10003 THEN NULL ELSE daily_channel END",
        after="daily_channel",
    ),
    ("games", "deadline"): _Change(
        5,
        before="deadline + 3600 * (kind IN ('daily', 'puzzle') AND phase = 'playing')",
        after="deadline",
    ),
    ("games", "phase"): _Change(
        5,
        before=f"""CASE WHEN {_GIVEN_UP} OR {_PRACTICE_IN_PLAY} THEN 'closed'
            WHEN {_SOLVED_BY_NOBODY} THEN 'lobby' ELSE phase END""",
        after="phase",
    ),
    ("games", "boxes"): _Change(
        5,
        before=f"""CASE WHEN {_GIVEN_UP} OR {_PRACTICE_IN_PLAY} OR {_SOLVED_BY_NOBODY} THEN ''
            ELSE boxes END""",
        after="boxes",
    ),
    ("games", "tries"): _Change(
        5, before=f"CASE WHEN {_SOLVED_BY_NOBODY} THEN 1 ELSE tries END", after="tries"
    ),
    ("games", "revision"): _Change(5, before=f"revision + ({_PRACTICE_IN_PLAY})", after="revision"),
    ("games", "highlight"): _Change(
        5,
        before="CASE WHEN highlight NOT GLOB 'first_place:*' THEN highlight END",
        after="highlight",
    ),
}
GROWING_TABLES = ("servers", "totals")
"""Format 5 adds a row for a server that only had exclusions, and the totals of last week."""


def query(database: Path, sql: str, *values: object) -> list[Any]:
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute(sql, values).fetchall()


def format_of(database: Path) -> int:
    return int(query(database, "PRAGMA user_version")[0][0])


def columns(database: Path) -> dict[str, list[str]]:
    """Return the names of each table's columns."""
    sql = """SELECT t.name, group_concat(c.name)
        FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' GROUP BY 1"""
    return {table: names.split(",") for table, names in query(database, sql)}


def kept_rows(database: Path, table: str, names: Iterable[str]) -> set[tuple[object, ...]]:
    """Read what an upgrade must keep of a table, given the columns that it had in an old format.

    The answer should be the same before the upgrade and after it, until the bot logs in. Only the
    `GROWING_TABLES` may have more rows.
    """
    version = format_of(database)
    expressions = []
    for name in names:
        change = _CHANGES.get((table, name))
        if change is None:
            expressions.append(name)
        elif version < change.format:
            expressions.append(change.before)
        else:
            expressions.append(change.after)
    return set(query(database, f"SELECT {', '.join(expressions)} FROM {table}"))
