"""The commands that need no Discord, run in this process as an operator would type them."""

import io
import os
import sqlite3
from contextlib import chdir, closing, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from bot import cli


class Ran(NamedTuple):
    code: int
    said: str


def shutbox(database, command, *arguments, typed="", **settings):
    """It blocks, and starts a loop of its own, so an async test hands it to a thread."""
    assert command in ("status", "backup", "restore", "export", "forget")
    said, environment = io.StringIO(), {"SHUTBOX_DATABASE": str(database), **settings}
    with (
        chdir(next(folder for folder in database.parents if folder.exists())),
        patch.dict(os.environ, environment, clear=True),
        patch("sys.stdin", io.StringIO(typed)),
        patch("bot.cli.signal.signal"),
        patch("bot.logs.set_up"),
        redirect_stdout(said),
        redirect_stderr(said),
    ):
        try:
            code = cli.main([command, *map(str, arguments)])
        except SystemExit as refusal:
            code = refusal.code
    return Ran(code, said.getvalue())


def query(path, sql, *parameters):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(sql, parameters).fetchall()


def spoil_an_index(path):
    """Damage that a quick check misses: every page is sound, but an index disagrees with
    its table.
    """
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(
            """CREATE TABLE spoilt (a, b); CREATE INDEX spoilt_index ON spoilt (a);
            INSERT INTO spoilt VALUES (1, 2); PRAGMA writable_schema = ON;
            UPDATE sqlite_master SET sql = replace(sql, '(a)', '(b)') WHERE name = 'spoilt_index'"""
        )


def overwrite_pages(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xa5" * 8192 + data[16384:])


async def rows(database, sql, parameters=()):
    return [tuple(row) for row in await database.report(sql, parameters)]
