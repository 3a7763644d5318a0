"""How a call to Discord fails, and how any failure is logged."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiohttp
import discord

from bot.storage.errors import NotSaved

log = logging.getLogger(__name__)

_T = TypeVar("_T")

_BLOCKED_CODES = (200000, 240000)  # AutoMod, and the link filter
_SHUT_OUT_CODES = (10003, 10004, 50001, 50007, 50008, 50013, 50083, 50278, 160005)
"""The channel or the server is gone, takes no messages, or denies the bot a permission."""
_NEVER_SENT = (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError)


class Undelivered(Exception):
    """Discord refused a call, or its answer never came."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(" ".join(str(cause).split())[:300] or type(cause).__name__)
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
        self.is_lasting = bool(refused and self.code and refused.status < 500 and refused.status != 429)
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
