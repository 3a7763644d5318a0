"""`shutbox check` tests the set-up, without starting the bot or leaving anything changed."""

import asyncio
import io
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

import discord

from bot.console import exit_codes
from bot.console.samples import Sample, samples
from bot.process.client import invite_link, user_install_link
from bot.process.publishing import catalogue_faults
from bot.process.unreachable import UNREACHABLE, advice, token_rejected
from bot.settings import Settings
from bot.storage.errors import UnusableDatabase
from bot.storage.files import checking
from bot.storage.files.backups import require_no_loss
from bot.storage.files.lock import is_held_by_a_bot
from bot.storage.unreadable import unreadable_games
from bot.ui.emoji import Art, pictures
from cogs.support.failures import describe
from cogs.support.permissions import is_thread

PATIENCE_SECONDS = 20
_ENTRY_POINT = 4  # a type of command that discord.py has no name for


async def check(settings: Settings, channel_id: int | None = None) -> int:
    """Print a line for each part, and return the exit code.

    With a channel, try each screen there too.
    """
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
            finding = (
                f"not tested: cannot reach Discord ({describe(error)}).\n{advice(error) or ''}"
            )
            _report("Token", finding.rstrip(), passed=False)
            return exit_codes.UNAVAILABLE if is_sound else exit_codes.CONFIG
        _report("Token", f"belongs to {application.name}. {settings.token_source}")
        is_sound &= _check_portal(application, commands)
        if application.bot_public and not application.privacy_policy_url:
            _warn(
                "Portal",
                "anyone can add this bot, but it has no privacy policy, which Discord's terms "
                "ask for. "
                "Set Privacy Policy URL under General Information. Or make it private: "
                "under Installation, "
                "set Install Link to None, and then under Bot, turn off Public Bot.",
            )
        if channel_id:
            try:
                async for screen, finding, passed in try_each_screen(client, channel_id):
                    is_sound &= _report(screen, finding, passed=passed)
            except UNREACHABLE as error:
                _report(
                    "Channel",
                    f"not tested: cannot reach Discord ({describe(error)}).",
                    passed=False,
                )
                return exit_codes.UNAVAILABLE if is_sound else exit_codes.CONFIG
    print(f"\nInvite link, for a server: {invite_link(application.id)}")
    print(f"Install link, for DMs and group chats: {user_install_link(application.id)}")
    if not application.user_integration_config:
        print(
            "That second link needs User Install, which is off. "
            "Under Installation in the developer portal,\n"
            "tick User Install, give it the applications.commands scope, save, and restart the bot."
        )
    return 0 if is_sound else exit_codes.CONFIG


def _check_database(path: Path) -> bool:
    try:
        version = checking.inspect(path)
        require_no_loss(path)
        if not is_held_by_a_bot(path):  # whose connection is the only one that may write
            checking.try_writing(path)
    except UnusableDatabase as error:
        return _report("Database", str(error), passed=False)
    _report("Database", f"{path} is sound" if version else f"{path} will be created")
    for game_id in unreadable_games(path) if version else ():
        _warn("Database", f"game {game_id} cannot be read, so the bot sets it aside and carries on")
    return True


def _check_portal(
    application: discord.AppInfo, commands: list[discord.app_commands.AppCommand]
) -> bool:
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
            "the app has an Activities entry point command, so Discord will refuse the bot's "
            "commands.\n"
            "Turn Activities off under Activities, Settings in the developer portal, or use a "
            "new app."
        )
    return _report("Portal", "\n".join(faults) or "commands will reach the bot", passed=not faults)


def _report(part: str, finding: str, *, passed: bool = True) -> bool:
    print(f"{'ok' if passed else 'FAILED':7}{part}: " + finding.replace("\n", "\n" + " " * 7))
    return passed


def _warn(part: str, finding: str) -> None:
    """Report something that the bot works around."""
    print(f"{'WARN':7}{part}: {finding}")


_NOBODY = discord.AllowedMentions.none()
_NO_WAY_IN = {
    10003: "there is no such channel. Copy its link again.",
    50001: (
        "the bot cannot see that channel. Invite it to the server, and give it View Channel there."
    ),
    50008: "that channel takes no messages. Choose a text channel or a thread.",
    50013: "the bot cannot post in that channel. Give it {permission} there.",
    160005: "that thread is locked. Unlock it, or choose another.",
}


async def try_each_screen(
    client: discord.Client, channel_id: int
) -> AsyncIterator[tuple[str, str, bool]]:
    """Post, edit and delete each screen. Gives its name, what happened, and whether all was well.

    A failure of the network is raised.
    """
    channel = client.get_partial_messageable(channel_id)
    art = Art()
    try:
        uploaded = {emoji.name: str(emoji) for emoji in await client.fetch_application_emojis()}
    except discord.HTTPException as error:
        yield "Tile art", f"could not be listed: {describe(error)}", False
        return
    if uploaded.keys() >= pictures().keys():
        art.use(uploaded)
    else:
        yield (
            "Tile art",
            "not uploaded yet, so these use plain tiles. Run the bot once to upload it",
            True,
        )
    for sample in samples(art):
        try:
            await _try(channel, sample)
        except discord.HTTPException as error:
            if (code := error.code) == 50013 and sample.picture:
                yield (
                    sample.name,
                    "skipped: it needs Attach Files, which the invite does not ask for",
                    True,
                )
            elif code in _NO_WAY_IN:
                in_thread = code == 50013 and await _is_thread(client, channel_id)
                permission = "Send Messages in Threads" if in_thread else "Send Messages"
                yield "Channel", _NO_WAY_IN[code].format(permission=permission), False
                return
            else:
                yield (
                    sample.name,
                    f"Discord refused to {error.__notes__[-1]} it: {describe(error)}",
                    False,
                )
        else:
            yield sample.name, "posted, edited and deleted", True


async def _is_thread(client: discord.Client, channel_id: int) -> bool:
    with suppress(*UNREACHABLE):
        return is_thread(await client.fetch_channel(channel_id))
    return False


async def _try(channel: discord.PartialMessageable, sample: Sample) -> None:
    def files() -> list[discord.File]:
        return (
            [discord.File(io.BytesIO(sample.picture[1]), sample.picture[0])]
            if sample.picture
            else []
        )

    step = "post"
    try:
        message = await channel.send(
            view=sample.view, files=files(), allowed_mentions=_NOBODY, silent=True
        )
        try:
            step = "edit"
            await message.edit(view=sample.view, attachments=files(), allowed_mentions=_NOBODY)
            step = "delete"
        finally:
            await message.delete()
    except UNREACHABLE as error:
        error.add_note(step)
        raise
