"""Memory, day by day, over a month of every kind of game in one process."""

import asyncio
import time

import psutil

from tools.chaos.club import EVERYTHING, Club, require
from tools.chaos.regulars import Regulars
from tools.stored import query
from tools.wire import player
from tools.wire.messages import Json
from tools.wire.standin import StandIn, until

DAY, CLICKS_A_DAY = 86_400, 2_000


class Practiser(Regulars):
    """One person, at practice."""

    _box: Json | None = None

    async def step(self) -> None:
        if self._box is None or player.is_over(self.discord.current(self._box)):
            self._box = (await self.slash(self.host, "shutbox practice")).message
        else:
            await self.play_in_private(self.host, self._box)


async def memory(days: int) -> None:
    """Both of the bot's clocks jump a day at a time, so its hourly upkeep and its backup run once
    in each.
    """
    print(f"Memory over {days} days")
    async with StandIn.open() as discord:
        club, clicks, sizes = Club(discord, (*EVERYTHING, Practiser), seed=1), 0, []
        discord.set_clock(time.time())
        discord.set_uptime(0)
        await discord.launch()
        await asyncio.sleep(3)  # the upkeep starts once discord.py has stopped waiting for servers
        for day in range(1, days + 1):
            async with club.playing():
                await until(
                    lambda: sum(len(each.replies) for each in club.channels) >= CLICKS_A_DAY, 600
                )
            await asyncio.sleep(0.5)  # a call that is under way would time out
            clicks += len(club.take_replies())
            sizes.append(psutil.Process(discord.process.pid).memory_info().rss / 1e6)
            ((games,),) = query(discord.database, "SELECT count(*) FROM games")
            print(
                f"  day {day:2}: {sizes[-1]:.1f} MB after {clicks:,} clicks, {games:,} games",
                flush=True,
            )
            discord.set_uptime(day * DAY)
            discord.set_clock(discord.now + DAY)
            await asyncio.sleep(1.5)
            await until(lambda: discord.is_up)
        require("Traceback" not in discord.log, discord.log)
        kinds = [
            kind
            for (kind,) in query(discord.database, "SELECT DISTINCT kind FROM games ORDER BY 1")
        ]
        backups = len(list(discord.database.parent.glob("backups/*.db")))
    print(
        f"  {sizes[-1] - sizes[:2][-1]:+.1f} MB since the second day; {', '.join(kinds)}; "
        f"{backups} backups"
    )
