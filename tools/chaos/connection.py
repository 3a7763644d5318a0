"""The connection to Discord fails while turns run out.

No turn may end until it has been on show for its whole time.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable

from tools import stored
from tools.chaos.club import Club, require
from tools.chaos.regulars import move_on
from tools.wire import player
from tools.wire.payloads import ALICE, BOB, CHANNEL
from tools.wire.rest import Mishap
from tools.wire.standin import StandIn, answer, until

TURN_SECONDS, _TABLES, _LOOK_SECONDS = 4, 5, 0.05
Trouble = Callable[[StandIn, float], Awaitable[None]]


async def silence(discord: StandIn, seconds: float) -> None:
    discord.gateway.is_silent = True
    await asyncio.sleep(seconds)
    discord.gateway.is_silent = False


def on_edits(mishap: Callable[[float], Mishap]) -> Trouble:
    """`mishap` is given the seconds that the trouble has still to last."""

    async def trouble(discord: StandIn, seconds: float) -> None:
        ends = time.monotonic() + seconds
        discord.rest.misbehave = lambda route, _: (
            mishap(ends - time.monotonic()) if "PATCH" in route else None
        )
        await asyncio.sleep(seconds)
        discord.rest.misbehave = lambda *_: None

    return trouble


hung_replies = on_edits(lambda left: Mishap(hangs=left))
global_limit = on_edits(lambda left: Mishap(status=429, global_limit=max(left, 0.1)))
server_errors = on_edits(lambda _: Mishap(status=503))


async def idle_tables(club: Club, trouble: Trouble, seconds: float) -> str:
    """Nobody moves, so each change is a timeout.

    A card is on show only while a click could get through.
    """
    discord = club.discord
    on_show: dict[tuple[int, int], float] = {}

    async def count() -> None:
        last = time.monotonic()
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            live = stored.query(
                discord.database, "SELECT id, revision FROM games WHERE phase = 'playing'"
            )
            shown, now = set(map(move_on, discord.rest.messages.values())), time.monotonic()
            for turn in live:
                is_playable = turn in shown and not discord.gateway.is_silent
                on_show[turn] = on_show.get(turn, 0) + (now - last) * is_playable
            last = now

    await discord.launch(SHUTBOX_TURN_SECONDS=str(TURN_SECONDS))
    discord.rest.expects_retries, cards = True, []
    counting = asyncio.create_task(count())
    for channel in range(CHANNEL, CHANNEL + _TABLES):
        lobby = answer(await discord.slash(ALICE, "shutbox start", channel=channel))
        await discord.click(BOB, lobby, "Join")
        cards.append(answer(await discord.click(ALICE, lobby, "Start")))
    await asyncio.sleep(1)
    await trouble(discord, seconds)
    await until(lambda: all(player.is_over(discord.current(each)) for each in cards), seconds + 180)
    counting.cancel()
    least = min(on_show.values())
    require(len(on_show) == 2 * _TABLES, f"a turn was never in play: {on_show}")
    require(least > TURN_SECONDS - 0.5, f"a turn ended after {least:.1f} s on show:\n{discord.log}")
    require("Traceback" not in discord.log, discord.log)
    return (
        f"{seconds:.0f} s of it; {len(on_show)} turns of {TURN_SECONDS} "
        f"s each had at least {least:.1f} s"
    )
