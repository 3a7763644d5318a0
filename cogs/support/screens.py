"""Keeps each table's message showing its saved position."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import discord

from bot.game.errors import NoSuchGame
from bot.game.table import Kind, Table
from bot.tables import Clock, Tables
from bot.ui.layout import View
from bot.ui.notices import moved_card
from cogs.support.background import Background
from cogs.support.drawing import Drawing, without_names
from cogs.support.limits import Pace
from cogs.support.reply import Reply, Undelivered, delivering

T = TypeVar("T")

TOKEN_SECONDS = 14 * 60
"""An interaction's token lasts 15 minutes."""


class _Token(NamedTuple):
    """The last interaction on a message. It can edit that message with no permission at all."""

    message_id: int
    application_id: int
    secret: str
    expires: float


@dataclass
class _Flight:
    """The edits to one table that are under way, and the newest revision that has landed."""

    edits: int = 0
    newest: int = 0


class Screens:
    def __init__(
        self, client: discord.Client, tables: Tables, drawing: Drawing, background: Background, clock: Clock
    ) -> None:
        self._client, self._tables, self._drawing = client, tables, drawing
        self._background, self._clock = background, clock
        self._tokens: dict[int, _Token] = {}
        self._flights: dict[int, _Flight] = {}
        self._token_pace = Pace(30)
        tables.watchers.append(self._retire_old_copy)

    async def post(self, reply: Reply, table: Table) -> None:
        """Answer with the table in a new message, which becomes its home if it is public."""
        reply.game_id = table.id
        if table.kind is not Kind.PUBLIC:
            await self._put(table, reply.send)
            return
        message_id = None
        try:
            message_id = await self._put(table, partial(reply.send, public=True))
        finally:
            already_clicked = message_id and (await self._tables.get(table.id)).message_id == message_id
            latest = await self._tables.posted(table.id, message_id)
        if message_id and not already_clicked:
            self._keep_token(latest, reply, message_id)
            if latest.revision != table.revision:  # a move on the old copy, while this one was on its way
                self.redraw(latest)

    async def update(self, reply: Reply, table: Table) -> None:
        """Answer a click by redrawing the message it was on."""
        self._keep_token(table, reply, table.message_id)
        await self._show(table, reply.edit)

    def redraw(self, table: Table) -> None:
        """Redraw a public table soon, when no click is there to answer."""
        if table.message_id:
            self._background.start(self._redraw(table), "redrawing the table", table.id)

    async def _redraw(self, table: Table) -> None:
        token = self._tokens.pop(table.id, None) if table.game.is_over else self._tokens.get(table.id)

        async def show(message_id: int, edit: Callable[[View], Awaitable[None]]) -> None:
            latest = await self._tables.get(table.id)  # it may have moved on while this waited its turn
            if latest.message_id == message_id:
                await self._show(latest, edit)

        with suppress(NoSuchGame):
            await self._reach(table, token, show)

    def _retire_old_copy(self, before: Table, after: Table) -> None:
        if before.message_id and before.message_id != after.message_id:
            work = self._reach(
                before, self._tokens.pop(before.id, None), lambda _, edit: edit(moved_card(after))
            )
            self._background.start(work, "marking the old copy as moved", before.id)

    async def _reach(
        self,
        table: Table,
        token: _Token | None,
        use: Callable[[int, Callable[[View], Awaitable[None]]], Awaitable[None]],
    ) -> None:
        """Hand `use` a way to edit the table's message: its last token if that works, or else the channel."""
        if (message_id := table.message_id) is None:
            return
        if token and token.message_id == message_id and token.expires > self._clock():
            await self._token_pace.wait()
            webhook = discord.Webhook.partial(token.application_id, token.secret, client=self._client)
            with suppress(Undelivered):
                await use(message_id, partial(_edit, partial(webhook.edit_message, message_id)))
                return
            self._tokens.pop(table.id, None)
        channel = await self._background.channel(table.channel_id)
        try:
            await use(message_id, partial(_edit, channel.get_partial_message(message_id).edit))
        except Undelivered as failure:
            if not failure.is_deleted:
                raise

    async def _show(self, table: Table, edit: Callable[[View], Awaitable[None]]) -> None:
        """Edit, and edit again if this turns out to have landed on top of a newer position."""
        flight = self._flights.setdefault(table.id, _Flight())
        flight.edits += 1
        try:
            await self._put(table, edit)
            while table.revision < flight.newest:
                table = await self._tables.get(table.id)
                await self._put(table, edit)
            flight.newest = table.revision
        finally:
            flight.edits -= 1
            if not flight.edits:
                del self._flights[table.id]

    async def _put(self, table: Table, deliver: Callable[[View], Awaitable[T]]) -> T:
        try:
            return await deliver(await self._drawing.table(table))
        except Undelivered as failure:
            if not failure.is_blocked:
                raise
        return await deliver(await self._drawing.table(without_names(table)))

    def _keep_token(self, table: Table, reply: Reply, message_id: int | None) -> None:
        if message_id and not table.game.is_over:
            interaction, expires = reply.interaction, self._clock() + TOKEN_SECONDS
            self._tokens[table.id] = _Token(
                message_id, interaction.application_id, interaction.token, expires
            )
        else:
            self._tokens.pop(table.id, None)


async def _edit(call: Callable[..., Awaitable[object]], view: View) -> None:
    # A channel edit with no `content` skips the client's own rule on mentions.
    with delivering():
        await call(view=view, allowed_mentions=discord.AllowedMentions.none())
