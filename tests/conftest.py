import compileall
import gc
import logging
import os
import random
from functools import cache
from types import SimpleNamespace

import pytest
import simcord
from hypothesis import Phase, settings

from bot.process import publishing
from bot.storage.store import Store
from tests.world import World
from tools.dice import ScriptedDice
from tools.wire.standin import StandIn

SEED = int(os.environ.get("TEST_SEED") or 0)
"""Every secret and unscripted throw follows from this. A test must pass whatever it is."""

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.register_profile(
    "mutants", settings.get_profile("seeded"), phases=[Phase.generate], max_examples=30
)
settings.load_profile("mutants" if "MUTANT_UNDER_TEST" in os.environ else "seeded")

# simcord looks every 50 ms to see whether the bot has gone idle, and each simulated second would
# cost that.
simcord.Env._settle_internal.__kwdefaults__["idle"] = 0.001
# Each start would read all the catalogues again.
publishing._picker_words = cache(publishing._picker_words)


def pytest_configure(config):
    gc.set_threshold(50_000)  # as the bot does
    for package in (
        "bot",
        "cogs",
    ):  # or where Python keeps no bytecode, every start of the bot compiles it
        compileall.compile_dir(config.rootpath / package, quiet=1)


def pytest_report_header():
    return f"TEST_SEED={SEED}"


@pytest.fixture(autouse=True)
def seeded_chance(monkeypatch):
    """Seed the bot's two sources of chance, and the dice that follow the end of a script.

    Each test starts afresh, so it meets the same dice alone as in a whole run. Each database that
    it creates still gets a secret of its own.
    """
    chance = random.Random(SEED)
    seeded = SimpleNamespace(
        token_hex=lambda size: chance.randbytes(size).hex(),
        randbelow=chance.randrange,
        choice=chance.choice,
    )
    monkeypatch.setattr("bot.storage.store.secrets", seeded)
    monkeypatch.setattr("bot.dice.secrets", seeded)
    monkeypatch.setitem(ScriptedDice.__init__.__kwdefaults__, "seed", SEED)


@pytest.fixture
async def store(tmp_path):
    async with Store.open(tmp_path / "shutbox.db") as opened:
        yield opened


@pytest.fixture
async def world(tmp_path, caplog):
    """The real bot on a simulated Discord.

    A logged error fails the test unless `world.logged()` took it.
    """
    async with World.open(tmp_path / "shutbox.db", caplog) as opened:
        yield opened
    unread = [
        r
        for r in caplog.get_records("setup") + caplog.get_records("call")
        if r not in opened.read_records
    ]
    assert not [record.getMessage() for record in unread if record.levelno >= logging.ERROR]


@pytest.fixture
async def discord():
    """The installed command, as a process of its own, against the stand-in on loopback."""
    async with StandIn.open(seed=SEED) as standin:
        yield standin
    assert standin.rest.faults == []
    assert "Traceback" not in standin.log, standin.log
