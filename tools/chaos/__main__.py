"""Runs each fault against a fresh bot, and stops at the first check that fails. Linux only."""

import argparse
import asyncio
import compileall
import json
import shutil
import sys
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from tools.chaos import connection, crashes, disk, losses, network, party, upgrade
from tools.chaos.club import BY_FORMAT, EVERYTHING, FRIENDS, TABLES, Club
from tools.chaos.regulars import DailyPlayers, Regulars, Relaxed
from tools.wire.release import RELEASES, ROOT
from tools.wire.standin import StandIn

parser = argparse.ArgumentParser(prog="python -m tools.chaos", description=__doc__)
parser.add_argument("faults", nargs="*", metavar="FAULT", help="run only these")
parser.add_argument("--short", action="store_true", help="fewer kills and tables, for CI")
parser.add_argument("--kills", type=int, help="how many, in place of 200")
parser.add_argument("--seed", type=int, default=1, help="for the players, the faults and the dice")
options = parser.parse_args()
short = options.short

FAULTS: dict[str, tuple[Sequence[type[Regulars]], Callable[[Club], Awaitable[str]]]] = {
    "kills": (
        EVERYTHING,
        lambda club: crashes.kills(club, options.kills or (10 if short else 200)),
    ),
    "party": ((), lambda club: party.ending(club, 2 if short else 20)),
    **{
        f"takeover:{old}": (BY_FORMAT[old.format], partial(crashes.takeover, old=old))
        for old in RELEASES
    },
    **{
        f"upgrade:{old}": (
            BY_FORMAT[old.format],
            partial(upgrade.under_kills, old=old, count=2 if short else 30),
        )
        for old in RELEASES
    },
    "signals": (EVERYTHING, crashes.signals),
    "misbehaving": (EVERYTHING, lambda club: network.misbehaving(club, 8 if short else 60)),
    "refused": (
        (DailyPlayers, *[Relaxed] * 6),
        lambda club: network.refused(club, 2 if short else 20),
    ),
    "gateway": (EVERYTHING, lambda club: network.gateway(club, 1 if short else 3)),
    "slow-channel": (TABLES, network.slow_channel),
    "timeouts": (TABLES, lambda club: network.mass_timeout(club, 100 if short else 1000)),
    "full-disk": (TABLES + FRIENDS, lambda club: disk.unwritable(club, disk.full_disk)),
    "locked": (TABLES + FRIENDS, lambda club: disk.unwritable(club, disk.locked)),
    "locked-party": ((), party.locked_at_last_call),
    "losses:database": ((), losses.lost_database),
    "losses:files": (TABLES + FRIENDS, losses.deleted_files),
    "losses:page": ((), losses.damage),
    "losses:backups": ((), losses.no_backups),
    **{
        f"connection:{name}": (
            (),
            partial(connection.idle_tables, trouble=trouble, seconds=8 if short else seconds),
        )
        for name, trouble, seconds in (
            ("silent", connection.silence, 100),
            ("hung", connection.hung_replies, 60),
            ("limit", connection.global_limit, 90),
            ("503", connection.server_errors, 180),
        )
    },
}


def named(wanted: str) -> list[str]:
    """The part before a colon stands for all that share it."""
    return [name for name in FAULTS if wanted in (name, name.partition(":")[0])]


async def keep_evidence(discord: StandIn) -> Path:
    """Stop the bot, and copy its data, log and messages to a folder that outlasts the run."""
    await discord.kill_all()
    folder = Path(tempfile.mkdtemp(prefix="shutbox-chaos-"))
    if discord.database.parent.exists():
        shutil.copytree(discord.database.parent, folder / "data", symlinks=True)
    (folder / "bot.log").write_text(discord.log, "utf-8")
    (folder / "messages.json").write_text(json.dumps(discord.rest.messages), "utf-8")
    return folder


async def main() -> None:
    for name in [name for wanted in options.faults for name in named(wanted)] or FAULTS:
        kinds, fault = FAULTS[name]
        async with StandIn.open() as discord:
            try:
                outcome = await fault(Club(discord, kinds, options.seed))
            except Exception:
                folder = await keep_evidence(discord)
                print(f"FAILED {name}: its database and log are in {folder}", file=sys.stderr)
                raise
            print(f"ok {name}: {outcome}", flush=True)


if unknown := [wanted for wanted in options.faults if not named(wanted)]:
    parser.error(f"no such fault: {', '.join(unknown)}. Choose from {', '.join(FAULTS)}")
# Where Python is told to keep no bytecode, every start of the bot would compile it all.
for package in ("bot", "cogs"):
    compileall.compile_dir(ROOT / package, quiet=1)
asyncio.run(main())
