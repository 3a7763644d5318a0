"""How a call to Discord fails, and how any failure is logged."""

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
_SHUT_OUT_CODES = (10003, 10004, 50001, 50007, 50008, 50013, 50083, 50278, 160005)
"""The channel or the server is gone, takes no messages, or denies the bot a permission."""
_NEVER_SENT = (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError)


def describe(error: Exception) -> str:
    """One line for the log, with no token and no web page in it."""
    if isinstance(error, discord.HTTPException) and error.status == 429 and not error.code:
        return "Discord has blocked this machine's address for now, as can happen on a shared host: HTTP 429"
    said = re.sub(r"(?is)<(!doctype|html).*", "a web page", logs.redact(str(error)))
    return " ".join(said.split())[:300] or type(error).__name__


def told_to_wait(error: Exception) -> float:
    """The seconds that a refusal asks for, up to a day. discord.py waits out only the ordinary limits."""
    headers = getattr(getattr(error, "response", error), "headers", None) or {}
    seconds = re.match(r"\d+", headers.get("Retry-After", ""))
    return min(int(seconds[0]), DAY_SECONDS) if seconds else 0


class Undelivered(Exception):
    """Discord refused a call, or its answer never came."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(describe(cause))
        self.told_to_wait = told_to_wait(cause)
        refused = cause if isinstance(cause, discord.HTTPException) else None
        self.code = refused.code if refused else None
        self.is_blocked = self.code in _BLOCKED_CODES
        self.is_deleted = self.code in (10003, 10008)  # the channel, or the message
        self.is_malformed = self.code == 50035
        self.is_upload_refused = self.code in (40005, 400001) or (
            refused is not None and refused.status == 413
        )
        self.is_expired = self.code in (10015, 10062, 50027)  # the interaction, or its token
        self.is_shut_out = self.code in _SHUT_OUT_CODES
        # With no code of Discord's, a refusal is a proxy's, Cloudflare's or a passing 401.
        is_final = refused and refused.status < 500 and refused.status != 429
        self.is_lasting = bool(is_final and self.code and self.code != 40004)  # sending is off for the moment
        self.is_repeat = self.code == 40060
        is_unanswered = refused.status >= 500 if refused else not isinstance(cause, _NEVER_SENT)
        self.may_have_arrived = is_unanswered or self.is_repeat


class delivering:  # noqa: N801 - used as a function. `contextmanager` would slow every click
    """Turn every way in which a call to Discord can fail into `Undelivered`."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error and isinstance(error, discord.HTTPException | aiohttp.ClientError | OSError):
            raise Undelivered(error) from error
        if isinstance(error, RuntimeError) and error.args == ("Session is closed",):  # by a fatal disconnect
            raise Undelivered(error) from error


async def despite_automod(attempt: Callable[[bool], Awaitable[_T]]) -> _T:
    """Send a card with the players' names, and if AutoMod blocks it, again without them."""
    try:
        return await attempt(True)
    except Undelivered as failure:
        if not failure.is_blocked:
            raise
    return await attempt(False)


def log_failure(error: Exception, doing: str, game_id: int | None) -> None:
    """One entry for a failure: a line if it lies outside the bot, a traceback if it is a bug."""
    what = f"game {game_id}: {doing}" if game_id else doing
    if isinstance(error, NotSaved):
        log.error("%s: could not write to the database: %s", what, error)
    elif isinstance(error, Undelivered):
        log.log(logging.ERROR if error.is_malformed else logging.WARNING, "%s: Discord: %s", what, error)
    else:
        log.error("%s: unexpected error", what, exc_info=error)
