"""A party is killed again and again as it ends, and must end the same way each time."""

import asyncio
import shutil
import sqlite3
import time
from contextlib import closing

from tools import recount
from tools.chaos.audit import Audit
from tools.chaos.club import Club, require
from tools.chaos.disk import locked
from tools.chaos.regulars import finale_of
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE, BOB
from tools.wire.standin import answer, until

ENTRANTS = 120


async def ending(club: Club, count: int) -> str:
    discord, audit = club.discord, Audit(club)
    discord.set_clock(time.time())
    await discord.launch()
    scoreboard = answer(await discord.slash(ALICE, "shutbox party", minutes=5))
    await asyncio.sleep(1.5)  # for the bot to note that it is up
    await discord.kill()
    discord.set_clock(time.time() + 3600)
    await discord.launch()
    await asyncio.sleep(1.5)

    async def enter(user: int) -> None:
        card = answer(await discord.click(user, scoreboard, "Play"))
        require(buttons(card), f"an hour of downtime closed the party: {text(card)}")
        for _ in range(club.random.randrange(30)):
            if not player.is_over(card):
                card = answer(await discord.click(user, card, player.choose(card)))

    await asyncio.gather(*map(enter, range(ALICE, ALICE + ENTRANTS)))
    answer(await discord.click(ALICE, scoreboard, "Last call"))
    await discord.kill()
    with (
        closing(sqlite3.connect(discord.database)) as db,
        db,
    ):  # spares the wait for its grace to run out
        db.execute("UPDATE parties SET stage = 'ending'")
    data, kept, shown = discord.database.parent, discord.home / "kept", discord.current(scoreboard)
    shutil.copytree(data, kept)

    def playing() -> int:
        return len(audit.query("SELECT 1 FROM games WHERE phase = 'playing'"))

    def finales() -> list[str]:
        return [key for key, message in discord.rest.messages.items() if finale_of(message)]

    unfinished, endings, met = playing(), set(), set()
    for attempt in range(count):
        shutil.rmtree(data)
        shutil.copytree(kept, data)
        discord.rest.messages[scoreboard["id"]] = shown
        discord.rest.nonces.clear()
        for earlier in finales():
            del discord.rest.messages[earlier]
        if attempt:  # the first time it ends undisturbed
            discord.process = await discord.spawn()  # it begins to end before it has connected
            await until(lambda: playing() < unfinished, every=0.001)
            await asyncio.sleep(club.random.choice([0, club.random.uniform(0, 0.02)]))
            await discord.kill()
            met |= set(audit.query("SELECT stage, is_shown FROM parties"))
        await discord.launch()
        await until(lambda: player.is_over(discord.current(scoreboard)) and finales())
        await discord.kill()
        require(len(finales()) == 1, "a kill doubled the finale")
        audit.check_parties(recount.read_games(discord.database).values())
        results = audit.query(
            "SELECT game_id, kind, number, user_id, score, won FROM results ORDER BY 1, 2, 3"
        )
        endings.add((text(discord.current(scoreboard)), *results))
    require(count < 10 or ("ending", 0) in met, f"no kill came in mid-ending, only at {met}")
    require(len(endings) == 1, "a kill changed the result")
    await discord.launch()
    return (
        f"an hour's downtime left entry open; with {unfinished} of {ENTRANTS} still playing, "
        f"{count - 1} kills during the ending gave one result; {await audit.all()}"
    )


async def locked_at_last_call(club: Club) -> str:
    """Its 90 s of grace pass while nothing can be saved."""
    discord, audit = club.discord, Audit(club)
    discord.set_clock(time.time())
    await discord.launch()
    scoreboard = answer(await discord.slash(ALICE, "shutbox party", rounds=1))
    cards = {user: answer(await discord.click(user, scoreboard, "Play")) for user in (ALICE, BOB)}
    await discord.click(ALICE, scoreboard, "Last call")
    await until(lambda: audit.query("SELECT stage FROM parties") == [("last_call",)])
    with locked(discord):
        for _ in range(25):  # in steps too small to be taken for a change of the clock
            discord.set_clock(time.time() + discord.skew + 4)
            require(
                "not saved" in text(answer(await discord.click(BOB, cards[BOB], "Roll 2 dice"))),
                "it saved",
            )
            await asyncio.sleep(1.1)
    await asyncio.sleep(2.5)
    require(
        audit.query("SELECT stage FROM parties") == [("last_call",)], "the lock ended the party"
    )
    for user, card in cards.items():
        await player.play_out(discord, user, card)
    await until(lambda: player.is_over(discord.current(scoreboard)))
    return f"a lock through the whole of a last call cost nobody their boxes; {await audit.all()}"
