"""Each message that the pages for hosts quote is provoked from the real process."""

import asyncio
import re
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from tests.commands import overwrite_pages, query
from tools.wire.payloads import ALICE, BOB, CAROL
from tools.wire.rest import Mishap
from tools.wire.standin import answer, until

DOCS = Path(__file__).parents[2] / "docs"
_TYPED = re.compile(r"[/.]|(sudo|shutbox|compose|git|make|cp) ")


def quoted(page):
    """Return what a page sets as code, apart from single words and things to type."""
    prose = re.sub(r"(?s)```.*?```", "", (DOCS / page).read_text("utf-8"))
    return {each for each in re.findall("`(.+?)`", prose) if " " in each and not _TYPED.match(each)}


async def stopped_bot(discord):
    await discord.launch()
    discord.process.terminate()
    await discord.exit_code(discord.process)


async def a_first_start(discord):
    await discord.launch()


async def status_backup_and_restore(discord):
    await discord.launch()
    async with asyncio.timeout(60):
        while await discord.run("status"):  # It takes a moment to say that it is connected.
            assert discord.process.returncode is None
    await discord.run("backup", "my-backup.db", "--overwrite")
    await discord.kill()
    await discord.run("restore", "my-backup.db")


async def a_wrong_token(discord):
    await discord.run(DISCORD_TOKEN="wrong.token")


async def no_token(discord):
    await discord.run(DISCORD_TOKEN="")


async def a_blocked_address(discord):
    discord.rest.misbehave = lambda *_: Mishap(blocked_for=3600)
    await discord.spawn()


async def refused_commands_and_tiles(discord):
    refused = ("PUT applications/N/commands", "POST applications/N/emojis")
    discord.rest.misbehave = lambda route, _: (
        Mishap(status=403, code=50001) if route in refused else None
    )
    await discord.spawn()


async def another_copy_elsewhere(discord):
    await discord.launch()
    lobby = answer(await discord.slash(ALICE, "shutbox start"))
    discord.rest.expects_retries = True
    discord.rest.misbehave = lambda route, _: (
        Mishap(status=400, code=40060) if "callback" in route else None
    )
    for user in (BOB, CAROL):
        await discord.click(user, lobby, "Join")


async def another_copy_here(discord):
    await discord.launch()
    await discord.run()


async def a_folder_that_cannot_be_written(discord):
    discord.database.parent.write_text("a file, where the folder should be")
    await discord.run()


async def a_lost_database(discord):
    await discord.launch()
    await discord.slash(ALICE, "shutbox daily")
    await discord.run("backup", f"data/backups/shutbox-daily-{discord.today}.db", "--overwrite")
    await discord.kill()
    for file in discord.database.parent.glob("shutbox.db*"):
        file.unlink()
    await discord.run()


async def a_damaged_database(discord):
    await stopped_bot(discord)
    overwrite_pages(discord.database)
    await discord.run()


async def a_backup_beside_the_old_log(discord):
    await discord.launch()
    await discord.run("backup", "my-backup.db")
    await discord.slash(ALICE, "shutbox daily")
    await discord.kill()
    shutil.copy(discord.home / "my-backup.db", discord.database)
    await discord.run()


async def a_newer_database(discord):
    await stopped_bot(discord)
    query(discord.database, "PRAGMA user_version = 99")
    await discord.run()


MESSAGES = {
    a_first_start: ["Starting Shut the Box", "There was no database", "Logged in as"],
    status_backup_and_restore: [
        "The bot is running, connected and able to save.",
        "Backed up ... to my-backup.db",
        "Restored ...",
    ],
    a_wrong_token: ["Discord rejected DISCORD_TOKEN"],
    no_token: ["DISCORD_TOKEN is not set"],
    a_blocked_address: ["Cannot reach Discord", "Discord has blocked this machine's address"],
    refused_commands_and_tiles: ["registering the slash commands", "uploading the tile art"],
    another_copy_elsewhere: ["Another copy of the bot is running"],
    another_copy_here: ["Another Shut the Box bot is already running"],
    a_folder_that_cannot_be_written: ["Cannot write to"],
    a_lost_database: ["is missing or holds no data, but its backups hold some"],
    a_damaged_database: ["is damaged"],
    a_backup_beside_the_old_log: ["is the old database's log"],
    a_newer_database: ["was written by a newer version"],
}


def test_these_are_all_the_messages_that_the_pages_quote():
    listed = {message for messages in MESSAGES.values() for message in messages}
    assert quoted("hosting.md") | quoted("troubleshooting.md") == listed


@pytest.mark.parametrize("provoke", MESSAGES, ids=lambda each: each.__name__)
async def test_the_bot_prints_what_the_manual_quotes(discord, provoke):
    await provoke(discord)
    for message in MESSAGES[provoke]:
        pattern = ".+".join(map(re.escape, message.split("...")))
        with suppress(TimeoutError):
            await until(partial(is_printed, discord, pattern))
        assert is_printed(discord, pattern), f"{message!r} is not in:\n{discord.log}"


def is_printed(discord, pattern):
    return re.search(pattern, discord.log)
