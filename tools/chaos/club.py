"""Many channels in play at once."""

import asyncio
import random
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TypeVar

from tools.chaos import regulars
from tools.chaos.regulars import Regulars
from tools.wire.rest import Interaction
from tools.wire.standin import StandIn

R = TypeVar("R", bound=Regulars)

TABLES = (regulars.Solo, regulars.Pair, regulars.Solo, regulars.PairAndBot) * 3
"""What the first release could play."""
FRIENDS = (regulars.Rivals, regulars.Relaxed, regulars.Chat) * 2
_CROWDS = (*TABLES, *FRIENDS, *[regulars.Partygoers] * 3, regulars.Leavers, regulars.Resetters)
_WITH_PUZZLES = (regulars.DailyRole, *_CROWDS, regulars.Puzzlers, regulars.Strangers)
EVERYTHING = (*_WITH_PUZZLES, regulars.Learners, regulars.Browsers)
BY_FORMAT = {
    1: TABLES,
    2: (regulars.DailyPlayers, *_CROWDS),
    3: _WITH_PUZZLES,
    4: (*_WITH_PUZZLES, regulars.Learners),
}
"""What a release with each format of database could play."""


def require(condition: object, otherwise: object) -> None:
    if not condition:
        raise AssertionError(otherwise)


class Club:
    def __init__(self, discord: StandIn, kinds: Sequence[type[Regulars]], seed: int) -> None:
        self.discord, self.random, discord.dice_seed = discord, random.Random(seed), seed
        self.channels = [kind(discord, number, seed) for number, kind in enumerate(kinds)]

    def every(self, kind: type[R]) -> list[R]:
        return [each for each in self.channels if isinstance(each, kind)]

    def take_replies(self) -> list[Interaction]:
        """Those since it was last called."""
        replies = [reply for each in self.channels for reply in each.replies]
        for each in self.channels:
            each.replies.clear()
        return replies

    @asynccontextmanager
    async def playing(self, pause: float = 0) -> AsyncIterator[None]:
        async def keep_playing(channel: Regulars) -> None:
            while True:
                await channel.step()
                await asyncio.sleep(pause)

        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(keep_playing(channel)) for channel in self.channels]
            yield
            for task in tasks:
                task.cancel()

    async def rounds(self, count: int) -> None:
        """Take this many steps in every channel, and leave nothing in flight."""
        for _ in range(count):
            await asyncio.gather(*(channel.step() for channel in self.channels))
