"""This is the `shutbox` command. Each subcommand imports what it needs, so `--help` is quick."""

import argparse
import asyncio
import io
import logging
import os
import re
import signal
import sys
import textwrap
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from bot import __version__, logs, settings
from bot.console import data, exit_codes
from bot.console.data import fail
from bot.storage.errors import NotSaved, UnusableDatabase

log = logging.getLogger(__name__)


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error already is
    options = _parser().parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # until the running bot sets its own
    try:
        code: int = options.command(options)
    except (settings.BadSetting, UnusableDatabase) as error:
        return fail(str(error), exit_codes.CONFIG)
    except NotSaved as error:
        return fail(f"Cannot write to the database: {error}.", exit_codes.CONFIG)
    except OSError as error:
        return fail(
            f"Cannot use {error.filename or 'this folder'}: {error.strerror or error}.",
            exit_codes.CONFIG,
        )
    except KeyboardInterrupt:
        return 0 if options.command in (_run, _demo) else 128 + signal.SIGINT
    except Exception:
        log.exception("Stopped by an unexpected error")
        return exit_codes.SOFTWARE
    return code


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="shutbox",
        description="This is Shut the Box for Discord. With no command, it runs the bot until you\n"
        "press Ctrl-C. Run it in the bot's folder, which holds .env and data/.",
        epilog="examples:\n  shutbox\n  shutbox backup --help\n\n"
        "These settings come from the environment, or from the file .env:\n  "
        + "\n  ".join(settings.NAMES),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"shutbox {__version__}")
    parser.set_defaults(command=_run)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(
        command: Callable[[argparse.Namespace], int], example: str, summary: str, details: str
    ) -> argparse.ArgumentParser:
        """Add the command that `example` begins with."""
        added = commands.add_parser(
            example.split()[0],
            help=summary,
            description=textwrap.fill(details, 78),
            epilog=f"example:\n  shutbox {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        added.set_defaults(command=command)
        return added

    demo = add(
        _demo,
        "demo --port 8000",
        "play in your browser, with no token and no Discord",
        "Play the real bot in your browser, on a simulated Discord. It needs no token, and keeps "
        "nothing. Press Ctrl-C to stop it.",
    )
    demo.add_argument("--port", type=_port, help="the port to serve on (default: any free one)")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    demo.add_argument("--dm", action="store_true", help="show a DM with the bot, and not a server")

    check = add(
        _check,
        "check --channel 123456789012345678",
        "test the settings, the database and the token",
        "Test the settings, the database, the token and the choices made in Discord's developer "
        "portal, and print the invite link. It is safe to run while the bot is running.",
    )
    check.add_argument(
        "--channel",
        metavar="ID",
        type=_channel,
        help="also post, edit and delete each kind of message in this channel (an id or a link)",
    )

    status = add(
        data.status,
        "status",
        "say whether the bot is running and well",
        "Say whether the bot is running, connected to Discord and able to save, and how much it is "
        "used. It exits with 0 if all is well, and with 69 if not.",
    )
    status.add_argument("--json", action="store_true", help="print it for a program to read")

    backup = add(
        data.backup,
        "backup ~/shutbox-backup.db",
        "copy the database, even while the bot is running",
        "Write a copy of the database. It is safe to run while people are playing. If you take the "
        "copy to another machine, also take the file deleted-from-shutbox.txt from beside the "
        "database, if there is one. It keeps a restore from bringing back players who deleted "
        "their data.",
    )
    backup.add_argument("file", metavar="FILE", help="where to write the copy: a file, or a folder")
    backup.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")

    restore = add(
        data.restore,
        "restore data/backups/shutbox-daily-2027-01-31.db",
        "go back to a backup (stop the bot first)",
        "Put a backup in the place of the database. Stop the bot first, and start it again "
        "afterwards. Whatever was played since the backup is undone. The database that it "
        "replaces is kept beside it for 30 days.",
    )
    restore.add_argument("file", metavar="FILE", type=Path, help="the backup")

    export = add(
        data.export,
        "export 123456789012345678 player.json",
        "write one player's data to a file",
        "Write all that is stored about one player to a JSON file, for them to have. It is safe to "
        "run while the bot is running.",
    )
    export.add_argument("user", metavar="USER_ID", type=_user, help="the player's Discord id")
    export.add_argument("file", metavar="FILE", help="where to write it: a file, or a folder")
    export.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")

    forget = add(
        data.forget,
        "forget 123456789012345678",
        "delete one player's data for good",
        "This deletes a player's name, results and games from every server, and cannot be undone. "
        "It lists what it will delete, and asks first. It works whether or not the bot is running.",
    )
    forget.add_argument("user", metavar="USER_ID", type=_user, help="the player's Discord id")
    forget.add_argument("--yes", action="store_true", help="do not ask first")
    return parser


def _run(_: argparse.Namespace) -> int:
    loaded = settings.load(os.environ, Path.cwd())
    logs.set_up(loaded.log_level, loaded.token)
    from bot.process.runner import run

    asyncio.run(run(loaded))
    return 0


def _check(options: argparse.Namespace) -> int:
    loaded = settings.load(os.environ, Path.cwd())
    logs.set_up("ERROR", loaded.token)
    from bot.console.check import check

    return asyncio.run(check(loaded, options.channel))


def _demo(options: argparse.Namespace) -> int:
    if not find_spec("simcord"):
        advice = (
            "In the project's folder, run the line for the way you installed it:\n"
            '  make demo\n  pipx install --force ".[demo]"\n'
            '  uv tool install --reinstall ".[demo]"\n'
            '  python -m pip install ".[demo]"'
        )
        return fail(f"The demo is not installed. {advice}", exit_codes.UNAVAILABLE)
    logs.set_up("ERROR")
    from simcord import SetupError

    from bot.console.demo import run

    try:
        asyncio.run(run(options.port, open_browser=not options.no_browser, dm=options.dm))
    except (OSError, SetupError) as error:
        return fail(f"The demo could not start: {error}", exit_codes.UNAVAILABLE)
    return 0


def _user(text: str) -> int:
    """Read a user's id, which may be typed as a mention."""
    found = re.fullmatch(r"(?:<@!?)?([0-9]{1,19})>?", text.strip())
    if not found or not 0 < int(found[1]) < 1 << 63:
        raise argparse.ArgumentTypeError(
            "that is not a Discord user id, which is a long number. "
            "Turn on Developer Mode in Discord, right-click the person, and choose Copy User ID"
        )
    return int(found[1])


def _channel(text: str) -> int:
    """Read a channel's id, which may be typed as a mention or a link."""
    found = re.fullmatch(
        r"(?:https://[\w.]+/channels/[0-9]+/|<#)?([0-9]{15,19})[>/]?", text.strip()
    )
    if not found:
        raise argparse.ArgumentTypeError(
            "right-click the channel in Discord, and paste what Copy Link gives"
        )
    return int(found[1])


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)
