"""This part has someone finish a daily game in each of many servers, all at the same moment."""

import asyncio
import time
from bisect import bisect_left
from collections.abc import Awaitable, Callable, Sequence
from statistics import median
from typing import Any

from tools.bench import errands
from tools.bench.contender import NO_TIMEOUTS, cpu_seconds
from tools.bench.errands import ADMIN, in_words, shown
from tools.chaos.club import require
from tools.wire import player
from tools.wire.messages import Json, buttons, text
from tools.wire.payloads import ALICE, BOB, CHANNEL, GUILD
from tools.wire.rest import Mishap
from tools.wire.standin import StandIn, until

AT_ONCE = 50
_FIRST_GUILD = GUILD + 1_000_000
"""Each server's one channel has the same id as the server."""
_EXPIRED = Mishap(status=404, code=10015)


async def many_servers(count: int) -> None:
    print(f"{count:,} servers with the daily post")
    guilds = range(_FIRST_GUILD, _FIRST_GUILD + count)
    async with StandIn.open() as discord:
        rest, cards = discord.rest, {}
        for guild in guilds:
            discord.join(guild)
        discord.set_clock(time.time() // 86_400 * 86_400 + 12 * 3600)
        await discord.launch(**NO_TIMEOUTS)
        await asyncio.sleep(5)  # discord.py waits a while for the last of its servers.
        # A token that still works would let a redraw go round the queue that is being measured.
        rest.misbehave = lambda route, _: _EXPIRED if route.startswith("PATCH webhooks") else None

        def solver(guild: int) -> int:
            return ALICE + 10 + guild - _FIRST_GUILD

        async def turn_on(guild: int) -> None:
            place: dict[str, Any] = {"guild": guild, "channel": guild, "daily_channel": guild}
            await shown(await discord.slash(ADMIN, "shutbox-admin settings", admin=True, **place))

        async def begin(guild: int) -> None:
            cards[guild] = await errands.up_to_the_last_flip(
                discord, solver(guild), guild=guild, channel=guild
            )

        async def finish(guild: int) -> None:
            await shown(
                await discord.click(solver(guild), cards[guild], player.solve(cards[guild]))
            )

        def post_in(guild: int) -> str:
            sent = (text(rest.messages[each]) for each in rest.posted_in[guild])
            return next((each for each in sent if "Daily games for" in each), "")

        async def send_them_all() -> None:
            await _in_each(guilds, turn_on)
            await _until_each(guilds, post_in)

        async def edit_them_all() -> None:
            await _in_each(guilds, finish)
            await _until_each(guilds, lambda guild: "took" in post_in(guild))

        await _watch(discord, "with nothing to send", asyncio.sleep(5))
        await _watch(discord, "until the last post is sent", send_them_all())
        await _in_each(guilds, begin, at_once=10)
        await _watch(discord, "until the last post is edited", edit_them_all())
        require(not rest.faults, rest.faults)
        require("Traceback" not in discord.log, discord.log)


async def _in_each(
    guilds: Sequence[int], errand: Callable[[int], Awaitable[None]], at_once: int = AT_ONCE
) -> None:
    for first in range(0, len(guilds), at_once):
        await asyncio.gather(*map(errand, guilds[first : first + at_once]))


async def _until_each(guilds: Sequence[int], is_done: Callable[[int], object]) -> None:
    await until(lambda: all(map(is_done, reversed(guilds))), len(guilds) + 60, every=0.1)


async def _watch(discord: StandIn, title: str, work: Awaitable[None]) -> None:
    """Report on some work, while two people play in a server of their own."""
    began, cpu, calls = (
        time.perf_counter(),
        cpu_seconds(discord.process.pid),
        discord.rest.limited_calls,
    )
    calls.clear()
    task, pings, redraws = asyncio.ensure_future(work), [], []
    while not task.done():
        ping, redraw = await _ping_and_redraw(discord)
        pings.append(ping)
        redraws.append(redraw)
        await asyncio.wait([task], timeout=2)
    task.result()
    peak = max(bisect_left(calls, at + 1) - number for number, at in enumerate(calls))
    print(
        f"  {title}: {time.perf_counter() - began:.0f} s, "
        f"{cpu_seconds(discord.process.pid) - cpu:.1f} s of CPU, at most {peak} calls in a second"
    )
    for name, delays in {"ping": pings, "redraw": redraws}.items():
        print(
            f"    a turn's {name}: median {in_words(median(delays))}, "
            f"slowest {in_words(max(delays))}, of {len(delays)}",
            flush=True,
        )


async def _ping_and_redraw(discord: StandIn) -> tuple[float, float]:
    """Time a relaxed game's first ping, and then its redraw once a moderator has stopped it."""
    rest = discord.rest

    def pings() -> list[Json]:
        sent = filter(None, map(rest.messages.get, rest.posted_in[CHANNEL][earlier:]))
        return [each for each in sent if "it is your turn" in each["content"]]

    earlier = len(rest.posted_in[CHANNEL])
    lobby = await shown(await discord.slash(ALICE, "shutbox start", pace="relaxed"))
    lobby = await shown(await discord.click(BOB, lobby, "Join"))
    start = await discord.click(ALICE, lobby, "Start")
    await until(pings, 600, every=0.002)
    pinged_at = time.perf_counter()
    stop = await discord.slash(ADMIN + 1, "shutbox stop", admin=True)
    if not player.is_over(question := await shown(stop)) and (yes := _yes_on(question)):
        stop = await discord.click(ADMIN + 1, question, yes, admin=True)
    await until(lambda: player.is_over(discord.current(lobby)), 600, every=0.002)
    return pinged_at - start.sent, time.perf_counter() - stop.sent


def _yes_on(question: Json) -> str | None:
    return next((label for label in buttons(question) if label.startswith("Yes")), None)
