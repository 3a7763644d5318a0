"""Files go missing or go bad, and a deletion meets a restore.

Nothing that was shown may be lost.
"""

import asyncio
import json
import shutil
import time
from pathlib import Path

from tools.chaos.audit import Audit
from tools.chaos.club import Club, require
from tools.chaos.crashes import DAY
from tools.wire import player
from tools.wire.messages import text
from tools.wire.payloads import ALICE, BOB, CHANNEL
from tools.wire.standin import StandIn, answer, until

_UNAVAILABLE, _CONFIG = 69, 78


async def _backed_up(discord: StandIn) -> Path:
    """Start the bot, and wait for its daily copy."""
    copy = discord.database.parent / "backups" / f"shutbox-daily-{discord.today}.db"
    await discord.launch()
    await until(copy.exists)
    return copy


async def _solo(discord: StandIn, user: int) -> None:
    lobby = answer(await discord.slash(user, "shutbox start"))
    await player.play_out(discord, user, answer(await discord.click(user, lobby, "Start")))


async def lost_database(club: Club) -> str:
    """The file is deleted after a deletion that the backup predates.

    The first start after it is killed.
    """
    discord = club.discord
    await discord.launch()
    for user in (ALICE, BOB):
        await _solo(discord, user)
    await player.play_out(discord, ALICE, answer(await discord.slash(ALICE, "shutbox daily")))
    await discord.kill()
    discord.set_clock(discord.now + DAY)
    copy = await _backed_up(discord)
    question = answer(
        await discord.click(
            BOB, answer(await discord.slash(BOB, "shutbox privacy")), "Delete my data"
        )
    )
    await discord.click(BOB, question, "Cancel")
    await discord.click(BOB, question, "Yes, delete")
    require(BOB in await player.whole_board(discord, CHANNEL), "Yes after Cancel deleted")
    question = answer(
        await discord.click(
            BOB, answer(await discord.slash(BOB, "shutbox privacy")), "Delete my data"
        )
    )
    require(
        "is deleted" in text(answer(await discord.click(BOB, question, "Yes, delete"))),
        "not deleted",
    )
    await discord.kill()
    for file in discord.database.parent.glob(f"{discord.database.name}*"):
        file.unlink()
    require(await discord.run() == _CONFIG, "it did not refuse to start")
    require(not discord.database.exists(), "it made a fresh database")
    discord.set_clock(discord.now + DAY)
    require(await discord.run("restore", str(copy)) == 0, discord.log)
    await discord.launch()
    await discord.kill()
    await discord.launch()
    await until(lambda: not Audit(club).query("SELECT 1 FROM erasures WHERE done_at IS NULL"))
    Audit(club).nothing_is_left_of({BOB})
    result = await player.play_out(
        discord, ALICE, answer(await discord.slash(ALICE, "shutbox daily"))
    )
    require("**2 days**" in text(result), f"the lost day broke a streak: {text(result)}")
    return "no fresh start; after the restore the deletion stood, and so did a streak"


async def deleted_files(club: Club) -> str:
    """Each of the database's files is deleted under play, and the bot is killed a moment later."""
    discord, audit = club.discord, Audit(club)
    for endings in (["-wal", "-shm"], [""], ["", "-wal", "-shm"]):
        await discord.launch()
        async with club.playing(pause=0.02):
            await asyncio.sleep(0.5)
            for ending in endings:
                discord.database.with_name(discord.database.name + ending).unlink()
            await asyncio.sleep(3)
            await discord.kill()
        audit.moves()
    await discord.launch()
    return f"the files were put back three times; {await audit.all()}"


async def _falls_ill(discord: StandIn, of: str) -> None:
    health = Path(f"{discord.database}.status")
    await until(
        lambda: health.exists() and json.loads(health.read_bytes())[of], seconds=60, every=0.2
    )
    require(await discord.run("status") == _UNAVAILABLE, f"status calls it healthy:\n{discord.log}")


async def damage(club: Club) -> str:
    discord = club.discord
    await discord.launch()
    await _solo(discord, ALICE)
    discord.process.terminate()
    await discord.exit_code(discord.process)
    await discord.launch()
    root = "SELECT (rootpage - 1) * page_size, page_size FROM sqlite_master, pragma_page_size"
    ((start, size),) = Audit(club).query(f"{root} WHERE name = 'games'")
    with discord.database.open("r+b") as file:
        file.seek(start)
        file.write(bytes(size))
    began = time.monotonic()
    await _falls_ill(discord, of="damage")
    return f"status reported a zeroed page within {time.monotonic() - began:.0f} s"


async def no_backups(club: Club) -> str:
    """`backups/` is a link to a disk that is no longer mounted."""
    discord = club.discord
    discord.set_clock(time.time())
    folder = (await _backed_up(discord)).parent
    await until(lambda: Audit(club).query("SELECT 1 FROM notes WHERE key = 'backed_up_at'"))
    await discord.kill()
    shutil.rmtree(folder)
    folder.symlink_to(discord.home / "unmounted" / "backups")
    discord.set_clock(discord.now + 3 * DAY)
    await discord.launch()
    await _falls_ill(discord, of="is_backup_overdue")
    return "status reported three days with no backup"
