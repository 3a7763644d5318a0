"""This module runs the bot's process: it connects, waits out outages, and stops cleanly."""

import asyncio
import gc
import logging
import signal
import time
import traceback
from contextlib import suppress
from typing import NoReturn

import discord

from bot import __version__
from bot.process.brake import Brake
from bot.process.client import ShutBox
from bot.process.unreachable import UNREACHABLE, advice, token_rejected
from bot.process.watch import Watch
from bot.settings import BadSetting, Settings
from bot.storage.errors import NotSaved
from bot.storage.store import Store
from bot.tables.erasure import finish_erasures
from cogs.support.failures import describe, told_to_wait

log = logging.getLogger(__name__)

_BAD_TOKEN = 4004
_MORE_SHARDS_NEEDED = 4011
_INTENTS_REFUSED = 4014

LONGEST_RETRY_SECONDS = 60
STEADY_SECONDS = 600
"""After a connection this long, retries start again from the shortest wait."""
WIND_DOWN_SECONDS = 2.5
CLOSE_SECONDS = 1.0
COOL_OFF_SECONDS = 90
"""Discord resets a token that connects over 1,000 times a day, which is once every 86 s."""


async def run(settings: Settings) -> None:
    """Run until SIGTERM or Ctrl-C.

    Raises `BadSetting` or `UnusableDatabase` if the operator must step in.
    """
    stop = asyncio.Event()
    on_signals(stop)
    _calm_the_collector()
    if settings.ignores_saved_token:
        log.warning("%s", settings.token_source)
    log.info("Starting Shut the Box %s", __version__)
    async with Store.open(settings.database) as store, (watch := Watch(settings, store)).running():
        # A restore may have brought back a deleted name, so this comes before anything is shown.
        with suppress(NotSaved):
            await finish_erasures(store, settings)
        await _cool_off(settings, store, stop)
        await _stay_connected(settings, store, stop, watch)
    log.info("Stopped")


async def _stay_connected(
    settings: Settings, store: Store, stop: asyncio.Event, watch: Watch
) -> None:
    brake = Brake()
    delay = 1
    advised = None
    traced: set[str] = set()
    while not stop.is_set():
        began = time.monotonic()
        try:
            bot = ShutBox(
                settings, store, clock=time.time, brake=brake, on_answered=watch.answers.note
            )
            watch.follow(bot.app)
            await _serve(bot, settings.token, stop)
        except discord.LoginFailure:
            raise BadSetting(token_rejected(settings)) from None
        except UNREACHABLE as error:
            delay = 1 if time.monotonic() - began > STEADY_SECONDS else delay
            wait = max(delay, told_to_wait(error))
            cause = error.__cause__ if isinstance(error, _GatewayFailed) else None
            log.warning(
                "Cannot reach Discord (%s). Trying again in %d s",
                describe(error),
                wait,
                exc_info=cause if cause and _is_new(cause, traced) else None,
            )
            if (what_to_do := advice(error)) and what_to_do != advised:
                log.error("%s", advised := what_to_do)
            await _wait(settings, store, stop, wait)
            delay = min(delay * 2, LONGEST_RETRY_SECONDS)
        except Exception as error:
            if _close_code(error) != _MORE_SHARDS_NEEDED:
                await _fail(settings, store, error)
            log.warning("Discord wants more shards. Connecting afresh in %d s", COOL_OFF_SECONDS)
            await _wait(settings, store, stop, COOL_OFF_SECONDS)


async def _serve(bot: ShutBox, token: str, stop: asyncio.Event) -> None:
    serving = asyncio.create_task(_connect(bot, token))
    stopping = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait((serving, stopping), return_when=asyncio.FIRST_COMPLETED)
        if serving.done():
            serving.result()
    finally:
        stopping.cancel()
        await bot.wind_down(WIND_DOWN_SECONDS)
        serving.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(bot.close(), CLOSE_SECONDS)


class _GatewayFailed(ConnectionResetError):
    """discord.py raised an unexpected error, as it does for an event that it cannot parse."""


def _is_new(error: BaseException, seen: set[str]) -> bool:
    """Whether this is the first error to come from its line of code. It is added to `seen`."""
    origin = "".join(traceback.format_tb(error.__traceback__, limit=-1))
    is_new = origin not in seen
    seen.add(origin)
    return is_new


async def _connect(bot: ShutBox, token: str) -> NoReturn:
    """Connect, and stay connected until something fails.

    None of our own code runs inside the gateway's loop. So whatever it raises came from Discord or
    from discord.py, and connecting again may help.
    """
    await bot.login(token)
    try:
        await bot.connect()
    except Exception as error:
        if _close_code(error) or isinstance(error, UNREACHABLE):
            raise
        raise _GatewayFailed(f"the gateway failed: {type(error).__name__}") from error
    raise ConnectionResetError("the gateway closed")


def _close_code(error: Exception) -> int | None:
    if isinstance(error, discord.PrivilegedIntentsRequired):
        return _INTENTS_REFUSED
    return error.code if isinstance(error, discord.ConnectionClosed) else None


async def _fail(settings: Settings, store: Store, error: Exception) -> NoReturn:
    """Raise a fatal error, leaving a note so that a supervisor's restart cannot come too fast."""
    if (code := _close_code(error)) == _BAD_TOKEN:
        raise BadSetting(token_rejected(settings)) from None
    with suppress(NotSaved):
        await store.notes.set("failed_at", str(time.time()))
    if code:
        raise BadSetting(
            f"Discord closed the connection for good (code {code}).\n"
            "Run shutbox check, and upgrade the bot if that finds nothing."
        ) from None
    raise error


async def _cool_off(settings: Settings, store: Store, stop: asyncio.Event) -> None:
    since = time.time() - float(await store.notes.get("failed_at") or 0)
    if 0 <= since < COOL_OFF_SECONDS:
        remaining = COOL_OFF_SECONDS - since
        log.warning(
            "The last run failed. Waiting %.0f s, as Discord resets a token that restarts fast",
            remaining,
        )
        await _wait(settings, store, stop, remaining)


async def _wait(settings: Settings, store: Store, stop: asyncio.Event, seconds: float) -> None:
    """Wait between two connections, and meanwhile carry out what `shutbox forget` asks for."""
    until = time.monotonic() + seconds
    while not stop.is_set() and (remaining := until - time.monotonic()) > 0:
        with suppress(NotSaved):
            await finish_erasures(store, settings)
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), min(remaining, 1))


def _calm_the_collector() -> None:
    """Make the garbage collector run less often.

    By default it adds a fifth to each click's cost.
    """
    gc.freeze()
    gc.set_threshold(50_000, 1, 2)
    _collect_hourly()


def _collect_hourly() -> None:
    """Collect garbage every hour, as a quiet bot would take weeks to reach the threshold."""
    gc.collect()
    asyncio.get_running_loop().call_later(3600, _collect_hourly)


def on_signals(stop: asyncio.Event) -> None:
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
