import pytest

from bot.settings import Settings
from bot.tables.connection import Connection
from bot.tables.erasure import Eraser
from bot.tables.parties import Parties
from bot.tables.referee import Referee
from bot.tables.tables import Tables
from tools.dice import ScriptedDice


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def new_tables(store, clock):
    def new():
        connection = Connection(clock)
        connection.shard_up(0, resumed=False)
        connection.outages.clear()
        connection.was_alive_after = lambda *_: True
        return Tables(store, ScriptedDice(), Referee(connection), Settings(solo_seconds=120))

    return new


@pytest.fixture
def tables(new_tables):
    return new_tables()


@pytest.fixture
def parties(store, tables):
    return Parties(store, tables)


@pytest.fixture
def eraser(store, tables, parties):
    return Eraser(store, tables, parties)
