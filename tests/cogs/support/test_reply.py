"""Work that outlasts the time to answer is acknowledged first, and finished with the right
visibility.
"""

import gc

import discord
import pytest

from cogs.support import reply
from tests.world import STUCK_ON_43, text
from tools.wire.standin import until


def first_answers(world):
    return [
        call.json["type"] for call in world.env.http_requests if call.path.endswith("/callback")
    ]


@pytest.fixture
def slow(world, monkeypatch):
    get, open_ = world.bot.app.tables.get, world.bot.app.tables.open

    def delayed(call):
        async def later(*arguments, **options):
            await until(lambda: len(first_answers(world)) == len(world.env.backend.interactions), 5)
            return await call(*arguments, **options)

        return later

    monkeypatch.setattr(reply, "LATE_SECONDS", 0.01)
    monkeypatch.setattr(world.bot.app.tables, "get", delayed(get))
    monkeypatch.setattr(world.bot.app.tables, "open", delayed(open_))
    monkeypatch.setattr(world.store.rankings, "scores", delayed(world.store.rankings.scores))
    return world


async def test_a_slow_command_and_a_slow_click(slow):
    table = await slow.slash(slow.ada, "start")
    assert not table.ephemeral
    assert "Rolled" in text(await slow.click(slow.ada, table, "Start"))
    assert first_answers(slow) == [5, 6]  # "thinking", and a silent acknowledgement


async def test_a_slow_refusal_is_still_private(slow):
    table = await slow.slash(slow.ada, "start")
    assert (await slow.slash(slow.bob, "start")).ephemeral
    assert (await slow.click(slow.bob, table, "Start")).ephemeral
    assert [message.id for message in slow.channel.history(viewer=slow.cy)] == [table.id]


async def test_the_apology_for_a_refused_public_answer_is_private(slow):
    slow.env.inject_error("PATCH", "/webhooks/*", status=400, code=50035)
    apology = await slow.slash(slow.ada, "start")
    assert apology.ephemeral
    assert "went wrong" in text(apology)
    assert len(slow.logged()) == 1
    assert slow.channel.history(viewer=slow.cy) == []


async def test_discord_py_still_lets_a_reply_and_a_card_be_freed_without_the_collector(world):
    """Both rest on what it does not document: building an InteractionResponse, and how a view is
    linked.
    """
    table = await world.solo(world.ada, ([(6, 3)], []))
    kinds = (discord.InteractionResponse, discord.ui.Button, discord.ui.Container)
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(each, kinds) for each in gc.get_objects())
        await world.click(world.ada, table, *["Give up", "Keep playing"] * 3)
        assert sum(isinstance(each, kinds) for each in gc.get_objects()) == before
    finally:
        gc.enable()


async def test_a_slow_answer_keeps_its_file(slow):
    for _ in range(5):  # There is no chart of fewer rounds.
        await slow.solo(slow.ada, STUCK_ON_43)
    await slow.slash(slow.ada, "stats")
    assert first_answers(slow)[-1] == 5
    assert [file.filename for file in slow.channel.history()[-1].attachments] == ["stats.png"]
