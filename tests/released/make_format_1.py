"""Made `format-1.db` and `format-1.json`, by playing on the `shutbox` command of commit 00b5970.

Usage: python -m tests.released.make_format_1 PATH_TO_THAT_SHUTBOX
"""

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

from tests.released.reading import FOLDER, every_board, play_on
from tools.wire import player
from tools.wire.payloads import ALICE, BOB, CAROL, CHANNEL
from tools.wire.standin import StandIn, answer

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC).timestamp()
DAY = 86_400
LEAVER = ALICE + 3


async def table(discord, channel, host, *guests, bots=0, start=True, **options):
    card = answer(await discord.slash(host, "shutbox start", channel=CHANNEL + channel, **options))
    for user, label in [*((guest, "Join") for guest in guests), *[(host, "Add bot")] * bots]:
        card = answer(await discord.click(user, card, label))
    return answer(await discord.click(host, card, "Start")) if start else card


async def history(discord):
    """Finished games of every kind, on days in this week, this month and last month."""
    for days_ago, mode in [(20, "twelve"), (5, "thai"), (1, "digital")]:
        discord.set_clock(NOW - days_ago * DAY)
        await play_on(discord, await table(discord, 0, ALICE, BOB, LEAVER, rounds=5))
        await play_on(discord, await table(discord, 0, BOB, CAROL, bots=1, mode=mode))
        await play_on(discord, await table(discord, 0, ALICE, rounds=4))
        await play_on(discord, answer(await discord.slash(ALICE, "shutbox daily")))
    discord.set_clock(NOW)
    await table(discord, 0, ALICE, BOB)
    await discord.slash(CAROL, "shutbox stop", admin=True)
    privacy = answer(await discord.slash(LEAVER, "shutbox privacy"))
    await discord.click(LEAVER, answer(await discord.click(LEAVER, privacy, "Delete my data")), "Yes, delete")
    return {
        "group": await play_on(discord, await table(discord, 0, ALICE, CAROL)),
        "practice": await play_on(discord, answer(await discord.slash(ALICE, "shutbox practice"))),
        "daily": await play_on(discord, answer(await discord.slash(ALICE, "shutbox daily"))),
        "leaderboard": answer(await discord.slash(ALICE, "shutbox leaderboard")),
        "privacy": answer(await discord.slash(ALICE, "shutbox privacy")),
        "reset": answer(await discord.slash(ALICE, "shutbox-admin reset", admin=True)),
    }


async def in_play(discord):
    daily = answer(await discord.slash(BOB, "shutbox daily"))
    while "box 2 of 3" not in json.dumps(daily):
        daily = answer(await discord.click(BOB, daily, player.choose(daily)))
    group = await table(discord, 3, ALICE, BOB, CAROL, rounds=2, mode="ten")
    return {
        "lobby": await table(discord, 1, ALICE, BOB, bots=1, start=False),
        "solo": await table(discord, 2, CAROL, rounds=2),
        "group": await play_on(discord, group, clicks=3),
        "bots": await table(discord, 4, BOB, bots=2, instant_win=True),
        "practice": answer(await discord.slash(CAROL, "shutbox practice", mode="missionary")),
        "daily": await play_on(discord, daily, clicks=1),
    }


async def main(command):
    async with StandIn.open([command]) as discord:
        discord.set_clock(NOW - 20 * DAY)
        await discord.launch()
        settings = {"timezone": "Europe/Paris", "turn_seconds": 900, "turn_pings": False}
        await discord.slash(ALICE, "shutbox-admin settings", admin=True, **settings)
        record = {"now": NOW, "finished": await history(discord), "live": await in_play(discord)}
        record |= {"boards": await every_board(discord), "commands": discord.rest.commands}
        await discord.kill()
        (FOLDER / "format-1.db").unlink(missing_ok=True)
        with closing(sqlite3.connect(discord.database)) as db:
            db.execute("VACUUM INTO ?", (str(FOLDER / "format-1.db"),))
    return record


if __name__ == "__main__":
    made = asyncio.run(main(sys.argv[1]))
    made["help"] = {
        part: subprocess.check_output([sys.argv[1], *part.split(), "--help"], text=True)
        for part in ("", "demo", "check", "backup")
    }
    (FOLDER / "format-1.json").write_text(json.dumps(made, ensure_ascii=False) + "\n", encoding="utf-8")
