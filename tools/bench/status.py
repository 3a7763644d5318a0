"""How long `shutbox status` takes beside a bot that runs the large server."""

import asyncio
import sys
import time
from statistics import median

from tools.bench.large import MONTH_END, history_of, install, launch
from tools.chaos.club import require
from tools.wire.standin import StandIn


async def speed(times: float) -> None:
    history = history_of(times, MONTH_END)
    async with StandIn.open() as discord:
        install(discord, history)
        await launch(discord)
        await asyncio.sleep(5)  # past the start-up's own work
        took = [await _seconds(discord, "status") for _ in range(5)]
        counted = [
            line for line in discord.log.splitlines() if line.startswith(("Players", "Games  "))
        ][-2:]
        discord.command = [sys.executable, "-c", ""]
        bare = median([await _seconds(discord) for _ in range(5)])
    print(
        f"Status at {history.boxes:,} boxes: median {median(took):.2f} s, slowest {max(took):.2f} s"
    )
    print(
        f"  of which {bare:.2f} s is Python's start and the stand-in's redirect, which imports "
        "discord.py"
    )
    print(*(f"  {line}" for line in counted), sep="\n")


async def _seconds(discord: StandIn, *arguments: str) -> float:
    began = time.perf_counter()
    require(await discord.run(*arguments) == 0, discord.log)
    return time.perf_counter() - began
