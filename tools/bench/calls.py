"""How many calls to Discord a move takes, in every kind of game."""

import asyncio
from typing import Any

from tools.wire import player
from tools.wire.messages import buttons
from tools.wire.payloads import ALICE, BOB, CHANNEL
from tools.wire.standin import StandIn, answer

_JOIN, _START = (BOB, "Join"), (ALICE, "Start")
KINDS: dict[str, tuple[str, dict[str, Any], list[tuple[int, str]]]] = {
    "solo": ("start", {"rounds": 5}, [_START]),
    "against a bot": ("start", {"rounds": 5}, [(ALICE, "Add bot"), _START]),
    "group": ("start", {"rounds": 5}, [_JOIN, _START]),
    "challenge": ("start", {"rounds": 5, "opponent": BOB}, [(BOB, "Accept")]),
    "relaxed": ("start", {"rounds": 5, "pace": "relaxed"}, [_JOIN, _START]),
    "group chat": ("start", {"rounds": 5, "guild": None, "guest": True}, [_JOIN, _START]),
    "practice": ("practice", {}, []),
    "daily box": ("daily", {}, []),
    "puzzle": ("puzzle", {}, [_START]),
    "party": ("party", {"rounds": 5}, [(ALICE, "Play")]),
}


async def per_move() -> None:
    print("Calls to Discord over one game")
    async with StandIn.open() as discord:
        await discord.launch()
        await asyncio.sleep(4)  # past the start-up's own calls
        for channel, (kind, (command, options, clicks)) in enumerate(KINDS.items(), CHANNEL):
            card = answer(
                await discord.slash(ALICE, f"shutbox {command}", channel=channel, **options)
            )
            for user, label in clicks:
                card = answer(await discord.click(user, card, label))
            discord.rest.calls.clear()
            moves = 0
            choose = player.solve if command == "puzzle" else player.choose
            while not (player.is_over(card) or "Share" in buttons(card)):
                user = player.whose_turn(card) or ALICE
                card = answer(await discord.click(user, card, choose(card)))
                moves += 1
            await asyncio.sleep(2.5)
            calls = discord.rest.calls
            others = [
                f"{count} x {route}" for route, count in calls.items() if "callback" not in route
            ]
            print(f"  {kind:14}{moves:3} moves, {calls.total():3} calls", *others)
