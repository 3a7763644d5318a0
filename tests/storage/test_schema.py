"""`schema.sql` is for people to read, so it must describe what the migrations build."""

import re
import sqlite3
from contextlib import closing
from importlib import resources

import pytest

from bot.storage import migrations
from bot.storage.files import upgrade


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("schema") / "shutbox.db"
    upgrade.bring_up_to_date(path, migrations.scripts())
    with closing(sqlite3.connect(path)) as db:
        yield db


@pytest.fixture(scope="module")
def described():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript((resources.files("bot.storage") / "schema.sql").read_text("utf-8"))
        yield db


def statements(db, kind):
    """Return the SQL of each table or index by its name, with no comments and no layout."""
    rows = db.execute("SELECT name, sql FROM sqlite_master WHERE type = ? AND sql NOT NULL", [kind])
    return {
        name: " ".join(re.findall(r"'[^']*'|\w+|\S", re.sub("--.*", "", sql))) for name, sql in rows
    }


def by_table(db, sql):
    return {table: db.execute(sql, [table]).fetchall() for table in statements(db, "table")}


def names(db):
    return set(db.execute("SELECT type, name FROM sqlite_master WHERE sql NOT NULL"))


def columns(db):
    sql = 'SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_info(?) ORDER BY name'
    return by_table(db, sql)


def foreign_keys(db):
    sql = """SELECT "from", "table", "to", on_update, on_delete FROM pragma_foreign_key_list(?)
        ORDER BY 1"""
    return by_table(db, sql)


def unique_keys(db):
    sql = """SELECT origin, (SELECT group_concat(name) FROM pragma_index_info(list.name))
        FROM pragma_index_list(?) AS list WHERE "unique" ORDER BY 1, 2"""
    return by_table(db, sql)


def tables_without_rowid(db):
    return {name for name, sql in statements(db, "table").items() if sql.endswith("WITHOUT ROWID")}


def indexes_with_their_conditions(db):
    return statements(db, "index")


@pytest.mark.parametrize(
    "read",
    [
        names,
        columns,
        foreign_keys,
        unique_keys,
        tables_without_rowid,
        indexes_with_their_conditions,
    ],
)
def test_the_schema_file_agrees_with_the_migrations(described, built, read):
    assert read(built)
    assert read(described) == read(built)
