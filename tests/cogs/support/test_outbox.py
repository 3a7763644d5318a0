"""A daily post and a relaxed game's ping meet the same failures."""

import asyncio

import discord
import pytest

from tests.world import DAY, HOUR, pings, text

SETTINGS = "shutbox-admin settings"


def tries(world):
    return [call.json for call in world.env.http_requests if call.path.endswith("/messages")]


def fail(world, status, code=0, times=None):
    world.env.inject_error("POST", "/channels/*/messages", status=status, code=code, times=times)


async def make_due(world, what):
    """Returns a way to count how many have arrived."""
    if what == "ping":
        await world.group(world.ada, world.bob, pace="relaxed")
        return lambda: len(pings(world))
    await world.slash(world.admin, SETTINGS, daily_channel=world.channel, daily_hour=0)
    await world.wait(1)
    return lambda: len(world.channel.history())


@pytest.mark.parametrize("what", ["post", "ping"])
@pytest.mark.parametrize(
    ("status", "code"), [(503, 0), (401, 0), (403, 0), (403, 40333), (429, 20028), (400, 40004)]
)
async def test_one_failure_is_retried_within_5_seconds_with_the_same_nonce(
    world, what, status, code
):
    fail(world, status, code, times=1)
    arrived = await make_due(world, what)
    await world.wait(4)
    first, second = tries(world)
    assert arrived() == 1
    assert first["nonce"] == second["nonce"]
    assert len(world.logged()) == 1


@pytest.mark.parametrize("what", ["post", "ping"])
@pytest.mark.parametrize("status", [401, 503])
async def test_one_that_has_failed_arrives_once_after_a_restart_however_late(world, what, status):
    fail(world, status)
    arrived = await make_due(world, what)
    await world.wait(10)
    await world.stop()
    world.env.backend.faults.clear()
    world.skew += HOUR
    for _ in range(2):
        await world.start()
        await world.wait(3)
        assert arrived() == 1
        await world.stop()
    await world.start()


async def test_a_post_is_pointless_once_its_day_is_over(world):
    fail(world, 401)
    arrived = await make_due(world, "post")
    world.env.backend.faults.clear()
    await world.skip(DAY)
    await world.wait(10)
    assert arrived() == 1


@pytest.mark.parametrize(("code", "is_gone"), [(50013, False), (10003, True), (50035, False)])
async def test_a_refusal_costs_one_days_post_unless_the_channel_is_gone(world, code, is_gone):
    fail(world, 403, code, times=1)
    arrived = await make_due(world, "post")
    await world.wait(60)
    assert len(tries(world)) == 1
    assert len(world.logged()) == 1
    assert ("deleted" in text(await world.slash(world.admin, SETTINGS))) == is_gone
    await world.skip(DAY)
    assert arrived() == (not is_gone)


async def test_a_clock_that_was_a_month_ahead_stops_no_post_or_daily_box(world):
    arrived = await make_due(world, "post")
    await world.jump(30 * DAY)
    await world.slash(world.ada, "daily")
    await world.jump(-30 * DAY)
    await world.skip(DAY)
    assert arrived() == 3
    assert "2 Jan 2026" in text(await world.slash(world.ada, "daily"))
    await world.restart()
    await world.wait(3)
    await world.skip(29 * DAY)
    assert arrived() == 4


@pytest.mark.parametrize("what", ["post", "ping"])
async def test_minutes_of_failures_cost_nothing_and_are_tried_about_once_a_minute(world, what):
    fail(world, 503)
    arrived = await make_due(world, what)
    await world.wait(190)
    world.env.backend.faults.clear()
    assert arrived() == 0
    assert len(tries(world)) == 8
    await world.wait(60)
    assert arrived() == 1
    assert len({each["nonce"] for each in tries(world)}) == 1
    assert len(world.logged()) == 1


async def test_a_call_that_hangs_is_never_cancelled_and_gets_a_second_beside_it(world, monkeypatch):
    send, calls = discord.PartialMessageable.send, []

    async def hang_once(channel, **body):
        calls.append(asyncio.current_task())
        if len(calls) == 1:
            await world.bot.app.background.pause(300)
        return await send(channel, **body)

    monkeypatch.setattr(discord.PartialMessageable, "send", hang_once)
    arrived = await make_due(world, "ping")
    await world.wait(62)
    assert arrived() == 1
    first, second = calls
    assert not first.done()
    assert second.done()
