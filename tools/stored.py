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


_CHANGES = {
    ("results", "place"): _Change(5, before="place", after="rank"),
    ("outbox", "unsure_since"): _Change(5, before="NULL", after="NULL"),
    ("games", "highlight"): _Change(
        5,
        before="CASE WHEN highlight NOT GLOB 'first_place:*' THEN highlight END",
        after="highlight",
    ),
}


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

    The answer should be the same before the upgrade and after it.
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
