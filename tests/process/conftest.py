"""The installed command, as a process of its own, against the stand-in on loopback."""

import sys

import pytest

from tools.wire.standin import StandIn


@pytest.fixture
async def discord():
    if sys.platform == "win32":
        pytest.skip("these tests send POSIX signals")
    async with StandIn.open() as standin:
        yield standin
    assert standin.rest.faults == []
    assert "Traceback" not in standin.log
