"""A crowd arrives at one party, beside the same crowd playing alone."""

import asyncio
from statistics import median

from tools.bench.contender import cpu_seconds
from tools.wire import player
from tools.wire.messages import Json
from tools.wire.payloads import ALICE, CHANNEL
from tools.wire.standin import StandIn, answer

ENTRANTS, ARRIVAL_SECONDS, THINKING_SECONDS, RUNS = 500, 10, 0.5, 3


async def crowd() -> None:
    print(f"{ENTRANTS} people arrive within {ARRIVAL_SECONDS} s, and play three boxes each")
    ratios = []
    for run in range(1, RUNS + 1):
        (alone, _), (together, slowest) = await _play(party=False), await _play(party=True)
        ratios.append(together / alone)
        print(
            f"  run {run}: {together:.2f} ms CPU/click, {alone:.2f} alone; slowest answer "
            f"{slowest:.2f} s"
        )
    print(f"  median CPU: {median(ratios):.2f} x a solo table")


async def _play(*, party: bool) -> tuple[float, float]:
    """Milliseconds of CPU for each click, and the slowest answer in seconds."""
    async with StandIn.open() as discord:
        await discord.launch()
        scoreboard = answer(await discord.slash(ALICE, "shutbox party"))

        async def sit_down(number: int) -> Json:
            if party:
                return answer(await discord.click(ALICE + number, scoreboard, "Play"))
            return answer(
                await discord.slash(
                    ALICE + number, "shutbox start", channel=CHANNEL + number, rounds=3
                )
            )

        async def play(number: int) -> None:
            await asyncio.sleep(number * ARRIVAL_SECONDS / ENTRANTS)
            card = await sit_down(number)
            while not player.is_over(card):
                await asyncio.sleep(THINKING_SECONDS)
                card = answer(await discord.click(ALICE + number, card, player.choose(card)))

        await asyncio.sleep(2.5)  # past the start-up's own work
        before = cpu_seconds(discord.process.pid)
        await asyncio.gather(*map(play, range(ENTRANTS)))
        cpu, replies = cpu_seconds(discord.process.pid) - before, discord.rest.interactions.values()
        return cpu / len(replies) * 1e3, max(reply.answer_seconds for reply in replies)
