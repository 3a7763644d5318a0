"""Keeps each table's message showing its saved position."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import discord

from bot.game.errors import NoSuchGame
from bot.game.table import Table
from bot.game.timing import Clock
from bot.tables import Tables
from bot.ui._words import say
from bot.ui.layout import View, dismantle
from bot.ui.notices import MADE_PRIVATE
from cogs.support._editor import TOKEN_SECONDS as TOKEN_SECONDS, Edit, Editor
from cogs.support._failures import Undelivered, despite_automod
from cogs.support.background import Background
from cogs.support.drawing import Aside, TableCards
from cogs.support.reply import Reply

T = TypeVar("T")


@dataclass
class _Flight:
    """The edits to one message that are under way, and the newest game and revision that has landed."""

    edits: int = 0
    newest: tuple[int, int] = (0, 0)


class Screens:
    def __init__(
        self,
        client: discord.Client,
        tables: Tables,
        drawing: TableCards,
        background: Background,
        clock: Clock,
    ) -> None:
        self._tables, self._cards, self._background = tables, drawing, background
        self._flights: dict[int, _Flight] = {}
        self.editor = Editor(background)
        tables.watchers.append(self._retire_old_copy)

    async def post(
        self, reply: Reply, table: Table, *, aside: Aside | None = None, ping: int | None = None
    ) -> None:
        """Answer with the table in a new message, which becomes its home if it is public."""
        reply.game_id, is_public = table.id, self._tables.kind_of(table).is_public
        message_id, latest = None, table
        try:
            message_id = await self._draw_and_deliver(
                table, partial(reply.send, public=is_public, ping=ping), aside
            )
            if message_id and reply.is_original and not table.game.is_over:
                self.editor.remember(message_id, reply.interaction)
        finally:
            if is_public:
                latest = await self._tables.posted(table.id, reply.home_after(message_id, table.message_id))
        if message_id and latest.revision != table.revision:  # a move was made while this was on its way
            self.redraw(latest)
        if reply.was_made_private:
            await reply.send(say(MADE_PRIVATE))

    async def update(self, reply: Reply, table: Table, aside: Aside | None = None) -> None:
        """Answer a click by redrawing the message it was on. If the answer is lost, redraw it unasked."""
        try:
            await self._show(self._on_its_card(table), reply.card_id, reply.edit, aside)
        except Undelivered as failure:
            if not failure.is_malformed:
                self._redraw(table, reply.card_id)
            raise
        if reply.is_card_private and table.message_id != reply.card_id:
            self.redraw(table)  # it was a copy that Discord showed to one person
        if table.game.is_over and not table.game.is_group:  # a group's card has yet to link to its rematch
            self.editor.forget(reply.card_id)
        else:
            self.editor.remember(reply.card_id, reply.interaction)

    def redraw(self, table: Table) -> None:
        """Redraw a public table soon, when no click is there to answer."""
        if table.message_id:
            self._redraw(table, table.message_id)

    def _redraw(self, table: Table, card_id: int) -> None:
        async def show_latest(edit: Edit) -> None:
            with suppress(NoSuchGame):
                latest = await self._tables.get(table.id)  # it may have moved on while this waited its turn
                if latest.message_id == table.message_id:
                    await self._show(self._on_its_card(latest), card_id, edit)

        work = self.editor.edit(table.place, card_id, show_latest, public=bool(table.message_id))
        self._background.start(work, "redrawing the table", table.id)

    def _on_its_card(self, table: Table) -> Table:
        """The table, or the next game if that has taken over its message."""
        rematch = self._tables.rematch_of(table) if table.game.is_over else None
        return rematch if rematch and rematch.message_id == table.message_id else table

    def _retire_old_copy(self, before: Table, after: Table) -> None:
        if before.message_id and before.message_id != after.message_id:
            work = self.editor.edit(
                before.place, before.message_id, lambda edit: edit(self._cards.moved(after))
            )
            self._background.start(work, "marking the old copy as moved", before.id)

    async def _show(self, table: Table, card_id: int, edit: Edit, aside: Aside | None = None) -> None:
        """Edit, and edit again if this turns out to have landed on top of a newer position."""
        flight = self._flights.setdefault(card_id, _Flight())
        flight.edits += 1
        try:
            await self._draw_and_deliver(table, edit, aside)
            while (table.id, table.revision) < flight.newest:
                table = await self._tables.get(flight.newest[0])
                await self._draw_and_deliver(table, edit)
            flight.newest = (table.id, table.revision)
        finally:
            flight.edits -= 1
            if not flight.edits:
                del self._flights[card_id]

    async def _draw_and_deliver(
        self, table: Table, deliver: Callable[[View], Awaitable[T]], aside: Aside | None = None
    ) -> T:
        async def attempt(with_names: bool) -> T:
            card = await self._cards.table(table, aside, names=with_names)
            delivered = await deliver(card)
            dismantle(card)  # it was drawn for this one call
            return delivered

        return await despite_automod(attempt)
