"""The ways in which hobbyists start the bot, and what they get wrong."""

import asyncio
import shutil
import ssl
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest

from bot import __version__
from bot.console.samples import samples
from bot.process import unreachable
from bot.ui.emoji import Art
from tests.windows import lacks, needs_links
from tools.wire import payloads, player
from tools.wire.payloads import ALICE, CHANNEL, GUILD
from tools.wire.rest import Mishap
from tools.wire.standin import answer, until

ROOT = Path(__file__).parent.parent.parent


@pytest.mark.parametrize("way", [["main.py"], ["-m", "bot"]])
def test_it_runs_from_a_folder_without_being_installed(tmp_path, way):
    for name in ("bot", "cogs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "main.py", tmp_path)
    assert __version__ in subprocess.check_output(
        [sys.executable, *way, "--version"], cwd=tmp_path, text=True
    )


async def test_a_rejected_token_says_where_it_came_from(discord):
    (discord.home / ".env").write_text(f"DISCORD_TOKEN={payloads.TOKEN}")
    assert await discord.run(DISCORD_TOKEN="old.token") == 78
    assert "came from the environment. A different one in" in discord.log


@needs_links
async def test_files_that_cannot_be_used_are_refused_with_their_cause(discord):
    (discord.home / "loop").symlink_to("loop")
    await discord.launch()
    for name, cause in [("loop", "symbolic links"), ("x" * 300, "too long")]:
        start = len(discord.log)
        codes = await asyncio.gather(
            discord.run(SHUTBOX_DATABASE=name),
            discord.run("check", SHUTBOX_DATABASE=name),
            discord.run("backup", name),
        )
        assert codes == [78, 78, 73]
        assert discord.log[start:].count(cause) == 3
    assert await discord.run("backup", "копия.db", PYTHONIOENCODING="cp1252") == 0
    with (discord.home / ".env").open("wb") as sparse:
        sparse.truncate(3 << 30)
    assert await discord.run() == 78
    assert "larger than 64 KB" in discord.log


@lacks("ulimit")
async def test_a_full_disk_is_named(discord):
    await discord.launch()
    discord.command = ["sh", "-c", 'ulimit -f 1; exec "$0" "$@"', *discord.command]
    codes = await asyncio.gather(
        discord.run(SHUTBOX_DATABASE="new.db"),
        discord.run("check", SHUTBOX_DATABASE="other.db"),
        discord.run("backup", "b"),
    )
    assert codes == [78, 78, 73]
    assert discord.log.count("the disk is full") == 3


async def test_every_call_goes_through_the_proxy_and_its_password_is_never_logged(discord):
    # A plain HTTP proxy gets the whole URL and the password with each call, so the stand-in can be
    # its own.
    proxy = f"me:hunter2@127.0.0.1:{discord.port}"
    await discord.launch(SHUTBOX_PROXY=proxy, SHUTBOX_TURN_SECONDS="1", SHUTBOX_LOG_LEVEL="DEBUG")
    table = answer(
        await discord.click(ALICE, answer(await discord.slash(ALICE, "shutbox start")), "Start")
    )
    await until(lambda: player.is_over(discord.current(table)))
    assert await discord.run("check", SHUTBOX_PROXY=proxy) == 0
    assert discord.rest.proxy_logins == {"Basic bWU6aHVudGVyMg=="}
    assert "hunter2" not in discord.log


def test_a_certificate_failure_comes_with_advice():
    error = aiohttp.ClientConnectorCertificateError(None, ssl.SSLCertVerificationError())
    assert "Install Certificates.command" in unreachable.advice(error)


async def test_check_spots_what_would_stop_the_sync_or_the_invite(discord):
    discord.rest.application["integration_types_config"] = {"1": {}}
    launch = {
        "id": "1",
        "application_id": "1",
        "version": "1",
        "name": "launch",
        "description": "",
        "type": 4,
    }
    discord.rest.commands = [launch]
    assert await discord.run("check") == 78
    assert "Guild Install is off" in discord.log
    assert "Activities" in discord.log


async def test_check_tries_each_screen_in_a_channel_and_leaves_none_behind(discord):
    screens = list(samples(Art()))
    assert (
        await discord.run("check", "--channel", f"https://discord.com/channels/{GUILD}/{CHANNEL}")
        == 0
    )
    assert discord.log.count("posted, edited and deleted") == len(screens)
    discord.rest.misbehave = lambda route, _: (
        Mishap(status=400, code=50035) if "PATCH" in route else None
    )
    assert await discord.run("check", "--channel", str(CHANNEL)) == 78
    assert discord.log.count("refused to edit") == len(screens)
    assert discord.rest.messages == {}
    discord.rest.misbehave = lambda *_: None
    discord.rest.hidden_channels.add(CHANNEL)
    assert await discord.run("check", "--channel", str(CHANNEL)) == 78
    assert discord.log.count("cannot see that channel") == 1
    discord.rest.hidden_channels.clear()
    discord.rest.misbehave = lambda route, _: (
        Mishap(response_lost=True) if "POST" in route else None
    )
    assert await discord.run("check", "--channel", str(CHANNEL)) == 69
