"""A large server: its upgrade from format 1, and then its clicks."""

import asyncio
import time
from contextlib import suppress
from statistics import median

from bot.game.boards import Board
from bot.game.calendar import Period
from bot.storage import migrations
from bot.ui import buttons
from tools.bench.contender import Contender, peak_megabytes, shutbox, take_turns
from tools.bench.large import history_of
from tools.chaos.club import require
from tools.stored import query
from tools.wire.payloads import ALICE
from tools.wire.standin import StandIn, answer, until

TABLES = 2_000
_FORMAT = len(migrations.scripts())
_STATE = """SELECT user_version, (SELECT count(*) FROM pragma_table_info('games')),
    (SELECT count(*) FROM games) FROM pragma_user_version"""


async def large_server(times: float = 1) -> None:
    history = history_of(times)
    print(f"{history.boxes:,} boxes and {history.players:,} players in one server")
    async with StandIn.open() as small_discord, StandIn.open() as large_discord:
        history.write(large_discord.database)
        await _upgrade(large_discord)
        small, large = await shutbox(small_discord), await shutbox(large_discord, TABLES)
        await take_turns(small, large, bursts=30)
        print(
            f"  CPU/click at {TABLES:,} tables: {large.cpu / small.cpu:.2f} x that of 200 with no "
            "history"
        )
        await _queued_pages(large, ALICE + history.players // 2)


async def _upgrade(discord: StandIn) -> None:
    """Kill it later and later into the migration that follows the backup, until one gets
    through.
    """
    size, pause = discord.database.stat().st_size, 0.01
    backup = discord.database.with_suffix(".db.format-1.backup")
    states = [before := query(discord.database, _STATE)]
    while states[-1] == before:
        backup.unlink(missing_ok=True)
        began, process = time.perf_counter(), await discord.spawn()
        await until(backup.exists, seconds=600, every=0.002)
        with suppress(TimeoutError):
            await until(
                lambda: query(discord.database, "PRAGMA user_version") == [(_FORMAT,)],
                seconds=pause,
            )
        took, peak, pause = time.perf_counter() - began, peak_megabytes(process.pid), pause * 1.5
        await discord.kill(process)
        states.append(query(discord.database, _STATE))
    (after,) = states[-1]
    require(after[0] == _FORMAT, f"a kill left half an upgrade: {after}")
    require(after[2] == before[0][2], f"the upgrade lost rows: {after}")
    require(
        query(discord.database, "PRAGMA quick_check") == [("ok",)], "the integrity check failed"
    )
    require("Upgrading" in discord.log, "the log does not mention the upgrade")
    print(f"  upgrade of {size / 1e6:,.0f} MB: {took:.1f} s from launch, {peak:.0f} MB of memory")
    print(f"  {len(states) - 2} kills between the backup and the commit each left format 1 whole")


async def _queued_pages(large: Contender, asker: int) -> None:
    discord = large.discord
    message = answer(await discord.slash(asker, "shutbox leaderboard"))
    control = buttons.BoardControl(
        asker, buttons.Switch.PAGE, Board.AVERAGE, "classic", Period.ALL_TIME, 1
    )

    async def keep_asking() -> None:
        while True:
            await discord.interact(discord.click_event(asker, message, buttons.write(control)))

    alone = median(await large.play(0, 200))
    askers = [asyncio.create_task(keep_asking()) for _ in range(10)]
    beside = median(await large.play(0, 200))
    for task in askers:
        task.cancel()
    print(
        f"  a click takes {alone * 1e3:.1f} ms alone, {beside * 1e3:.1f} ms behind 10 queued "
        "leaderboards"
    )
