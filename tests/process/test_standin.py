import asyncio
from unittest.mock import AsyncMock

import pytest


@pytest.mark.parametrize("turns_later", range(4))
async def test_a_player_who_is_stopped_just_as_their_answer_comes_does_stop(discord, turns_later):
    discord.gateway.dispatch = AsyncMock()
    waiting = asyncio.create_task(discord.interact({"token": "t"}))
    for _ in range(3):
        await asyncio.sleep(0)
    discord.rest.interactions["t"].answered.set()
    for _ in range(turns_later):
        await asyncio.sleep(0)
    was_waiting = waiting.cancel()
    await asyncio.wait([waiting])
    assert waiting.cancelled() == was_waiting
