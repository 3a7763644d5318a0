"""This is the `shutbox` command. Each subcommand imports what it needs, so `--help` is quick."""

import argparse
import asyncio
import io
import logging
import os
import re
import signal
import sys
from collections.abc import Sequence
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
        description="Shut the Box for Discord. With no command, it connects and runs the bot.",
        epilog=f"Settings come from the environment or ./.env: {', '.join(settings.NAMES)}.",
    )
    parser.add_argument("--version", action="version", version=f"shutbox {__version__}")
    parser.set_defaults(command=_run)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    demo = commands.add_parser("demo", help="play in the browser, with no token and no Discord")
    demo.add_argument("--port", type=_port, help="the port to serve on (default: any free one)")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    demo.add_argument(
        "--dm", action="store_true", help="show a DM with the bot, in place of a server"
    )
    demo.set_defaults(command=_demo)

    check = commands.add_parser(
        "check", help="test the settings, database, token and portal set-up"
    )
    check.add_argument(
        "--channel",
        metavar="ID",
        type=_channel,
        help="also post, edit and delete each screen there",
    )
    check.set_defaults(command=_check)

    status = commands.add_parser(
        "status", help="say whether the bot is running, connected and able to save"
    )
    status.add_argument("--json", action="store_true", help="print it for a program to read")
    status.set_defaults(command=data.status)

    backup = commands.add_parser("backup", help="copy the database, even while games go on")
    backup.add_argument("file", metavar="FILE", help="where to write the copy: a file, or a folder")
    backup.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    backup.set_defaults(command=data.backup)

    restore = commands.add_parser(
        "restore", help="put a backup in the database's place, keeping the old one"
    )
    restore.add_argument("file", metavar="FILE", type=Path, help="the backup")
    restore.set_defaults(command=data.restore)

    export = commands.add_parser(
        "export", help="write all that is stored about a player to a JSON file"
    )
    export.add_argument("user", metavar="USER_ID", type=_user, help="the player's Discord id")
    export.add_argument("file", metavar="FILE", help="where to write it: a file, or a folder")
    export.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    export.set_defaults(command=data.export)

    forget = commands.add_parser("forget", help="delete all that is stored about a player")
    forget.add_argument("user", metavar="USER_ID", type=_user, help="the player's Discord id")
    forget.add_argument("--yes", action="store_true", help="do not ask first")
    forget.set_defaults(command=data.forget)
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
    """An id, or a mention."""
    found = re.fullmatch(r"(?:<@!?)?([0-9]{1,19})>?", text.strip())
    if not found or not 0 < int(found[1]) < 1 << 63:
        raise argparse.ArgumentTypeError(
            "that is not a Discord user id, which is a long number. "
            "Turn on Developer Mode in Discord, right-click the person, and choose Copy User ID"
        )
    return int(found[1])


def _channel(text: str) -> int:
    """An id, a mention of a channel, or a link to one."""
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
