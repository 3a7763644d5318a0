"""Runs each fault against a fresh bot, and stops at the first check that fails. Linux only."""

import argparse
import asyncio
from collections.abc import Awaitable, Callable

from tools.chaos import crashes, disk, network
from tools.chaos.club import Club
from tools.wire.standin import StandIn

TABLES = 24

parser = argparse.ArgumentParser(prog="python -m tools.chaos", description=__doc__)
parser.add_argument("faults", nargs="*", metavar="FAULT", help="run only these")
parser.add_argument("--short", action="store_true", help="fewer kills and tables, for CI")
parser.add_argument(
    "--seed", type=int, default=1, help="for the players and the faults; the dice stay honest"
)
options = parser.parse_args()

FAULTS: dict[str, Callable[[Club], Awaitable[str]]] = {
    "kills": lambda club: crashes.kills(club, 10 if options.short else 200),
    "signals": crashes.signals,
    "misbehaving": lambda club: network.misbehaving(club, 8 if options.short else 60),
    "gateway": lambda club: network.gateway(club, 1 if options.short else 3),
    "slow-channel": network.slow_channel,
    "timeouts": lambda club: network.mass_timeout(club, 100 if options.short else 1000),
    "full-disk": lambda club: disk.unwritable(club, disk.full_disk),
    "locked": lambda club: disk.unwritable(club, disk.locked),
}


async def main() -> None:
    for name in options.faults or FAULTS:
        async with StandIn.open() as discord:
            print(f"ok {name}: {await FAULTS[name](Club(discord, TABLES, options.seed))}", flush=True)


if unknown := set(options.faults) - set(FAULTS):
    parser.error(f"no such fault: {', '.join(unknown)}. Choose from {', '.join(FAULTS)}")
asyncio.run(main())
