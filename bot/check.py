"""`shutbox check`: tests the set-up without starting the bot or changing anything."""

import asyncio
import os
from pathlib import Path

import discord

from bot import exit_codes
from bot.client import invite_link
from bot.runner import TOKEN_REJECTED, UNREACHABLE, describe
from bot.settings import Settings
from bot.storage import files, schema
from bot.storage.errors import UnusableDatabase

PATIENCE_SECONDS = 20


async def check(settings: Settings) -> int:
    """Print a line for each part, and return the exit code."""
    _report("Settings", f"turns of {settings.turn_seconds} s, log level {settings.log_level}")
    is_sound = _check_database(settings.database)
    try:
        application = await _application(settings.token)
    except discord.LoginFailure:
        _report("Token", TOKEN_REJECTED, passed=False)
        return exit_codes.CONFIG
    except UNREACHABLE as error:
        _report("Token", f"not tested: cannot reach Discord ({describe(error)}).", passed=False)
        return exit_codes.UNAVAILABLE if is_sound else exit_codes.CONFIG
    _report("Token", f"belongs to {application.name}")
    is_sound &= _check_portal(application)
    print(f"\nInvite link: {invite_link(application.id)}")
    return 0 if is_sound else exit_codes.CONFIG


async def _application(token: str) -> discord.AppInfo:
    async with (
        discord.Client(intents=discord.Intents(guilds=True)) as client,
        asyncio.timeout(PATIENCE_SECONDS),
    ):
        await client.login(token)
        return client.application or await client.application_info()


def _check_database(path: Path) -> bool:
    try:
        version = files.inspect(path, len(schema.migrations()))
    except UnusableDatabase as error:
        return _report("Database", str(error), passed=False)
    folder = next(parent for parent in path.parents if parent.exists())
    for needed in (folder, path) if path.exists() else (folder,):
        if not (folder.is_dir() and os.access(needed, os.W_OK)):
            return _report("Database", f"this user cannot write to {needed}.", passed=False)
    return _report("Database", f"{path} is sound" if version else f"{path} will be created")


def _check_portal(application: discord.AppInfo) -> bool:
    faults = []
    if application.interactions_endpoint_url:
        faults.append(
            "an Interactions Endpoint URL is set, so Discord sends no commands to this bot.\n"
            "Clear it under General Information in the developer portal."
        )
    if application.bot_require_code_grant:
        faults.append(
            "Requires OAuth2 Code Grant is on, so the invite link cannot work.\n"
            "Turn it off under Bot in the developer portal."
        )
    return _report("Portal", "\n".join(faults) or "commands will reach the bot", passed=not faults)


def _report(part: str, finding: str, *, passed: bool = True) -> bool:
    print(f"{'ok' if passed else 'FAILED':7}{part}: " + finding.replace("\n", "\n" + " " * 7))
    return passed
