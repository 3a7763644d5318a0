"""The slowest move on the large server during its daily backup, a day's close and a month's
close.
"""

import asyncio
import time
from collections.abc import Coroutine
from datetime import timedelta
from typing import Any

from tools.bench.contender import NO_TIMEOUTS, Contender
from tools.bench.large import MONTH_END, history_of, install
from tools.chaos.club import require
from tools.stored import query
from tools.wire import player
from tools.wire.messages import text
from tools.wire.payloads import ALICE, CHANNEL
from tools.wire.standin import StandIn, answer, until

CUT_OFF = 200
"""The daily boxes that are in play at each midnight."""
_POSTS = CHANNEL + 100


async def slowest_move(times: float) -> None:
    history, eve = history_of(times, MONTH_END), MONTH_END - timedelta(1)
    print(
        f"The slowest move, with {history.boxes:,} boxes and {history.dailies_a_day * 2:,} "
        "results a day"
    )
    async with StandIn.open() as discord:
        install(discord, history, now=eve)
        await discord.launch(**NO_TIMEOUTS)
        tables = Contender(discord, "shutbox start", player.choose, tables=2)
        await tables.warm_up(clicks=0)  # the backup begins 5 s after the start
        backups = discord.database.parent / "backups"
        require(not any(backups.glob("*.db")), "the backup was over before the moves began")
        await _report(tables, "a backup", until(lambda: any(backups.glob("*.db")), 1800, every=0.1))
        await _report(tables, "nothing", asyncio.sleep(10))
        await discord.slash(
            ALICE, "shutbox-admin settings", admin=True, daily_channel=_POSTS, daily_hour=0
        )
        await until(lambda: discord.rest.posted_in[_POSTS])
        for name in ("a day's close", "a month's close"):
            for number in range(CUT_OFF):
                answer(await discord.slash(ALICE + history.players + number, "shutbox daily"))
            await _report(tables, name, _close_day(discord))
        crowning = text(discord.rest.messages[discord.rest.posted_in[_POSTS][-1]])
        require("👑" in crowning, crowning)
        require("Traceback" not in discord.log, discord.log)


async def _report(tables: Contender, name: str, work: Coroutine[Any, Any, None]) -> None:
    began, slowest = time.perf_counter(), await tables.slowest_during(work)
    print(f"  during {name}: {slowest:.3f} s, over {time.perf_counter() - began:.0f} s")


async def _close_day(discord: StandIn) -> None:
    """Until the post is out and the points are stored, which the bot sees to once a minute."""
    posts, unsettled = (
        discord.rest.posted_in[_POSTS],
        f"SELECT 1 FROM unsettled_days WHERE day = '{discord.today}'",
    )
    sent = len(posts)
    discord.set_clock(discord.now + 86_400)
    await until(
        lambda: len(posts) > sent and not query(discord.database, unsettled), 1800, every=0.25
    )
