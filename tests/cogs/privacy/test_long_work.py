"""A large reset holds up neither its own card nor anyone else's deletion."""

import asyncio

import pytest

from bot.storage.erasure import Scope
from tests.cogs.daily.days import RESET, lose_daily
from tests.world import SHUT, assert_gone, buttons, text


@pytest.fixture
def finish_resets(world, monkeypatch):
    """Every reset of a server is held up until this function is called."""
    may_go_on = asyncio.Event()
    clear = type(world.store.seasons).clear

    async def clear_slowly(*arguments):
        await world.env.external_wait(may_go_on.wait(), reason="a large reset")
        await clear(*arguments)

    async def finish():
        may_go_on.set()
        await world.wait(2)

    monkeypatch.setattr(type(world.store.seasons), "clear", clear_slowly)
    return finish


@pytest.fixture
async def question(world, finish_resets):
    """An admin has just confirmed a reset on this card."""
    await lose_daily(world, world.ada)
    question = await world.slash(world.admin, RESET)
    await world.admin.click(question, label="Yes, reset")
    return question


async def test_its_card_is_answered_within_two_seconds_and_again_when_it_is_done(
    world, finish_resets
):
    await lose_daily(world, world.ada)
    question = await world.slash(world.admin, RESET)
    asked_at = world.now
    await world.admin.click(question, label="Yes, reset")
    assert world.now - asked_at < 2  # This is simulated time, which only the bot's waits move.
    assert "Your request is saved" in text(question)
    assert not buttons(question)
    await world.wait(30)
    assert "Your request is saved" in text(question)
    await finish_resets()
    assert "Results cleared" in text(question)
    assert await world.board("daily") == []


async def test_a_small_deletion_in_another_server_does_not_wait_for_it(
    world, question, finish_resets
):
    other = world.env.create_guild()
    zelda = world.member("Zelda Quux", other)
    there = other.create_text_channel("games")
    await world.solo(zelda, SHUT, channel=there)
    card = await world.slash(zelda, "privacy", there)
    await world.click(zelda, card, "Delete my data", "Yes, delete")
    assert "Your data is deleted" in text(card)
    assert_gone(world, zelda)
    await finish_resets()


async def test_a_game_that_is_played_meanwhile_counts(world, question, finish_resets):
    await lose_daily(world, world.bob)
    await finish_resets()
    assert await world.board("standings") == ["1. Bob · 1 point"]


async def test_it_is_carried_out_once_however_long_it_takes(world, question, finish_resets):
    started = []
    world.bot.app.eraser.watchers.append(started.append)
    await world.wait(30)
    await finish_resets()
    assert started == [world.guild.id]


async def test_a_small_request_that_is_caught_up_with_does_not_wait_for_a_large_one(
    world, finish_resets
):
    zelda = world.member("Zelda Quux")
    await world.solo(zelda, SHUT)
    await world.store.erasures.record(1, Scope(world.guild.id, None, before=1))
    await world.store.erasures.record(2, Scope(user_id=zelda.id))
    await world.wait(6)
    assert list(await world.store.erasures.unfinished()) == [1]
    assert_gone(world, zelda)
    await finish_resets()
