"""`shutbox check`: tests the set-up without starting the bot or leaving anything changed."""

import asyncio
from pathlib import Path

import discord

from bot.console import exit_codes
from bot.process.client import invite_link, user_install_link
from bot.process.translator import catalogue_faults
from bot.process.unreachable import UNREACHABLE, advice, describe, token_rejected
from bot.settings import Settings
from bot.storage import files, schema
from bot.storage.errors import UnusableDatabase
from bot.storage.inspection import unreadable_games

PATIENCE_SECONDS = 20
_ENTRY_POINT = 4  # a type of command that discord.py has no name for


async def check(settings: Settings, channel_id: int | None = None) -> int:
    """Print a line for each part, and return the exit code. With a channel, try each screen there too."""
    _report("Settings", f"turns of {settings.turn_seconds} s, log level {settings.log_level}")
    is_sound = _check_database(settings.database)
    for fault in catalogue_faults():
        _warn("Languages", fault)
    async with discord.Client(intents=discord.Intents(guilds=True), proxy=settings.proxy) as client:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await client.login(settings.token)
                application = client.application or await client.application_info()
                commands = await discord.app_commands.CommandTree(client).fetch_commands()
        except discord.LoginFailure:
            _report("Token", token_rejected(settings), passed=False)
            return exit_codes.CONFIG
        except UNREACHABLE as error:
            finding = f"not tested: cannot reach Discord ({describe(error)}).\n{advice(error) or ''}"
            _report("Token", finding.rstrip(), passed=False)
            return exit_codes.UNAVAILABLE if is_sound else exit_codes.CONFIG
        _report("Token", f"belongs to {application.name}. {settings.token_source}")
        is_sound &= _check_portal(application, commands)
        if application.bot_public and not application.privacy_policy_url:
            _warn(
                "Portal",
                "anyone can add this bot, but it has no privacy policy, which Discord's terms ask for. "
                "Set Privacy Policy URL under General Information, or turn off Public Bot.",
            )
        if channel_id:
            from bot.console.check_channel import try_each_screen

            try:
                async for screen, finding, passed in try_each_screen(client, channel_id):
                    is_sound &= _report(screen, finding, passed=passed)
            except UNREACHABLE as error:
                _report("Channel", f"not tested: cannot reach Discord ({describe(error)}).", passed=False)
                return exit_codes.UNAVAILABLE if is_sound else exit_codes.CONFIG
    print(f"\nInvite link, for a server: {invite_link(application.id)}")
    print(f"Install link, for DMs and group chats: {user_install_link(application.id)}")
    if not application.user_integration_config:
        print(
            "That second link needs User Install, which is off. Under Installation in the developer portal,\n"
            "tick User Install, give it the applications.commands scope, save, and restart the bot."
        )
    return 0 if is_sound else exit_codes.CONFIG


def _check_database(path: Path) -> bool:
    try:
        version = files.inspect(path, len(schema.migrations()))
        files.try_writing(path)
    except UnusableDatabase as error:
        return _report("Database", str(error), passed=False)
    _report("Database", f"{path} is sound" if version else f"{path} will be created")
    for game_id in unreadable_games(path) if version else ():
        _warn("Database", f"game {game_id} cannot be read, so the bot sets it aside and carries on")
    return True


def _check_portal(application: discord.AppInfo, commands: list[discord.app_commands.AppCommand]) -> bool:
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
    if application.user_integration_config and not application.guild_integration_config:
        faults.append(
            "Guild Install is off, so no server can add the bot.\n"
            "Tick it under Installation in the developer portal."
        )
    if any(command.type.value == _ENTRY_POINT for command in commands):
        faults.append(
            "the app has an Activities entry point command, so Discord will refuse the bot's commands.\n"
            "Turn Activities off under Activities, Settings in the developer portal, or use a new app."
        )
    return _report("Portal", "\n".join(faults) or "commands will reach the bot", passed=not faults)


def _report(part: str, finding: str, *, passed: bool = True) -> bool:
    print(f"{'ok' if passed else 'FAILED':7}{part}: " + finding.replace("\n", "\n" + " " * 7))
    return passed


def _warn(part: str, finding: str) -> None:
    """Report something that the bot works around."""
    print(f"{'WARN':7}{part}: {finding}")
