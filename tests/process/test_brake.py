"""A day of trouble, on a clock that sleeping moves."""

from contextlib import suppress
from types import SimpleNamespace

import discord
import pytest

from bot.process.brake import Brake

DAY = 86_400


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)

    async def sleep(seconds):
        clock.now += seconds

    monkeypatch.setattr("bot.process.brake.time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr("bot.process.brake.asyncio", SimpleNamespace(sleep=sleep))
    return clock


def limits(remaining, reset_after=DAY):
    return discord.SessionStartLimits(
        total=1000, remaining=remaining, reset_after=reset_after * 1000, max_concurrency=1
    )


async def a_day_of(clock, attempt):
    start, times = clock.now, []
    while clock.now < start + DAY:
        before = clock.now
        with suppress(ConnectionAbortedError):  # as discord.py does, and tries again
            await attempt()
            times.append(clock.now - start)
        assert clock.now - before < 60
        clock.now += 0.01
    return [at for at in times if at < DAY]


async def test_connections_slow_down_with_one_warning(clock, caplog):
    times = await a_day_of(clock, Brake().before_connecting)
    assert max(sum(at <= other < at + 10 for other in times) for at in times[:50]) <= 8
    assert times[-1] - times[-2] == pytest.approx(45)
    assert len(caplog.records) == 1


@pytest.mark.parametrize("remaining", [1000, 400, 12])
@pytest.mark.parametrize("gets_ready", [False, True])
async def test_identifies_slow_down_and_never_use_up_the_day(clock, remaining, gets_ready):
    brake = Brake()

    async def identify():
        await brake.before_connecting()
        await brake.before_identifying(1)
        if gets_ready:
            brake.connected()

    began = clock.now
    await brake.ration(limits(remaining))
    waited = clock.now - began
    times = await a_day_of(clock, identify)
    assert sum(at < 60 for at in times) <= 6
    assert sum(waited + at < DAY for at in times) < remaining


async def test_a_crash_loop_is_slowed_and_an_ordinary_restart_is_not(clock):
    start, remaining = clock.now, 1000
    while clock.now < start + DAY:
        before = clock.now
        await Brake().ration(limits(remaining, start + DAY - clock.now))
        assert clock.now == before or remaining < 500
        clock.now, remaining = clock.now + 2, remaining - 1
    assert remaining > 0


async def test_many_shards_start_and_a_routine_resume_goes_without_a_wait(clock, caplog):
    brake, start = Brake(), clock.now
    await brake.ration(limits(1000))
    for _ in range(16):
        await brake.before_connecting()
        await brake.before_identifying(16)
    brake.connected()
    await brake.before_connecting()
    assert clock.now == start
    assert caplog.records == []
