import asyncio
from types import SimpleNamespace

import discord
import pytest

from cogs.support.background import Background
from cogs.support.editor import RedrawQueue
from cogs.support.failures import Undelivered


class Instant(Background):
    def __init__(self):
        super().__init__(None)
        self.pauses = []

    async def pause(self, seconds):
        self.pauses.append(seconds)
        await asyncio.sleep(0)


def refusal(status, code):
    response = SimpleNamespace(status=status, reason="")
    return Undelivered(discord.HTTPException(response, {"code": code}))


async def test_only_the_newest_of_those_that_wait_is_drawn_with_a_pause_after_each():
    background, drawn = Instant(), []
    queue = RedrawQueue(background, 2, "drawing")

    def redraw(state):
        async def draw():
            drawn.append(state)
            if state == "first":
                for later in ("second", "third"):
                    queue.add(1, redraw(later), 0)

        return draw

    queue.add(1, redraw("first"), 0)
    await background.finish()
    assert drawn == ["first", "third"]
    assert background.pauses == [2, 2]


RETRIES = [2, 4, 8, 15, 30, *[60] * 5]


@pytest.mark.parametrize(
    ("status", "code", "pauses"), [(503, 0, RETRIES), (403, 40333, RETRIES), (403, 50013, [])]
)
async def test_passing_trouble_is_retried_and_logged_once(caplog, status, code, pauses):
    async def draw():
        if len(background.pauses) < 10:
            raise refusal(status, code)

    background = Instant()
    RedrawQueue(background, 0, "drawing").add(1, draw, 0)
    await background.finish()
    assert background.pauses == pauses
    assert len(caplog.records) == 1
