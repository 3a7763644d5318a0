"""The way in for every command and click, which sees to it that each is answered exactly once."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import discord

from bot.game.errors import NotYourButton, Refusal, SlowDown, UnknownButton
from bot.recent import Recent
from bot.storage.errors import NotSaved
from bot.ui import buttons, refusals
from bot.ui.words import say, speaking
from cogs.support.failures import Undelivered, log_failure
from cogs.support.limits import FloodLimit
from cogs.support.reply import Reply

B = TypeVar("B", bound=buttons.Id)
_Handle = Callable[[], Awaitable[None]]

REMEMBERED_INTERACTIONS = 4096


class Gate:
    def __init__(
        self, flood_limit: FloodLimit, on_seen: Callable[[int, int, str], None] | None = None
    ) -> None:
        """`on_seen` is told the community, id and name of whoever is let in."""
        self._flood_limit, self._on_seen = flood_limit, on_seen
        self._routes: dict[type, Callable[[Reply, Any], Awaitable[None]]] = {}
        self._seen = Recent[int, None](REMEMBERED_INTERACTIONS)
        self.locale_of: Callable[[discord.Interaction], str] = lambda interaction: interaction.locale.value
        self.filters: list[Callable[[Reply, buttons.Id, _Handle], Awaitable[None]]] = []
        """Each click passes through these in order. Each is given the rest of the way, to take or not."""
        self.on_answered: Callable[[float, bool], None] = lambda _seconds, _has_failed: None
        self._in_flight = 0
        self._drained: asyncio.Event | None = None

    def route(self, kind: type[B], handler: Callable[[Reply, B], Awaitable[None]]) -> None:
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
                raise NotYourButton
            handle: _Handle = partial(self._routes[type(button)], reply, button)
            for each in reversed(self.filters):
                handle = partial(each, reply, button, handle)
            await handle()

    async def admit(self, interaction: discord.Interaction) -> bool:
        """Whether to act on an interaction. One that is turned away has had its answer."""
        if interaction.id in self._seen:  # Discord may deliver an event twice
            return False
        self._seen[interaction.id] = None
        until = None if self._drained else self._flood_limit.blocked_until(interaction.user.id)
        if not (self._drained or until):
            if self._on_seen:
                community_id = interaction.guild_id or interaction.channel_id or 0
                self._on_seen(community_id, interaction.user.id, interaction.user.display_name)
            return True
        async with self.answering(interaction) as reply:
            if until:
                raise SlowDown(discord.utils.utcnow().timestamp() + self._flood_limit.seconds_until(until))
            await reply.send(say(refusals.RESTARTING))
        return False

    @asynccontextmanager
    async def answering(
        self, interaction: discord.Interaction, *, public: bool = False
    ) -> AsyncIterator[Reply]:
        """The body speaks the user's language. Whatever it raises, they get a private answer."""
        reply, began, has_failed = Reply(interaction, public=public), time.monotonic(), False
        self._in_flight += 1
        with speaking(self.locale_of(interaction)):
            try:
                try:
                    yield reply
                except Refusal as refusal:
                    await reply.send(refusals.explain(refusal))
            except Exception as error:
                has_failed = True
                log_failure(error, _describe(interaction), reply.game_id)
                if apology := _apology(error, reply.is_thinking):
                    with suppress(Undelivered):
                        await reply.send(say(apology))
            finally:
                reply.close()
                self.on_answered(time.monotonic() - began, has_failed)
                self._in_flight -= 1
                if self._drained and not self._in_flight:
                    self._drained.set()

    async def drain(self) -> None:
        """Turn newcomers away, and return once nothing is being answered."""
        self._drained = asyncio.Event()
        if self._in_flight:
            await self._drained.wait()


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
