"""Keeps each table's message showing its saved position."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from bot.game.table import Table
from bot.tables.tables import Tables
from bot.ui.layout import View, dismantle
from cogs.game.drawing import Aside, TableCards
from cogs.support.background import Background
from cogs.support.editor import Edit, Editor
from cogs.support.failures import Undelivered, despite_automod
from cogs.support.homes import Cards, Send
from cogs.support.reply import Reply

T = TypeVar("T")


@dataclass
class _Flight:
    """The edits to one message that are under way, and the newest game and revision that has landed."""

    edits: int = 0
    newest: tuple[int, int] = (0, 0)


class Screens(Cards[Table]):
    def __init__(
        self,
        tables: Tables,
        drawing: TableCards,
        background: Background,
    ) -> None:
        super().__init__(drawing, Editor(background), background, pause=0)
        self._tables = tables
        self._flights: dict[int, _Flight] = {}
        tables.watchers.append(self._retire_old_copy)

    async def post(self, reply: Reply, table: Table, *, aside: Aside | None = None) -> None:
        """Answer with the table in a new message, which becomes its home if it is public."""

        self._drawing.note_permissions(table, reply.interaction)

        def draw(send: Send) -> Awaitable[int | None]:
            return self._draw_and_deliver(table, send, aside)

        latest = await self._post(reply, table, draw, public=self._tables.kind_of(table).is_public)
        if latest.revision != table.revision:  # a move was made while this was on its way
            self.redraw(latest)

    async def update(self, reply: Reply, table: Table, aside: Aside | None = None) -> None:
        """Answer a click by redrawing the message it was on. If the answer is lost, redraw it unasked."""
        self._drawing.note_permissions(table, reply.interaction)
        try:
            await self._show(table, reply.card_id, reply.edit, aside)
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

    async def reopen(self, reply: Reply, table: Table) -> bool:
        """For a click on a result: if a restored backup has put the game back in play, redraw it."""
        if not table.game.is_over:
            await self.update(reply, table)
        return not table.game.is_over

    async def _latest(self, game_id: int) -> Table:
        return await self._tables.get(game_id)

    async def _save_home(self, game_id: int, message_id: int | None) -> Table:
        return await self._tables.posted(game_id, message_id)

    def _on_its_card(self, table: Table) -> Table:
        """The table, or the next game if that has taken over its message."""
        rematch = self._tables.in_play.rematch_of(table) if table.game.is_over else None
        return rematch if rematch and rematch.message_id == table.message_id else table

    async def _show(self, table: Table, card_id: int, edit: Edit, aside: Aside | None = None) -> None:
        """Edit, and edit again if this turns out to have landed on top of a newer position."""
        table, flight = self._on_its_card(table), self._flights.setdefault(card_id, _Flight())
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
            card = await self._drawing.table(table, aside, names=with_names)
            delivered = await deliver(card)
            dismantle(card)  # it was drawn for this one call
            return delivered

        return await despite_automod(attempt)
