"""A large server: its upgrade from format 1, and then its clicks, leaderboards and stats."""

import asyncio
import time
from contextlib import suppress
from statistics import median

from bot.game.boards import PAGE_SIZE, Board
from bot.game.calendar import Period, Span
from bot.storage import schema
from bot.ui import buttons
from tools.bench.contender import Contender, peak_megabytes, shutbox, take_turns
from tools.bench.history import History
from tools.chaos.club import require
from tools.chaos.stored import query
from tools.wire.messages import text
from tools.wire.payloads import ALICE
from tools.wire.rest import Interaction
from tools.wire.standin import StandIn, answer, until

TABLES = 2_000
_FORMAT = len(schema.migrations())
_STATE = """SELECT user_version, (SELECT count(*) FROM pragma_table_info('games')),
    (SELECT count(*) FROM games) FROM pragma_user_version"""


async def large_server(times: int = 1) -> None:
    history = History(100_000 * times, 10_000 * times, dailies_a_day=3_000 * times)
    print(f"{history.boxes:,} boxes and {history.players:,} players in one server")
    async with StandIn.open() as small_discord, StandIn.open() as large_discord:
        history.write(large_discord.database)
        await _upgrade(large_discord)
        small, large = await shutbox(small_discord), await shutbox(large_discord, TABLES)
        await take_turns(small, large, bursts=30)
        print(f"  CPU/click at {TABLES:,} tables: {large.cpu / small.cpu:.2f} x that of 200 with no history")
        await _pages(large, history.players)
        await _stats(large, ALICE + history.players // 2)


async def _upgrade(discord: StandIn) -> None:
    """Kill it later and later into the migration that follows the backup, until one gets through."""
    size, pause = discord.database.stat().st_size, 0.01
    backup = discord.database.with_suffix(".db.format-1.backup")
    states = [before := query(discord.database, _STATE)]
    while states[-1] == before:
        backup.unlink(missing_ok=True)
        began, process = time.perf_counter(), await discord.spawn()
        await until(backup.exists, seconds=600, every=0.002)
        with suppress(TimeoutError):
            await until(lambda: query(discord.database, "PRAGMA user_version") == [(_FORMAT,)], seconds=pause)
        took, peak, pause = time.perf_counter() - began, peak_megabytes(process.pid), pause * 1.5
        await discord.kill(process)
        states.append(query(discord.database, _STATE))
    require(states[-1][0][::2] == (_FORMAT, before[0][2]), f"a kill left {states[-1]}")
    require(query(discord.database, "PRAGMA quick_check") == [("ok",)], "the integrity check failed")
    require("Upgrading" in discord.log, "the log does not mention the upgrade")
    print(f"  upgrade of {size / 1e6:,.0f} MB: {took:.1f} s from launch, {peak:.0f} MB of memory")
    print(f"  {len(states) - 2} kills between the backup and the commit each left format 1 whole")


async def _pages(large: Contender, players: int) -> None:
    discord, asker, last = large.discord, ALICE + players // 2, players // PAGE_SIZE
    message, page = answer(await discord.slash(asker, "shutbox leaderboard")), buttons.Switch.PAGE

    async def turn_to(control: buttons.Id) -> Interaction:
        return await discord.interact(discord.click_event(asker, message, buttons.write(control)))

    controls: dict[str, list[buttons.Id]] = {
        "leaderboard": [
            buttons.BoardControl(asker, page, board, "classic", period, number)
            for board in Board
            for period in Period
            for number in (1, last // 2, last)
        ],
        "daily": [
            buttons.DailyControl(asker, page, span, "classic", Period.ALL_TIME, number)
            for span in Span
            for number in (1, last // 4)
        ],
    }
    for name, pages in controls.items():
        asked = [[await turn_to(control) for _ in range(5)] for control in pages]
        times = [list(map(_ms, replies)) for replies in asked if not _is_past_the_end(replies[0])]
        usual = sorted(map(median, times))
        print(
            f"  {len(times)} {name} pages: median {median(usual):.0f} ms, slowest {usual[-1]:.0f} ms, "
            f"slowest first asking {max(each[0] for each in times):.0f} ms"
        )

    async def keep_asking() -> None:
        while True:
            await turn_to(controls["leaderboard"][2])

    alone = median(await large.play(0, 200))
    askers = [asyncio.create_task(keep_asking()) for _ in range(10)]
    beside = median(await large.play(0, 200))
    for task in askers:
        task.cancel()
    print(f"  a click takes {alone * 1e3:.1f} ms alone, {beside * 1e3:.1f} ms behind 10 queued leaderboards")


async def _stats(large: Contender, asker: int) -> None:
    async def ask() -> list[float]:
        return [_ms(await large.discord.slash(asker, "shutbox stats")) for _ in range(10)]

    await asyncio.sleep(3)  # for the queued leaderboards to drain
    first, *rest = await ask()
    require(large.discord.rest.uploads, "no chart was sent")
    print(f"  stats with its chart: {median(rest):.0f} ms, and {first:.0f} ms the first time")
    print(f"  slowest click while stats are drawn: {await large.slowest_during(ask()) * 1e3:.0f} ms")


def _ms(reply: Interaction) -> float:
    answer(reply)
    return reply.answer_seconds * 1e3


def _is_past_the_end(reply: Interaction) -> bool:
    require(not reply.is_private or "page" in text(answer(reply)), reply.message)
    return reply.is_private
