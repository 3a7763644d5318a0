"""Many tables in play at once, by people who know only what the messages show."""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tools.wire import player
from tools.wire.messages import EPHEMERAL, Json, buttons, text
from tools.wire.payloads import ALICE, CHANNEL
from tools.wire.rest import Interaction
from tools.wire.standin import StandIn

PLAYERS = 12


def require(condition: object, otherwise: object) -> None:
    if not condition:
        raise AssertionError(otherwise)


def move_on(message: Json) -> tuple[int, int] | None:
    """The game and the revision that a message shows, if it takes moves."""
    ids = [each.split(":") for each in buttons(message).values() if each.startswith("move:")]
    return (int(ids[0][1]), int(ids[0][2])) if ids else None


class Club:
    """Even tables are solo. Odd ones seat two people, and every fourth a bot as well."""

    def __init__(self, discord: StandIn, tables: int, seed: int) -> None:
        self.discord, self.random = discord, random.Random(seed)
        self.channels = range(CHANNEL, CHANNEL + tables)
        self.replies: list[Interaction] = []
        self.repeat_chance = 0.0
        self.clicked: dict[int, int] = {}
        """For each game, the newest revision that anyone has clicked on."""

    def table(self, channel: int) -> Json | None:
        """The lowest message with buttons in a channel."""
        for message in reversed(self.discord.rest.messages.values()):
            if (
                message["channel_id"] == str(channel)
                and not message["flags"] & EPHEMERAL
                and buttons(message)
            ):
                return message
        return None

    @asynccontextmanager
    async def playing(self, pause: float = 0) -> AsyncIterator[None]:
        async def keep_playing(channel: int) -> None:
            while True:
                await self.step(channel)
                await asyncio.sleep(pause)

        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(keep_playing(channel)) for channel in self.channels]
            yield
            for task in tasks:
                task.cancel()

    async def rounds(self, count: int) -> None:
        """Take this many steps on every table, and leave nothing in flight."""
        for _ in range(count):
            await asyncio.gather(*map(self.step, self.channels))

    async def finish(self) -> None:
        """Play every table to its end, which fails if one is stuck."""

        async def finish(channel: int) -> None:
            for _ in range(300):
                if (table := self.table(channel)) and player.is_over(table):
                    return
                await self.step(channel)
            raise AssertionError(f"channel {channel} is stuck on {self.table(channel)}")

        await asyncio.gather(*map(finish, self.channels))

    async def step(self, channel: int) -> None:
        number, table = channel - CHANNEL, self.table(channel)
        host, guest = ALICE + number % PLAYERS, ALICE + (number + 1) % PLAYERS
        if table is None:
            self.replies.append(
                await self.discord.slash(host, "shutbox start", channel=channel, rounds=1 + number % 3)
            )
            return
        user, label = host, player.choose(table)
        if turn := player.whose_turn(table):
            user, label = turn, "Give up" if self.random.random() < 0.03 else label
        elif label == "Start" and number % 2 and "1 of 8" in text(table):
            user, label = guest, "Join"
        elif label == "Start" and number % 4 == 3 and "2 of 8" in text(table):
            label = "Add bot"
        if move := move_on(table):
            self.clicked[move[0]] = max(move[1], self.clicked.get(move[0], 0))
        clicks = 2 if self.random.random() < 0.1 else 1
        self.replies += await asyncio.gather(*(self._click(user, table, label) for _ in range(clicks)))

    async def _click(self, user: int, table: Json, label: str) -> Interaction:
        event = self.discord.click_event(user, table, buttons(table)[label])
        return await self.discord.interact(event, times=2 if self.random.random() < self.repeat_chance else 1)
