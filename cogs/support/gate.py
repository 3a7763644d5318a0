"""The way in for every command and click, which sees to it that each is answered exactly once."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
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

_REMEMBERED_INTERACTIONS, _WINDOW_SECONDS = 2048, 60


def own_locale(interaction: discord.Interaction) -> str:
    return interaction.locale.value


class Gate:
    def __init__(
        self,
        per_minute: int,
        names: Names,
        locale_of: Callable[[discord.Interaction], str],
        on_answered: Callable[[float, bool], None],
    ) -> None:
        """A `per_minute` of 0 is no limit. `on_answered` hears each answer's time, and whether it failed."""
        self._per_minute, self._names = per_minute, names
        self.locale_of, self._on_answered = locale_of, on_answered
        self._routes: dict[type, Callable[[Reply, Any], Awaitable[None]]] = {}
        self._seen = Recent[int, bool](_REMEMBERED_INTERACTIONS)
        self._minutes = Recent[int, tuple[float, Iterator[int]]](seconds=_WINDOW_SECONDS)
        """By user, when their minute ends, and a count of what they have asked in it."""
        self.filters: list[Callable[[Reply, buttons.Id, _Handle], Awaitable[None]]] = []
        """Each click passes through these in order. Each is given the rest of the way, to take or not."""
        self._in_flight, self._warned = 0, Recent[None, bool](seconds=3600)
        self._drained: asyncio.Event | None = None

    def route(self, kind: type[B], handler: Callable[[Reply, B], Awaitable[None]]) -> None:
        self._routes[kind] = handler

    async def click(self, interaction: discord.Interaction) -> None:
        """Answer a button or a menu."""
        if not await self.admit(interaction):
            return
        async with self.answering(interaction) as reply:
            button = buttons.read(str(interaction.data and interaction.data.get("custom_id")))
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
        """Whether to act on an interaction. One that is turned away has had its answer."""
        if self._seen.get(interaction.id):  # Discord may deliver an event twice
            return False
        self._seen[interaction.id], user = True, interaction.user
        until = self._per_minute and self._blocked_until(user.id)
        if not (self._drained or until):
            self._names.see(interaction.guild_id or interaction.channel_id or 0, user.id, user.display_name)
            return True
        async with self.answering(interaction):
            if self._drained:
                raise Refused("The bot is restarting, and your game is safe. Try again in a moment.")
            raise Refused("Slow down a little. You can play on {time}.", time=text.relative(until))
        return False

    def _blocked_until(self, user_id: int) -> float:
        """Count a command or a click. If it is one too many, say when the user may go on."""
        if (minute := self._minutes.get(user_id)) is None:
            minute = self._minutes[user_id] = discord.utils.utcnow().timestamp() + _WINDOW_SECONDS, count()
        return minute[0] if next(minute[1]) >= self._per_minute else 0

    def answering(self, interaction: discord.Interaction, *, public: bool = False) -> "_Answering":
        """For `async with`. The body speaks the user's language. Whatever it raises, they get an answer."""
        self._in_flight += 1
        return _Answering(Reply(interaction, public=public), self.locale_of(interaction), self._count)

    def _count(self, reply: Reply, seconds: float, has_failed: bool) -> None:
        if reply.met_another_copy and not self._warned.get(None):
            self._warned[None] = True
            log.warning("Another copy of the bot is running with this token, and answered first. Stop one")
        self._on_answered(seconds, has_failed)
        self._in_flight -= 1
        if self._drained and not self._in_flight:
            self._drained.set()

    async def drain(self) -> None:
        """Turn newcomers away, and return once nothing is being answered."""
        self._drained = asyncio.Event()
        if self._in_flight:
            await self._drained.wait()


class _Answering(speaking):
    def __init__(self, reply: Reply, locale: str, when_done: Callable[[Reply, float, bool], None]) -> None:
        super().__init__(locale)
        self._reply, self._when_done, self._began = reply, when_done, time.monotonic()

    async def __aenter__(self) -> Reply:
        self.__enter__()
        return self._reply

    async def __aexit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        reply, has_failed = self._reply, False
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
        f"answering /{interaction.command.qualified_name}" if interaction.command else "answering a command"
    )
