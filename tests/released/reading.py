"""Reads and plays any release alike, by the words that every release keeps."""

import re
from itertools import product
from pathlib import Path

import pytest

from tools.stored import query
from tools.wire import player
from tools.wire.messages import buttons, text, walk
from tools.wire.payloads import ALICE, CHANNEL, GUILD
from tools.wire.release import RELEASES
from tools.wire.standin import answer

FOLDER = Path(__file__).parent
BOARDS = ("average", "wins", "shuts", "skill", "daily")
MODES = ("classic", "twelve", "thai", "digital")
PERIODS = ("all_time", "this_month", "last_month", "this_week")
MEDALS = "🥇🥈🥉"
_CHIP = re.compile(r"^`\xa0*(\d+\.)?\xa0+(\d[\d,.]*)` (\**player\d+\**)", re.MULTILINE)

RETIRED_BUTTON = re.compile(r"move:\d+:\d+:(level|remove_bot):.*|(review_page|help_page):.*|help")
"""No card makes these any more, so they get the reply that a button no longer works."""

DAY = 86_400
LEAVER, EXCLUDED, NEWCOMER, PRACTISER = ALICE + 3, ALICE + 4, ALICE + 5, ALICE + 6
CHAT = {"guild": None, "guest": True, "channel": CHANNEL + 20}
POST_CHANNEL = CHANNEL + 21

# From format 4 on, the bot is also in these servers.
AHEAD = {"guild": GUILD + 1, "channel": CHANNEL + 22}
"""It is already Wednesday here. One attempt at its puzzle is in play, and none is finished."""
FORBIDDEN = {"guild": GUILD + 2, "channel": CHANNEL + 23}
"""This server's daily post was stopped by a missing permission."""
CHANNEL_GONE = {"guild": GUILD + 3, "channel": CHANNEL + 24}
"""This server's daily post was stopped because its channel was deleted."""
UNPLAYED = {"guild": GUILD + 4, "channel": CHANNEL + 25}
"""This server has excluded a player and done nothing else, so it has no row in `servers`."""
OTHER_SERVERS = (AHEAD, FORBIDDEN, CHANNEL_GONE, UNPLAYED)

since_format_2 = pytest.mark.parametrize(
    "release", [each for each in RELEASES if each.format >= 2], ids=str, indirect=True
)
since_format_3 = pytest.mark.parametrize(
    "release", [each for each in RELEASES if each.format >= 3], ids=str, indirect=True
)
since_format_4 = pytest.mark.parametrize(
    "release", [each for each in RELEASES if each.format >= 4], ids=str, indirect=True
)


def column(discord, sql, *values):
    return [value for (value,) in query(discord.database, sql, *values)]


def game_on(card):
    return next(
        int(found[1]) for each in buttons(card).values() if (found := re.match(r"\w+:(\d+)", each))
    )


async def play_on(discord, card, clicks=1000, user=ALICE):
    """`user` plays a card that names nobody's turn."""
    while clicks and not player.is_over(card):
        card = answer(
            await discord.click(player.whose_turn(card) or user, card, player.choose(card))
        )
        clicks -= 1
    return card


def ranking(shown):
    """The rank, player and figure on each line of a board, however it is worded. No rank is None.

    The rank is a number before the name, or a medal. The figure is the first number after the name,
    or else the second column of a chip of code before it. No-break spaces set those columns apart.
    """
    found = {}
    for line in re.sub(r"<[^>]*>|[*_`]", "", _CHIP.sub(r"\1 \3 \2", shown)).splitlines():
        if parts := re.match(r"(.*?)(player\d+)\b(\D*)(\d+(?:,\d{3})*(?:\.\d+)?)", line):
            before, name, between, figure = parts.groups()
            ranks = [
                *re.findall(r"\d+", before),
                *(MEDALS.index(c) + 1 for c in line if c in MEDALS),
            ]
            is_prose = re.search("[A-Za-z]", before if ranks else before + between)
            if not is_prose:
                found.setdefault(
                    name, [int(ranks[0]) if ranks else None, name, float(figure.replace(",", ""))]
                )
    return list(found.values())


async def every_board(discord, **place):
    boards = {}
    for board, mode, period in product(BOARDS, MODES, PERIODS):
        # With no period, every release shows today's daily box. Until 1.4.0, so did this one.
        options = {} if (board, period) == ("daily", "all_time") else {"period": period}
        page = await discord.slash(
            ALICE, "shutbox leaderboard", board=board, mode=mode, **options, **place
        )
        boards[f"{board} {mode} {period}"] = ranking(text(answer(page)))
    return boards


async def every_choice(discord, page):
    """The board that each entry in each of a leaderboard's menus leads to."""
    boards = {}
    for menu in (part for part in walk(page["components"]) if "options" in part):
        for option in menu["options"]:
            event = discord.click_event(ALICE, page, menu["custom_id"])
            event["data"] |= {"component_type": 3, "values": [option["value"]]}
            shown = text(answer(await discord.interact(event)))
            boards[f"{menu['custom_id']} {option['value']}"] = ranking(shown)
    return boards
