"""Keeps each party's scoreboard showing its newest standings, and tells a long party's end afresh."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from bot.game.boards import BoardLine
from bot.game.party import Party, Standings
from bot.game.table import Table
from bot.recent import Recent
from bot.ui.buttons import Id
from bot.ui.layout import View
from bot.ui.names import numbered_player
from cogs.game.drawer import TableDrawer
from cogs.party.cards import entrant_notes, finale_card, scoreboard_card
from cogs.support.app import App, in_public
from cogs.support.editor import Edit
from cogs.support.failures import despite_automod
from cogs.support.messages import GameMessages
from cogs.support.outbox import Outgoing
from cogs.support.reply import Reply

_T = TypeVar("_T")

_PAUSE_SECONDS, _MOST_IN_TALLY, _REMEMBERED = 2, 5, 1000
FINALE_SECONDS = 3600
"""A finale that has not got through by then is no longer news."""


class Scoreboards(GameMessages[Party]):
    def __init__(self, app: App) -> None:
        super().__init__(app, _PAUSE_SECONDS)
        self._store, self._parties = app.store, app.parties
        self._unreached = Recent[int, int](_REMEMBERED)
        """By message, each party whose scoreboard is behind, as its last edit found no way to it."""
        app.parties.watchers += [self._retire_old_copy, lambda _, party: self.redraw(party)]

    async def post(self, reply: Reply, party: Party) -> None:
        await self._post(reply, party, partial(self._deliver, party.id))

    async def refresh(self, reply: Reply, party: Party) -> None:
        """Answer a click on a scoreboard by queueing a redraw, which gains the click's token."""
        await reply.acknowledged()
        self.editor.tokens[reply.card_id] = reply.interaction
        self.redraw(party)

    def filter(self, reply: Reply, _: Id, handle: Callable[[], Awaitable[None]]) -> Awaitable[None]:
        """Before any click: if it is on a scoreboard that only a click can reach, take its token."""

        async def refresh_first(party_id: int) -> None:
            await self.refresh(reply, await self._latest(party_id))
            await handle()

        card_id, live = reply.card_id, self._parties.in_channel(reply.interaction.channel_id or 0)
        if live and live.message_id == card_id:
            is_in_view = live.place.may_post and reply.interaction.app_permissions.view_channel
            if self._unreached.get(card_id) or not (is_in_view or self.editor.tokens.get(card_id)):
                return refresh_first(live.id)
        elif party_id := self._unreached.get(card_id):
            self._unreached.forget(card_id)
            return refresh_first(party_id)
        return handle()

    async def _latest(self, game_id: int) -> Party:
        return (await self._parties.get(game_id))[0]

    async def _save_home(self, game_id: int, message_id: int | None) -> Party:
        return await self._parties.posted(game_id, message_id)

    async def _show(self, game: Party, _: int, edit: Edit) -> None:
        await self._deliver(game.id, edit)

    async def _edit(self, game: Party, card_id: int) -> bool:
        """A party whose end has not been drawn is drawn again at the next start."""
        is_reached = False
        try:
            is_reached = await super()._edit(game, card_id)
        finally:
            self._unreached.forget(card_id)
            if not is_reached:
                self._unreached[card_id] = game.id
        if is_reached and game.is_over:
            await self._store.parties.mark_shown(game.id)
        return is_reached

    async def _deliver(self, party_id: int, deliver: Callable[[View], Awaitable[_T]]) -> _T:
        async def attempt(with_names: bool) -> _T:
            party, standings, tally = await self._facts(party_id, with_names)
            with in_public(self._store, party.place.community_id, party.language):
                card = scoreboard_card(party, standings, self.app.art, tally)
            return await deliver(card)

        return await despite_automod(attempt)

    def tell_end(self, party: Party) -> None:
        async def write(with_names: bool) -> View | None:
            _, standings, tally = await self._facts(party.id, with_names)
            is_news = self.app.clock() < until
            with in_public(self._store, party.place.community_id, party.language):
                return finale_card(party, standings, tally) if standings.is_contest and is_news else None

        if party.is_owed_a_finale:
            # With the time, as after a restore a party can end again, and with another winner.
            key, until = f"finale:{party.id}:{party.deadline}", party.deadline + FINALE_SECONDS
            self.app.outbox.send(Outgoing(key, "telling a party's end", party.place.channel_id, until, write))

    async def _facts(self, party_id: int, with_names: bool) -> tuple[Party, Standings, list[BoardLine]]:
        party, standings = await self._parties.get(party_id)
        if with_names:
            return party, standings, await self._store.parties.tally(party, _MOST_IN_TALLY)
        with in_public(self._store, party.place.community_id, party.language):
            numbered = [
                each._replace(name=numbered_player(n)) for n, each in enumerate(standings.entrants, 1)
            ]
        return party, Standings(numbered), []


class EntryDrawer(TableDrawer):
    async def _notes(self, table: Table) -> list[str | None]:
        return entrant_notes(*await self.app.parties.get(table.party_id or 0), table, now=self.app.clock())
