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
    AHEAD,
    CHANNEL_GONE,
    CHAT,
    DAY,
    EXCLUDED,
    FOLDER,
    FORBIDDEN,
    LEAVER,
    OTHER_SERVERS,
    POST_CHANNEL,
    PRACTISER,
    UNPLAYED,
    every_board,
    every_choice,
    play_on,
)
from tools.stored import query
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE, BOB, CAROL, CHANNEL
from tools.wire.release import RELEASES, command
from tools.wire.rest import Mishap
from tools.wire.standin import StandIn, answer, until

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC).timestamp()
"""This is a Tuesday, whose puzzle has the Thai rule in format 4. Monday and Wednesday have sums."""
MISSING_PERMISSIONS = Mishap(status=403, code=50013)
UNKNOWN_CHANNEL = Mishap(status=404, code=10003)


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


async def puzzle(discord, user, clicks=1000, *, button="Start", has_slipped=False, **place):
    """Open a puzzle from its cover, and make up to `clicks` right flips.

    A player who `has_slipped` has first made a flip and started over.
    """
    cover = answer(await discord.slash(user, "shutbox puzzle", **place))
    card = answer(await discord.click(user, cover, button))
    if has_slipped:
        card = answer(await discord.click(user, card, player.solve(card)))
        card = answer(await discord.click(user, card, "Start over"))
    for _ in range(clicks):
        if "Start over" not in buttons(card):
            break
        card = answer(await discord.click(user, card, player.solve(card)))
    return card


async def past_puzzles(discord, is_yesterday):
    """Four people solve the day's puzzle, in different times. Yesterday, one more left it."""
    for seconds, user in enumerate((ALICE, BOB, LEAVER, EXCLUDED), 1):
        card = await puzzle(discord, user, clicks=1, has_slipped=user == BOB)
        await asyncio.sleep(seconds)  # A step of the clock would be given back as an outage.
        while "Start over" in buttons(card):
            card = answer(await discord.click(user, card, player.solve(card)))
    if is_yesterday:
        await puzzle(discord, CAROL, clicks=2)


async def history(discord, release):
    """Finished games of every kind, on days in this week, this month and last month."""
    for days_ago, mode in [(20, "twelve"), (5, "thai"), (2, "classic"), (1, "digital")]:
        discord.set_clock(NOW - days_ago * DAY)
        await play_on(discord, await table(discord, 0, ALICE, BOB, LEAVER, rounds=5))
        await play_on(discord, await table(discord, 0, BOB, CAROL, bots=1, mode=mode))
        await play_on(discord, await table(discord, 0, ALICE, rounds=4))
        for user in (ALICE, BOB, LEAVER, EXCLUDED, *[CAROL] * (days_ago != 2)):
            await daily(discord, user)
        if release.format >= 4:
            await past_puzzles(discord, is_yesterday=days_ago == 1)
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
    assert {"Play", "Daily box"} & buttons(post).keys()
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


async def add_format_4(discord, record):
    """Add puzzles of both rules and for practice, stopped posts, and more exclusions."""
    # The bot ends no day for an hour after its clock has leapt, unless it is restarted.
    await discord.kill()
    await discord.launch()
    abandoned = "SELECT 1 FROM games WHERE kind = 'puzzle' AND phase = 'closed'"
    await until(lambda: query(discord.database, abandoned))
    await discord.slash(
        ALICE, "shutbox-admin settings", admin=True, timezone="Pacific/Auckland", **AHEAD
    )
    record["open"] |= {
        "sums puzzle": await puzzle(discord, BOB, clicks=2, has_slipped=True, **AHEAD),
        "chat puzzle": await puzzle(discord, BOB, clicks=0, **CHAT),
        "practice puzzle": await puzzle(discord, PRACTISER, clicks=2, button="Practice"),
    }
    record["finished"] |= {
        "practice puzzle": await puzzle(discord, ALICE, button="Practice"),
        "relaxed": await play_on(discord, await table(discord, 10, ALICE, BOB, pace="relaxed")),
        "challenge": await challenge(discord, 11),
        "party with an excluded entrant": await party_of(discord, 12, BOB, CAROL, EXCLUDED),
    }
    await stop_post(discord, FORBIDDEN, MISSING_PERMISSIONS)
    await stop_post(discord, CHANNEL_GONE, UNKNOWN_CHANNEL)
    await discord.slash(ALICE, "shutbox-admin exclude", admin=True, player=EXCLUDED, **UNPLAYED)
    unknown = "SELECT guild_id FROM exclusions EXCEPT SELECT guild_id FROM servers"
    assert query(discord.database, unknown) == [(UNPLAYED["guild"],)]


async def challenge(discord, number):
    card = await table(discord, number, ALICE, opponent=CAROL, start=False)
    return await play_on(discord, answer(await discord.click(CAROL, card, "Accept")))


async def party_of(discord, number, host, *guests):
    """Play a party to its end, and return its scoreboard."""
    card = answer(await discord.slash(host, "shutbox party", channel=CHANNEL + number, rounds=2))
    for user in (host, *guests):
        await enter(discord, card, user)
    await discord.click(host, card, "Last call")
    await until(lambda: "🏆" in text(discord.current(card)))
    return card


async def stop_post(discord, server, refusal):
    """Turn on a server's daily post, and have Discord refuse it for good."""

    def refuse_posts(route, _):
        return refusal if route == "POST channels/N/messages" else None

    discord.rest.misbehave = refuse_posts
    post = {"daily_channel": server["channel"], "daily_hour": 0}
    await discord.slash(ALICE, "shutbox-admin settings", admin=True, **post, **server)
    stopped = f"SELECT daily_refusal FROM servers WHERE guild_id = {server['guild']}"
    await until(lambda: query(discord.database, stopped) == [(refusal.code,)])
    discord.rest.misbehave = lambda *_: None


async def printed(discord, *arguments):
    start = len(discord.log)
    assert await discord.run(*arguments) == 0
    return discord.log[start:]


async def make(release):
    async with StandIn.open() as discord:
        source = release.unpack(discord.home / "release")
        discord.command, discord.dice_seed = command(source), 1
        discord.set_clock(NOW - 20 * DAY)
        if release.format >= 4:
            for server in OTHER_SERVERS:
                discord.join(server["guild"])
        await discord.launch()
        settings = {"timezone": "Europe/Paris", "turn_seconds": 900, "turn_pings": False}
        if release.format >= 2:
            settings |= {"daily_channel": POST_CHANNEL, "daily_hour": 8}
        await discord.slash(ALICE, "shutbox-admin settings", admin=True, **settings)
        record = {
            "now": NOW,
            "finished": await history(discord, release),
            "live": await in_play(discord),
            "open": {},
        }
        if release.format >= 2:
            await add_format_2(discord, record)
        if release.format >= 3:
            await add_format_3(discord, record)
        if release.format >= 4:
            await add_format_4(discord, record)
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
