from types import SimpleNamespace

import aiohttp
import discord
import pytest

from cogs.support.failures import Undelivered, delivering, describe


async def test_a_call_after_discord_py_has_closed_its_session_is_no_bug():
    async with aiohttp.ClientSession() as session:
        pass
    with pytest.raises(Undelivered), delivering():
        await session.get("http://127.0.0.1")
    with pytest.raises(RuntimeError), delivering():
        raise RuntimeError("anything else")


def answer(status, code=0, **headers):
    response = SimpleNamespace(status=status, reason="", headers=headers)
    return discord.HTTPException(response, {"code": code, "message": "Not now"})


def test_an_ordinary_429_is_logged_in_discords_words_and_not_as_a_ban():
    assert describe(answer(429, 20028, Via="1.1 google")) == "429 (error code: 20028): Not now"


def test_a_429_that_did_not_come_through_discords_proxy_is_logged_as_a_ban():
    assert "blocked this machine's address" in describe(answer(429))


@pytest.mark.parametrize(("code", "is_lasting"), [(40333, False), (0, False), (50013, True)])
def test_only_discords_own_403_is_final(code, is_lasting):
    assert Undelivered(answer(403, code)).is_lasting == is_lasting
