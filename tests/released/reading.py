"""Reads and plays any release alike, by the words that every release keeps."""

import re
from itertools import product
from pathlib import Path

from tools.wire import player
from tools.wire.messages import text
from tools.wire.payloads import ALICE
from tools.wire.standin import answer

FOLDER = Path(__file__).parent
BOARDS = ("average", "wins", "shuts", "skill", "daily")
MODES = ("classic", "twelve", "thai", "digital")
PERIODS = ("all_time", "this_month", "last_month", "this_week")


async def play_on(discord, card, clicks=1000):
    while clicks and not player.is_over(card):
        card = answer(await discord.click(player.whose_turn(card) or ALICE, card, player.choose(card)))
        clicks -= 1
    return card


async def every_board(discord):
    """The numbers on each line of each leaderboard: rank, player, figure and count."""
    boards = {}
    for board, mode, period in product(BOARDS, MODES, PERIODS):
        page = answer(
            await discord.slash(ALICE, "shutbox leaderboard", board=board, mode=mode, period=period)
        )
        lines = [line for line in text(page).splitlines() if re.match(r"(\*\*\d+\.\*\*|•) ", line)]
        boards[f"{board} {mode} {period}"] = [re.findall(r"\d+(?:[,.]\d+)*", line) for line in lines]
    return boards
