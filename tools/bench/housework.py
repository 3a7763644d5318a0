"""Work that no move may wait for: a huge download, a huge deletion, and minding idle tables."""

import asyncio
import time

import psutil

from tools.bench.contender import forget_peak, peak_megabytes, shutbox
from tools.bench.history import History
from tools.chaos.club import require
from tools.wire.messages import text
from tools.wire.payloads import ALICE
from tools.wire.standin import StandIn, answer, until

IDLE_SECONDS = 20


async def privacy() -> None:
    for games in (10_000, 100_000):
        await _download_and_delete(games)


async def _download_and_delete(games: int) -> None:
    print(f"One player with {games:,} games")
    async with StandIn.open() as discord:
        History(games, players=1, seats=1, rounds=1).write(discord.database)
        tables = await shutbox(discord)
        card = answer(await discord.slash(ALICE, "shutbox privacy"))

        async def download() -> None:
            await discord.click(ALICE, card, "Download my data")
            await until(lambda: discord.rest.uploads, seconds=600)

        async def delete() -> None:
            await discord.click(
                ALICE, answer(await discord.click(ALICE, card, "Delete my data")), "Yes, delete"
            )
            await until(lambda: "is deleted" in text(discord.current(card)), seconds=600)

        for work in (download, delete):
            forget_peak(discord.process.pid)
            began, before = time.perf_counter(), tables.megabytes
            slowest = await tables.slowest_during(work())
            took, growth = time.perf_counter() - began, peak_megabytes(discord.process.pid) - before
            print(
                f"  {work.__name__}: {took:.1f} s, {growth:+.0f} MB, slowest move meanwhile "
                f"{slowest:.2f} s"
            )


async def idle() -> None:
    print(f"Idle for {IDLE_SECONDS} s")
    for lobbies in (20, 20_000):
        async with StandIn.open() as discord:
            History(0, players=1, lobbies=lobbies).write(discord.database)
            await discord.launch()
            await asyncio.sleep(10)  # for it to give the tables their downtime back
            process = psutil.Process(discord.process.pid)
            process.cpu_percent()
            await asyncio.sleep(IDLE_SECONDS)
            require("ERROR" not in discord.log, discord.log)
            share, megabytes = process.cpu_percent(), process.memory_info().rss / 1e6
            print(f"  {lobbies:>6,} open lobbies: {share:.1f}% of a core, {megabytes:.0f} MB")
