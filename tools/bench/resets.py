"""These parts reset a year of daily results, or exclude one of its players."""

import asyncio

from tools.bench import errands
from tools.bench.contender import cpu_seconds
from tools.bench.errands import ADMIN, ELSEWHERE, in_words
from tools.bench.large import install, launch, year_of_dailies
from tools.chaos.club import require
from tools.stored import query
from tools.wire import release
from tools.wire.payloads import ALICE
from tools.wire.standin import StandIn

RESET_SIZES, EXCLUSION_SIZE = (500, 3000), 5000


async def whole_server(with_release: bool) -> None:
    print(
        "A whole server's reset of a year of both daily games, and a deletion elsewhere meanwhile"
    )
    for players in RESET_SIZES:
        ours = await _reset(players, is_release=False)
        if with_release:
            ratio = await _reset(players, is_release=True) / ours
            print(f"  the release takes {ratio:.1f} x the CPU time", flush=True)


async def _reset(players: int, *, is_release: bool) -> float:
    """Return the bot's CPU time."""
    async with StandIn.open() as discord:
        install(discord, year_of_dailies(players), is_release=is_release)
        await launch(discord)
        await errands.play_one_game(discord, leaver := ADMIN + 1)
        await asyncio.sleep(5)  # The start-up has work of its own.
        small = await errands.ask_to_delete(discord, leaver, **ELSEWHERE)
        large = await errands.shown(await errands.ask_to_reset(discord))
        before = cpu_seconds(discord.process.pid)
        resetting = asyncio.create_task(errands.confirm(discord, ADMIN, large))
        await asyncio.sleep(0.3)
        deletion, reset = await errands.confirm(discord, leaver, small), await resetting
        cpu = cpu_seconds(discord.process.pid) - before
        require(not query(discord.database, "SELECT 1 FROM dailies LIMIT 1"), "results are left")
        require("Traceback" not in discord.log, discord.log)
    answered = (
        "not answered" if reset.answered > reset.done else f"answered in {in_words(reset.answered)}"
    )
    print(
        f"  {release.LAST if is_release else 'tree'!s:8}{players:>6,} players: {cpu:.1f} s of CPU, "
        f"{answered}, done in {in_words(reset.done)}; the deletion took {in_words(deletion.done)}",
        flush=True,
    )
    return cpu


async def exclusion() -> None:
    print(f"An exclusion, after {EXCLUSION_SIZE:,} players have played both daily games for a year")
    async with StandIn.open() as discord:
        install(discord, year_of_dailies(EXCLUSION_SIZE))
        await launch(discord)
        await asyncio.sleep(5)  # The start-up has work of its own.
        reply = await discord.slash(ADMIN, "shutbox-admin exclude", admin=True, player=ALICE)
        print(f"  its answer: {in_words(await errands.seconds(reply))}")
        for moment in ("just after it", "during the recount"):
            for period in ("this_week", "last_week", "this_month", "last_month", "all_time"):
                took = await errands.standings(discord, ALICE + 1, period)
                print(f"  Standings for {period}, {moment}: {in_words(took)}", flush=True)
            # Asking for stats starts the recount, which would otherwise begin within a minute.
            took = await errands.seconds(await discord.slash(ALICE + 1, "shutbox stats"))
            print(f"  stats, {moment}: {in_words(took)}")
        require("Traceback" not in discord.log, discord.log)
