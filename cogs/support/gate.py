"""The gate is the way in for every command and click."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any, TypeVar

import discord

from bot.game.errors import Refused, UnknownButton
from bot.recent import Recent
from bot.storage.errors import NotSaved
from bot.storage.players import Names
from bot.ui import buttons, refusals, text
from bot.ui.words import say, speaking
from cogs.support.failures import Undelivered, log_failure
from cogs.support.reply import Reply

log = logging.getLogger(__name__)

B = TypeVar("B", bound=buttons.Id)
_Handle = Callable[[], Awaitable[None]]

_REMEMBERED_INTERACTIONS = 2048
_WINDOW_SECONDS = 60


def press_clock() -> float:
    """Return the time by which the rate limit and the double-tap guard judge a press.

    Tests replace this, so that their players can be as quick or as slow as they choose.
    """
    return time.monotonic()


@dataclass(slots=True)
class _Window:
    """A window counts what one user has asked for, until the time `ends_at`."""

    ends_at: float
    requests: int = 0


def own_locale(interaction: discord.Interaction) -> str:
    return interaction.locale.value


class Gate:
    """The gate receives every command and click, and makes sure that each is answered once.

    It drops repeated events, applies the rate limit, and sets the user's language. The client
    passes each click to `click`, which calls the handler that was given to `route` for its type of
    id. The command tree passes each command to `admit`, and the command then wraps its body in
    `async with gate.answering(interaction) as reply`. Either may raise `Refused`, or fail, and the
    user is still told privately.
    """

    def __init__(
        self,
        per_minute: int,
        names: Names,
        locale_of: Callable[[discord.Interaction], str],
        on_answered: Callable[[float, bool], None],
    ) -> None:
        """`per_minute` limits one user's requests, unless it is 0.

        `on_answered` is told how long each answer took, and whether it failed.
        """
        self._per_minute = per_minute
        self._names = names
        self.locale_of = locale_of
        self._on_answered = on_answered
        self._routes: dict[type, Callable[[Reply, Any], Awaitable[None]]] = {}
        self._seen = Recent[int, bool](_REMEMBERED_INTERACTIONS)
        self._windows = Recent[int, _Window](seconds=_WINDOW_SECONDS)
        self.filters: list[Callable[[Reply, buttons.Id, _Handle], Awaitable[None]]] = []
        """Each click passes through these in order. A filter calls `handle` to let it go on."""
        self._in_flight = 0
        self._warned_at = -inf
        self._draining: asyncio.Event | None = None
        """It exists once the bot is stopping, and is set when the last answer has gone."""

    def route(self, kind: type[B], handler: Callable[[Reply, B], Awaitable[None]]) -> None:
        """Send every click whose id is of this type, from `bot.ui.buttons`, to the handler."""
        self._routes[kind] = handler

    async def click(self, interaction: discord.Interaction) -> None:
        """Answer a button or a menu."""
        if not await self.admit(interaction):
            return
        async with self.answering(interaction) as reply:
            button = buttons.read(interaction.custom_id or "")
            if button is None:
                raise UnknownButton
            reply.game_id = getattr(button, "game", None)
            if getattr(button, "owner", reply.user_id) != reply.user_id:
                raise Refused(refusals.NOT_YOURS)
            handle: _Handle = partial(self._routes[type(button)], reply, button)
            for each in reversed(self.filters):
                handle = partial(each, reply, button, handle)
            await handle()

    async def admit(self, interaction: discord.Interaction) -> bool:
        """Whether to act on an interaction.

        If not, it is a repeat, or this has told its user why.
        """
        if self._seen.get(interaction.id):  # Discord may deliver an event twice
            return False
        self._seen[interaction.id] = True
        user = interaction.user
        wait = self._seconds_to_wait(user.id)
        if not (self._draining or wait):
            self._names.see(
                interaction.guild_id or interaction.channel_id or 0, user.id, user.display_name
            )
            return True
        async with self.answering(interaction):
            if self._draining:
                raise Refused(
                    "The bot is restarting, and your game is safe. Try again in a moment."
                )
            until = discord.utils.utcnow().timestamp() + wait
            raise Refused(
                "That was too fast. Try again {relative_time}.", relative_time=text.relative(until)
            )
        return False

    def _seconds_to_wait(self, user_id: int) -> float:
        """Count a request. Return 0 if it is allowed, or else how long the user must wait."""
        if not self._per_minute:
            return 0
        now = press_clock()
        window = self._windows.get(user_id)
        if window is None or window.ends_at <= now:
            window = self._windows[user_id] = _Window(now + _WINDOW_SECONDS)
        window.requests += 1
        return window.ends_at - now if window.requests > self._per_minute else 0

    def answering(self, interaction: discord.Interaction, *, public: bool = False) -> "_Answering":
        """Return an `async with` block that gives a `Reply`, and answers whatever the body raises.

        The body speaks the user's language. `public` says that the answer is expected to be public.
        """
        self._in_flight += 1
        return _Answering(
            Reply(interaction, public=public), self.locale_of(interaction), self._note_answered
        )

    def _note_answered(self, reply: Reply, seconds: float, has_failed: bool) -> None:
        if reply.met_another_copy and time.monotonic() - self._warned_at >= 3600:
            self._warned_at = time.monotonic()
            log.warning(
                "Another copy of the bot is running with this token, and answered first. Stop one"
            )
        self._on_answered(seconds, has_failed)
        self._in_flight -= 1
        if self._draining and not self._in_flight:
            self._draining.set()

    async def drain(self) -> None:
        """Turn new requests away, and return once none is being answered. The bot is stopping."""
        self._draining = asyncio.Event()
        if self._in_flight:
            await self._draining.wait()


class _Answering(speaking):
    """This is the block that `Gate.answering` returns. It sets the language, as `speaking` does."""

    def __init__(
        self, reply: Reply, locale: str, when_done: Callable[[Reply, float, bool], None]
    ) -> None:
        super().__init__(locale)
        self._reply = reply
        self._when_done = when_done
        self._began = time.monotonic()

    async def __aenter__(self) -> Reply:
        self.__enter__()
        return self._reply

    async def __aexit__(
        self, _kind: object, error: BaseException | None, _traceback: object
    ) -> bool:
        reply = self._reply
        has_failed = False
        try:
            if isinstance(error, Refused):
                await reply.send(refusals.explain(error))
            elif error:
                raise error
        except Exception as failure:
            has_failed = True
            log_failure(failure, _describe(reply.interaction), reply.game_id)
            if apology := _apology(failure, reply.is_thinking):
                with suppress(Undelivered):
                    await reply.send(say(apology))
        finally:
            reply.close()
            self.__exit__()
            self._when_done(reply, time.monotonic() - self._began, has_failed)
        return True


def _apology(error: Exception, is_thinking: bool) -> str | None:
    """What to tell the user, unless there is no way left to tell them."""
    if isinstance(error, NotSaved):
        return refusals.NOT_SAVED
    if isinstance(error, Undelivered):
        if error.is_blocked:
            return refusals.BLOCKED
        if error.is_upload_refused:
            return refusals.UPLOAD_REFUSED
        if error.is_expired or error.may_have_arrived:
            return refusals.UNDELIVERED if is_thinking else None
        return refusals.UNEXPECTED if error.is_malformed else refusals.UNDELIVERED
    return refusals.UNEXPECTED


def _describe(interaction: discord.Interaction) -> str:
    if interaction.type is discord.InteractionType.component:
        return "answering a click"
    return (
        f"answering /{interaction.command.qualified_name}"
        if interaction.command
        else "answering a command"
    )
