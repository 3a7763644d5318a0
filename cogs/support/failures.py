"""This module turns every failed call to Discord into one error, `Undelivered`, and logs failures.

Make each call inside `with delivering():`, and decide what to do from the error's attributes.
"""

import logging
import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiohttp
import discord

from bot import logs
from bot.game.calendar import DAY_SECONDS
from bot.storage.errors import NotSaved

log = logging.getLogger(__name__)

_T = TypeVar("_T")

_BLOCKED_CODES = (200000, 240000)  # AutoMod, and the link filter
_PASSING_CODES = (40004, 40333)  # sending is off for the moment, and Cloudflare's passing block

_NEVER_SENT = (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError)


def describe(error: Exception) -> str:
    """Describe an error in one line for the log, with no token and no web page in it."""
    # Discord's own rate limits come through its proxy, which adds a Via header. A ban does not.
    if (
        isinstance(error, discord.HTTPException)
        and error.status == 429
        and not error.response.headers.get("Via")
    ):
        return (
            "Discord has blocked this machine's address for now, "
            "as can happen on a shared host: HTTP 429"
        )
    said = re.sub(r"(?is)<(!doctype|html).*", "a web page", logs.redact(str(error)))
    return " ".join(said.split())[:300] or type(error).__name__


def told_to_wait(error: Exception) -> float:
    """Return the seconds that a refusal asks the bot to wait, up to a day, or else 0."""
    headers = getattr(getattr(error, "response", error), "headers", None) or {}
    seconds = re.match(r"\d+", headers.get("Retry-After", ""))
    return min(int(seconds[0]), DAY_SECONDS) if seconds else 0


class Undelivered(Exception):
    """Discord refused a call, or its answer never came. The attributes say what that means."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(describe(cause))
        self.told_to_wait = told_to_wait(cause)
        status, code = None, None
        if isinstance(cause, discord.HTTPException):
            status, code = cause.status, cause.code
        self.code = code
        self.is_blocked = code in _BLOCKED_CODES
        """AutoMod or the link filter objected to the words."""
        self.is_deleted = code in (10003, 10008)
        """The channel or the message no longer exists."""
        self.is_malformed = code == 50035
        """Discord found the message invalid, which is a bug in the bot."""
        self.is_upload_refused = code in (40005, 400001) or status == 413
        self.is_expired = code in (10015, 10062, 50027)
        """The interaction or its token is too old to use."""
        self.is_channel_gone = code == 10003
        self.is_repeat = code == 40060
        """The interaction had been answered already."""
        # A refusal with no code is a proxy's, Cloudflare's or a passing 401, and not Discord's own.
        is_discords_refusal = bool(status and code and status < 500 and status != 429)
        self.is_lasting = is_discords_refusal and code not in _PASSING_CODES
        """Trying again would only be refused again."""
        is_unanswered = status >= 500 if status else not isinstance(cause, _NEVER_SENT)
        self.may_have_arrived = is_unanswered or self.is_repeat
        """Discord may have acted on the call, so repeating it could double a message."""


class delivering:  # noqa: N801 - used as a function. `contextmanager` would slow every click
    """Within this `with` block, any failure of a call to Discord is raised as `Undelivered`."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error and isinstance(error, discord.HTTPException | aiohttp.ClientError | OSError):
            raise Undelivered(error) from error
        # aiohttp raises this once a fatal disconnect has closed the client.
        if isinstance(error, RuntimeError) and error.args == ("Session is closed",):
            raise Undelivered(error) from error


async def despite_automod(attempt: Callable[[bool], Awaitable[_T]]) -> _T:
    """Call `attempt(True)` to send a card with players' names in it.

    If AutoMod blocks that, call `attempt(False)` to send it without them.
    """
    try:
        return await attempt(True)
    except Undelivered as failure:
        if not failure.is_blocked:
            raise
    return await attempt(False)


def log_failure(error: Exception, doing: str, game_id: int | None) -> None:
    """Log a failure: as one line if its cause is outside the bot, or with a traceback if a bug."""
    what = f"game {game_id}: {doing}" if game_id else doing
    if isinstance(error, NotSaved):
        log.error("%s: could not write to the database: %s", what, error)
    elif isinstance(error, Undelivered):
        log.log(
            logging.ERROR if error.is_malformed else logging.WARNING, "%s: Discord: %s", what, error
        )
    else:
        log.error("%s: unexpected error", what, exc_info=error)
