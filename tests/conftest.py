import logging
import sys

import pytest
from hypothesis import settings

from bot.storage.store import Store
from tests.world import World
from tools.wire.standin import StandIn

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture
async def store(tmp_path):
    async with Store.open(tmp_path / "shutbox.db") as opened:
        yield opened


@pytest.fixture
async def world(tmp_path, caplog):
    """The real bot on a simulated Discord. A logged error fails the test unless `world.logged()` took it."""
    async with World.open(tmp_path / "shutbox.db", caplog) as opened:
        yield opened
    unread = [
        r for r in caplog.get_records("setup") + caplog.get_records("call") if r not in opened.read_records
    ]
    assert not [record.getMessage() for record in unread if record.levelno >= logging.ERROR]


@pytest.fixture
async def discord():
    """The installed command, as a process of its own, against the stand-in on loopback."""
    if sys.platform == "win32":
        pytest.skip("these tests send POSIX signals")
    async with StandIn.open() as standin:
        yield standin
    assert standin.rest.faults == []
    assert "Traceback" not in standin.log
