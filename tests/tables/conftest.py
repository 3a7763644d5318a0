import pytest

from bot.tables._tables import Tables
from tests.test_tables import Clock
from tools.dice import ScriptedDice


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def tables(store, clock):
    return Tables(store, ScriptedDice(), clock, turn_seconds=120)
