"""This module keeps each table's message showing the table's saved position."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from bot.game.errors import NoSuchGame
from bot.game.table import Kind, Table
from bot.storage.notes import StaleCard
from bot.ui.layout import View, dismantle
from bot.ui.notices import note_card
from bot.ui.words import say
from cogs.game.cards.turn import Extra
from cogs.game.drawer import TableDrawer
from cogs.support.app import App, AppCog
from cogs.support.editor import Edit
from cogs.support.failures import Undelivered, despite_automod
from cogs.support.messages import GameMessages
from cogs.support.reply import Reply

T = TypeVar("T")


@dataclass
class _Flight:
    """The edits to one message that are under way, and the newest game and revision that has
    landed.
    """

    edits: int = 0
    newest: tuple[int, int] = (0, 0)


class TableMessages(GameMessages[Table]):
    """This sends and edits tables' cards.

    Use `post` to answer with a new message, `update` to answer a click on the card, and `redraw`
    when no click is waiting. Each also tells the referee when a position has reached the screen.
    """

    def __init__(self, app: App, drawers: Mapping[Kind, TableDrawer]) -> None:
        super().__init__(app, pause=0)
        self._tables = app.tables
        self.drawers = drawers
        self._flights: dict[int, _Flight] = {}
        app.tables.watchers.append(self._retire_old_copy)
        app.tables.audience.append(self.redraw)

    async def post(self, reply: Reply, table: Table, extra: Extra | None = None) -> None:
        self.drawers[table.kind].note_permissions(table, reply.interaction)

        draw = partial(self._draw_and_deliver, table, extra=extra)
        latest = await self._post(reply, table, draw, public=table.kind.is_public)
        if latest.revision != table.revision:  # a move was made while this was on its way
            self.redraw(latest)

    async def update(self, reply: Reply, table: Table, extra: Extra | None = None) -> None:
        """Answer a click by redrawing the message it was on.

        If the answer is lost, redraw it unasked.
        """
        self.drawers[table.kind].note_permissions(table, reply.interaction)
        try:
            await self._show(table, reply.card_id, reply.edit, extra)
        except Undelivered as failure:
            if not failure.is_malformed:
                self._redraw(table, reply.card_id)
            raise
        if reply.is_card_private and table.message_id != reply.card_id:
            self.redraw(table)  # it was a copy that Discord showed to one person
        # A group's token is kept after the end, as its card may yet link to a rematch.
        if table.game.is_over and not table.game.is_group:
            self.editor.tokens.forget(reply.card_id)
        else:
            self.editor.tokens[reply.card_id] = reply.interaction

    async def reopen(self, reply: Reply, table: Table) -> bool:
        """If a restore has put a finished game back in play, redraw its card and return True."""
        if not table.game.is_over:
            await self.update(reply, table)
        return not table.game.is_over

    async def redraw_stale(self, card: StaleCard) -> None:
        async def clear_away(edit: Edit) -> None:
            with self.app.in_public(card.place.community_id, card.language):
                await edit(note_card(say("This game has expired")))

        try:
            self.redraw(await self._tables.get(card.game_id))
        except NoSuchGame:
            await self.editor.edit(card.place, card.message_id, clear_away)

    async def _latest(self, game_id: int) -> Table:
        return await self._tables.get(game_id)

    async def _save_home(self, game_id: int, message_id: int | None) -> Table:
        return await self._tables.posted(game_id, message_id)

    def _on_its_card(self, table: Table) -> Table:
        """The table, or the next game if that has taken over its message."""
        rematch = self._tables.in_play.rematch_of(table) if table.game.is_over else None
        return rematch if rematch and rematch.message_id == table.message_id else table

    async def _show(
        self, table: Table, card_id: int, edit: Edit, extra: Extra | None = None
    ) -> None:
        """Edit, and edit again if this turns out to have landed on top of a newer position."""
        table = self._on_its_card(table)
        flight = self._flights.setdefault(card_id, _Flight())
        flight.edits += 1
        try:
            await self._draw_and_deliver(table, edit, extra)
            while (table.id, table.revision) < flight.newest:
                table = await self._tables.get(flight.newest[0])
                await self._draw_and_deliver(table, edit)
            flight.newest = (table.id, table.revision)
        finally:
            flight.edits -= 1
            if not flight.edits:
                del self._flights[card_id]

    async def _draw_and_deliver(
        self, table: Table, deliver: Callable[[View], Awaitable[T]], extra: Extra | None = None
    ) -> T:
        async def attempt(with_names: bool) -> T:
            card = await self.drawers[table.kind].card(table, extra, names=with_names)
            delivered = await deliver(card)
            dismantle(card)  # it was drawn for this one call
            return delivered

        tables = self._tables
        if was_unseen := tables.referee.is_unseen(table.id):
            table = await tables.start_clock(table)
        try:
            delivered = await despite_automod(attempt)
        except Undelivered as failure:
            if was_unseen and not failure.may_have_arrived:
                tables.referee.wait_for_card(table.id)
            if failure.is_deleted:
                tables.referee.card_was_deleted(table.id)
            raise
        tables.note_shown(table)
        return delivered


class TableCog(AppCog):
    """This is the base of every cog that shows tables."""

    def __init__(self, app: App, messages: TableMessages) -> None:
        super().__init__(app)
        self.messages = messages
