import asyncio
from unittest.mock import AsyncMock

import pytest

from bot.settings import Settings
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE
from tools.wire.standin import DOUBLE_TAP_SECONDS, answer


async def test_a_double_tap_meets_the_guard_and_an_ordinary_press_does_not(discord):
    await discord.launch()
    lobby = answer(await discord.slash(ALICE, "shutbox start"))
    card = answer(await discord.click(ALICE, lobby, "Start"))
    tapped = answer(await discord.click(ALICE, card, "Give up", after=DOUBLE_TAP_SECONDS))
    assert buttons(tapped) == buttons(card)
    assert player.is_over(await player.give_up(discord, ALICE, card))


async def test_a_flood_meets_the_shipped_rate_limit(discord):
    await discord.launch()
    rules = answer(await discord.slash(ALICE, "shutbox help"))

    async def press(after):
        event = discord.click_event(ALICE, rules, "no-such-button")
        return text(answer(await discord.interact(event, after=after)))

    for _ in range(Settings().rate_limit - 1):
        assert "too fast" not in await press(after=0)
    assert "too fast" in await press(after=0)
    assert "too fast" not in await press(after=60)


@pytest.mark.parametrize("turns_later", range(4))
async def test_a_player_who_is_stopped_just_as_their_answer_comes_does_stop(discord, turns_later):
    discord.gateway.dispatch = AsyncMock()
    waiting = asyncio.create_task(discord.interact({"token": "t", "user": {"id": "1"}}))
    for _ in range(3):
        await asyncio.sleep(0)
    discord.rest.interactions["t"].answered.set()
    for _ in range(turns_later):
        await asyncio.sleep(0)
    was_waiting = waiting.cancel()
    await asyncio.wait([waiting])
    assert waiting.cancelled() == was_waiting
