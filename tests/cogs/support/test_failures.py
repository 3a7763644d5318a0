import aiohttp
import pytest

from cogs.support.failures import Undelivered, delivering


async def test_a_call_after_discord_py_has_closed_its_session_is_no_bug():
    async with aiohttp.ClientSession() as session:
        pass
    with pytest.raises(Undelivered), delivering():
        await session.get("http://127.0.0.1")
    with pytest.raises(RuntimeError), delivering():
        raise RuntimeError("anything else")
