"""Plays a game on an installed `shutbox` command, across a restart. With --demo it starts that too.

Usage: try_install PATH_TO_SHUTBOX [--demo]
"""

import asyncio
import sys

import aiohttp

from bot.ui.emoji import pictures
from bot.ui.words import say, speaking
from tools.chaos.club import require
from tools.wire.messages import text
from tools.wire.payloads import ALICE
from tools.wire.player import play_out, played
from tools.wire.standin import StandIn, answer, until

_TITLE = "How to play"


async def main(command: str) -> None:
    async with StandIn.open([command]) as discord:
        require(await discord.run("--version") == 0, discord.log)
        await discord.launch()
        await until(lambda: len(discord.rest.emojis) == len(pictures()))
        await play_out(discord, ALICE, answer(await discord.slash(ALICE, "shutbox start")))
        await discord.kill()
        await discord.launch()
        board = answer(await discord.slash(ALICE, "shutbox leaderboard"))
        require(played(board) == {ALICE: 1}, text(board))
        discord.locales[ALICE] = "de"
        rules = text(answer(await discord.slash(ALICE, "shutbox help")))
        with speaking("de"):
            require(say(_TITLE) in rules, f"it speaks no German: {rules}")
        require(_TITLE not in rules, f"it still speaks English: {rules}")
        require(not discord.rest.faults, discord.rest.faults)
        require("Traceback" not in discord.log, discord.log)
    print("ok: the installed command uploads its art, plays a game, remembers it and speaks German")


async def try_demo(command: str) -> None:
    demo = await asyncio.create_subprocess_exec(
        command, "demo", "--no-browser", stdout=asyncio.subprocess.PIPE
    )
    try:
        async with asyncio.timeout(60), aiohttp.ClientSession() as session:
            said = (await demo.stdout.readline()).decode() if demo.stdout else ""
            require("http://127.0.0.1:" in said, f"the demo did not start: {said}")
            async with session.get(said.split()[-1]) as page:
                require("/demo.js" in await page.text(), "the demo did not serve its page")
    finally:
        if demo.returncode is None:
            demo.terminate()
    require(await demo.wait() == 0, "the demo did not stop cleanly")
    print("ok: the installed demo starts, and serves its page")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
    if "--demo" in sys.argv:
        asyncio.run(try_demo(sys.argv[1]))
