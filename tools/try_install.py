"""Plays a game on an installed `shutbox` command, across a restart.

Usage: try_install PATH_TO_SHUTBOX
"""

import asyncio
import sys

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


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
