"""Plays on a release, and keeps its database as `COMMIT.db` and what it showed as `COMMIT.json`.

Usage: python -m tests.released.make_fixture COMMIT
"""

import asyncio
import json
import re
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime

from tests.released.reading import (
    CHAT,
    DAY,
    EXCLUDED,
    FOLDER,
    LEAVER,
    POST_CHANNEL,
    every_board,
    every_choice,
    play_on,
)
from tools.chaos.stored import query
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE, BOB, CAROL, CHANNEL
from tools.wire.release import RELEASES, command
from tools.wire.standin import StandIn, answer, until

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC).timestamp()


async def table(discord, number, host, *guests, bots=0, start=True, **options):
    card = answer(
        await discord.slash(host, "shutbox start", **{"channel": CHANNEL + number, **options})
    )
    for user, label in [*((guest, "Join") for guest in guests), *[(host, "Add bot")] * bots]:
        card = answer(await discord.click(user, card, label))
    return answer(await discord.click(host, card, "Start")) if start else card


async def daily(discord, user, clicks=1000):
    """All get the same dice, so all but Alice begin with flips of their own."""
    card = answer(await discord.slash(user, "shutbox daily"))
    for _ in range(min(clicks, user - ALICE) * 2):
        if flips := list(player.flips(card)):
            card = answer(await discord.click(user, card, flips[user % len(flips)]))
    return await play_on(discord, card, clicks, user)


async def enter(discord, party, user, clicks=1000):
    return await play_on(discord, answer(await discord.click(user, party, "Play")), clicks, user)


async def puzzle(discord, user, clicks=1000):
    card = answer(
        await discord.click(user, answer(await discord.slash(user, "shutbox puzzle")), "Start")
    )
    while clicks and "Start over" in buttons(card):
        card, clicks = answer(await discord.click(user, card, player.solve(card))), clicks - 1
    return card


async def history(discord):
    """Finished games of every kind, on days in this week, this month and last month."""
    for days_ago, mode in [(20, "twelve"), (5, "thai"), (2, "classic"), (1, "digital")]:
        discord.set_clock(NOW - days_ago * DAY)
        await play_on(discord, await table(discord, 0, ALICE, BOB, LEAVER, rounds=5))
        await play_on(discord, await table(discord, 0, BOB, CAROL, bots=1, mode=mode))
        await play_on(discord, await table(discord, 0, ALICE, rounds=4))
        for user in (ALICE, BOB, LEAVER, EXCLUDED, *[CAROL] * (days_ago != 2)):
            await daily(discord, user)
    discord.set_clock(NOW)
    await table(discord, 0, ALICE, BOB)
    await discord.slash(CAROL, "shutbox stop", admin=True)
    await play_on(discord, await table(discord, 0, EXCLUDED, CAROL, rounds=5))
    await daily(discord, CAROL)
    privacy = answer(await discord.slash(LEAVER, "shutbox privacy"))
    await discord.click(
        LEAVER, answer(await discord.click(LEAVER, privacy, "Delete my data")), "Yes, delete"
    )
    return {
        "group": await play_on(discord, await table(discord, 0, ALICE, CAROL)),
        "practice": await play_on(discord, answer(await discord.slash(ALICE, "shutbox practice"))),
        "daily": await daily(discord, ALICE),
        "privacy": answer(await discord.slash(ALICE, "shutbox privacy")),
        "reset": answer(await discord.slash(ALICE, "shutbox-admin reset", admin=True)),
    }


async def in_play(discord):
    box = await daily(discord, BOB, clicks=0)
    while not re.search("box 2 of 3|round 2/3", text(box), re.IGNORECASE):
        box = await play_on(discord, box, 1, BOB)
    group = await table(discord, 3, ALICE, BOB, CAROL, rounds=2, mode="ten")
    return {
        "lobby": await table(discord, 1, ALICE, BOB, bots=1, start=False),
        "solo": await table(discord, 2, CAROL, rounds=2),
        "group": await play_on(discord, group, clicks=3),
        "bots": await table(discord, 4, BOB, bots=2, instant_win=True),
        "practice": answer(await discord.slash(CAROL, "shutbox practice", mode="missionary")),
        "daily": await play_on(discord, box, 1, BOB),
    }


async def add_format_2(discord, record):
    """Parties, challenges, relaxed games, chats, exclusions and the daily post."""
    ended = answer(await discord.slash(ALICE, "shutbox party", channel=CHANNEL + 5, rounds=2))
    entries = [await enter(discord, ended, user) for user in (ALICE, BOB, CAROL)]
    await discord.click(ALICE, ended, "Last call")
    await until(lambda: "🏆" in text(discord.current(ended)))
    party = answer(
        await discord.slash(ALICE, "shutbox party", channel=CHANNEL + 6, rounds=2, minutes=30)
    )
    await enter(discord, party, ALICE)
    await discord.slash(ALICE, "shutbox-admin exclude", admin=True, player=EXCLUDED)
    await until(lambda: discord.rest.posted_in[POST_CHANNEL])
    record["finished"] |= {
        "party": ended,
        "entry": entries[0],
        "chat": await play_on(discord, await table(discord, 0, ALICE, BOB, rounds=5, **CHAT)),
    }
    record["live"] |= {
        "challenge": await table(discord, 7, ALICE, opponent=BOB, start=False),
        "relaxed": await table(discord, 8, ALICE, CAROL, pace="relaxed"),
        "chat": await play_on(
            discord, await table(discord, 0, BOB, ALICE, rounds=2, **CHAT), clicks=2
        ),
        "entry": await enter(discord, party, BOB, clicks=1),
    }
    await asyncio.sleep(6)  # for the cards that are redrawn unasked
    post = discord.rest.messages[discord.rest.posted_in[POST_CHANNEL][-1]]
    assert "Play" in buttons(post)
    assert not player.is_over(discord.current(party))
    record["open"] = {"party": party, "post": post}
    record["chat boards"] = await every_board(discord, **CHAT)


async def add_format_3(discord, record):
    """Puzzles, a month that is settled, and a relaxed game whose ping is out."""
    record["finished"]["puzzle"] = await puzzle(discord, ALICE)
    record["open"]["puzzle"] = await puzzle(discord, BOB, clicks=2)
    solution = await discord.click(ALICE, record["finished"]["puzzle"], "Yesterday's solution")
    record["solution"] = text(answer(solution))
    await discord.slash(ALICE, "shutbox stats")  # which settles every day that is over
    assert query(discord.database, "SELECT day FROM unsettled_days") == [(str(discord.today),)]
    await discord.slash(ALICE, "shutbox-admin settings", admin=True, turn_pings=True)
    record["live"]["pinged"] = await table(discord, 9, BOB, CAROL, pace="relaxed")
    pinged = f"SELECT ping_id FROM games WHERE channel_id = {CHANNEL + 9} AND ping_id"
    await until(lambda: query(discord.database, pinged))
    record["open"]["ping"] = discord.rest.messages[str(query(discord.database, pinged)[0][0])]
    await discord.slash(ALICE, "shutbox-admin settings", admin=True, turn_pings=False)


async def printed(discord, *arguments):
    start = len(discord.log)
    assert await discord.run(*arguments) == 0
    return discord.log[start:]


async def make(release):
    async with StandIn.open() as discord:
        source = release.unpack(discord.home / "release")
        discord.command, discord.dice_seed = command(source), 1
        discord.set_clock(NOW - 20 * DAY)
        await discord.launch()
        settings = {"timezone": "Europe/Paris", "turn_seconds": 900, "turn_pings": False}
        if release.format >= 2:
            settings |= {"daily_channel": POST_CHANNEL, "daily_hour": 8}
        await discord.slash(ALICE, "shutbox-admin settings", admin=True, **settings)
        record = {
            "now": NOW,
            "finished": await history(discord),
            "live": await in_play(discord),
            "open": {},
        }
        if release.format >= 2:
            await add_format_2(discord, record)
        if release.format >= 3:
            await add_format_3(discord, record)
        for group in ("finished", "live", "open"):
            record[group] = {name: discord.current(card) for name, card in record[group].items()}
        pages = [
            answer(await discord.slash(ALICE, "shutbox leaderboard", board=b))
            for b in ("average", "daily")
        ]
        record |= {
            "menus": [
                {"page": page, "boards": await every_choice(discord, page)} for page in pages
            ],
            "boards": await every_board(discord),
            "commands": discord.rest.commands,
            "rooms": discord.rest.rooms,
            "settings": re.findall(
                r"^#?([A-Z_]+)=", (source / ".env.example").read_text("utf-8"), re.M
            ),
        }
        await discord.kill()
        parts = re.findall(r"^    (\w+)  ", await printed(discord, "--help"), re.M)
        record["help"] = {
            part: await printed(discord, *part.split(), "--help") for part in ("", *parts)
        }
        assert not discord.rest.faults
        assert "Traceback" not in discord.log
        (FOLDER / f"{release}.db").unlink(missing_ok=True)
        with closing(sqlite3.connect(discord.database)) as db:
            assert db.execute("PRAGMA user_version").fetchone() == (release.format,)
            db.execute("VACUUM INTO ?", (str(FOLDER / f"{release}.db"),))
    (FOLDER / f"{release}.json").write_text(
        json.dumps(record, ensure_ascii=False) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    asyncio.run(make({each.commit: each for each in RELEASES}[sys.argv[1]]))
