import asyncio
import re
import shlex
import shutil
import signal

import pytest

from bot import cli
from bot.settings import NAMES
from tests.windows import STOPPED, needs_signals
from tools.wire import player
from tools.wire.payloads import ALICE, TOKEN
from tools.wire.rest import Mishap
from tools.wire.standin import answer, until


async def test_help_and_version(discord):
    assert await discord.run("--help") == 0
    assert await discord.run("--version") == 0
    assert "demo" in discord.log
    assert "check" in discord.log
    assert "backup" in discord.log
    assert "shutbox 1." in discord.log


COMMANDS = {
    "demo": "Play the real bot in your browser",
    "check": "Test the settings",
    "status": "Say whether the bot is running",
    "backup": "Write a copy of the database",
    "restore": "Stop the bot first",
    "export": "Write all that is stored about one player",
    "forget": "This deletes",
}
"""Each command's help must have these words."""


@pytest.fixture
def help_for(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("NO_COLOR", "1")

    def help_for(*command):
        with pytest.raises(SystemExit, match="0"):
            cli._parser().parse_args([*command, "--help"])
        return capsys.readouterr().out

    return help_for


def test_the_main_help_lists_every_command_and_setting_and_has_examples(help_for):
    said = help_for()
    assert re.findall(r"(?m)^    (\w+)  +\w", said) == list(COMMANDS)
    assert "With no command, it runs the bot" in said
    assert "examples:\n  shutbox\n" in said
    assert set(NAMES) <= set(said.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_help_says_what_it_does_and_shows_an_example_that_is_accepted(help_for, command):
    said = help_for(command)
    assert COMMANDS[command] in " ".join(said.split())
    (example,) = re.findall(r"example:\n  shutbox (.*)", said)
    assert example.split()[0] == command
    assert cli._parser().parse_args(shlex.split(example)).command.__name__.strip("_") == command


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_fits_a_terminal_of_80_columns(help_for, command):
    assert max(map(len, help_for(*command.split()).splitlines())) <= 80


@pytest.mark.parametrize("command", [(), ("check",)])
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "wrong.secret"}, "Discord rejected DISCORD_TOKEN"),
        ({"SHUTBOX_TURN_SECONDS": "soon"}, "SHUTBOX_TURN_SECONDS must be"),
        ({"SHUTBOX_DATABASE": "notes.txt"}, "is not a database"),
        ({"SHUTBOX_DATABASE": "notes.txt/inside.db"}, "annot write to"),
    ],
)
async def test_what_the_operator_must_fix_exits_78_with_its_cause(
    discord, command, settings, cause
):
    (discord.home / "notes.txt").write_text("shopping list")
    assert await discord.run(*command, **settings) == 78
    assert cause in discord.log
    assert "secret" not in discord.log


async def test_normal_play_logs_nothing_and_debug_logs_no_token(discord):
    await discord.launch()
    await until(lambda: "registered" in discord.log)
    quiet = discord.log
    await player.play_out(discord, ALICE, answer(await discord.slash(ALICE, "shutbox start")))
    await discord.kill()
    assert discord.log == quiet
    assert len(quiet.splitlines()) == 4
    await discord.launch(SHUTBOX_LOG_LEVEL="DEBUG")
    reply = await discord.slash(ALICE, "shutbox help")
    await discord.kill()
    assert TOKEN not in discord.log
    assert reply.event["token"] not in discord.log


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@needs_signals
async def test_a_signal_finishes_the_click_in_flight(discord, number):
    await discord.launch()
    lobby, held = answer(await discord.slash(ALICE, "shutbox start")), []

    def fail_once(route, _):
        if "callback" in route and not held:
            held.append(route)
            return Mishap(status=500)  # the library tries again a second later
        return None

    discord.rest.misbehave = fail_once
    click = asyncio.create_task(discord.click(ALICE, lobby, "Start"))
    await until(lambda: held)
    discord.process.send_signal(number)
    assert player.flips(answer(await click))
    assert await discord.exit_code(discord.process) == 0


async def test_a_second_bot_on_the_database_refuses_to_start(discord):
    await discord.launch()
    assert await discord.run() == 78
    assert "already running" in discord.log
    assert len(discord.gateway.identifies) == 1
    assert await discord.run("check") == 0


async def test_it_waits_for_an_unreachable_discord(discord):
    discord.rest.misbehave = lambda *_: Mishap(status=503)
    assert await discord.run("check") == 69
    await discord.spawn()
    await until(lambda: "again in 2 s" in discord.log)
    discord.rest.misbehave = lambda *_: None
    await until(lambda: discord.is_up)
    assert (await discord.slash(ALICE, "shutbox help")).is_private


async def test_a_fatal_error_cannot_become_a_fast_restart_loop(discord):
    discord.gateway.refuse_with = 4014
    assert await discord.run() == 78
    process = await discord.spawn()
    await until(lambda: "The last run failed" in discord.log)
    process.terminate()
    assert await discord.exit_code(process) == STOPPED
    assert len(discord.gateway.identifies) == 1


async def test_outgrowing_its_shards_is_not_fatal(discord):
    discord.gateway.refuse_with = 4011
    process = await discord.spawn()
    await until(lambda: "more shards" in discord.log)
    process.terminate()
    assert await discord.exit_code(process) == STOPPED


async def test_check_prints_the_invite_link_and_spots_an_endpoint_url(discord):
    assert await discord.run("check") == 0
    assert "oauth2/authorize" in discord.log
    assert not discord.database.parent.exists()
    discord.rest.application["interactions_endpoint_url"] = "https://example.com/hook"
    assert await discord.run("check") == 78
    assert "Interactions Endpoint URL" in discord.log


async def test_a_backup_taken_during_play_restores_as_documented(discord):
    await discord.launch()
    finished = await player.play_out(
        discord, ALICE, answer(await discord.slash(ALICE, "shutbox start"))
    )
    running = answer(await discord.click(ALICE, finished, "Play again"))
    assert await discord.run("backup", "backups/copy.db", DISCORD_TOKEN="") == 0
    await player.play_out(discord, ALICE, running)
    await discord.kill()

    for file in discord.database.parent.glob("shutbox.db*"):
        file.unlink()
    shutil.copy(discord.home / "backups/copy.db", discord.database)
    await discord.launch()
    assert player.played(answer(await discord.slash(ALICE, "shutbox leaderboard"))) == {ALICE: 1}
    await player.play_out(discord, ALICE, running)
    assert player.played(answer(await discord.slash(ALICE, "shutbox leaderboard"))) == {ALICE: 2}


async def test_a_backup_overwrites_nothing_unasked(discord):
    assert await discord.run("backup", "copy.db") == 78
    await discord.launch()
    (discord.home / "copy.db").write_text("precious")
    assert await discord.run("backup", "copy.db") == 73
    assert await discord.run("backup", "data/shutbox.db", "--overwrite") == 73
    assert (discord.home / "copy.db").read_text() == "precious"
    assert await discord.run("backup", "copy.db", "--overwrite") == 0
