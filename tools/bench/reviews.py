"""Moves at one table, while others ask for the heaviest reviews that there are."""

import asyncio

from tools.wire import player
from tools.wire.messages import Json
from tools.wire.payloads import ALICE, CHANNEL
from tools.wire.standin import StandIn, answer

GAMES = 16


async def beside_reviews() -> None:
    print(
        f"A classic table against a bot, while {GAMES} ten-round twelve games are reviewed from "
        "cold"
    )
    async with StandIn.open() as discord:

        async def against_a_bot(number: int, mode: str) -> Json:
            user = ALICE + number
            card = answer(
                await discord.slash(
                    user, "shutbox start", channel=CHANNEL + number, mode=mode, rounds=10
                )
            )
            return answer(await discord.click(user, card, "Add bot"))

        async def finish(number: int) -> Json:
            return await player.play_out(
                discord, ALICE + number, await against_a_bot(number, "twelve")
            )

        await discord.launch()
        finished = await asyncio.gather(*map(finish, range(GAMES)))
        card = await against_a_bot(GAMES, "classic")
        await discord.kill()
        await discord.launch()
        reviews = asyncio.gather(
            *(discord.click(ALICE + n, each, "Review") for n, each in enumerate(finished))
        )
        waits = []
        while not reviews.done():
            reply = await discord.click(ALICE + GAMES, card, player.choose(card))
            card = answer(reply)
            waits.append(reply.answer_seconds)
        print(f"  slowest of {len(waits)} moves: {max(waits):.2f} s")
