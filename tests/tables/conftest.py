import pytest

from bot.tables.tables import Tables
from tests.tables.test_tables import Clock
from tools.dice import ScriptedDice


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def tables(store, clock):
    return Tables(store, ScriptedDice(), clock, turn_seconds=120)
