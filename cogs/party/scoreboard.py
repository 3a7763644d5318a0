"""This module keeps each party's scoreboard up to date, and posts a finale after a long party."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from bot.game.boards import BoardRow
from bot.game.party import Party, PartyResults
from bot.game.table import Table
from bot.recent import Recent
from bot.ui.buttons import Id
from bot.ui.layout import View
from bot.ui.names import numbered_player
from cogs.game.drawer import TableDrawer
from cogs.party.cards import entrant_notes, finale_card, scoreboard_card
from cogs.support.app import App
from cogs.support.editor import Edit
from cogs.support.failures import despite_automod
from cogs.support.messages import GameMessages
from cogs.support.outbox import Outgoing
from cogs.support.reply import Reply

_T = TypeVar("_T")

_PAUSE_SECONDS = 2
_MOST_IN_TALLY = 5
_REMEMBERED = 1000
FINALE_SECONDS = 3600
"""A finale that has not got through by then is no longer news."""


class Scoreboards(GameMessages[Party]):
    """This sends and edits parties' scoreboards, each at most once in two seconds."""

    def __init__(self, app: App) -> None:
        super().__init__(app, _PAUSE_SECONDS)
        self._store = app.store
        self._parties = app.parties
        self._unreached = Recent[int, int](_REMEMBERED)
        """By message, each party whose scoreboard is behind, as its last edit found no way to it.
        """
        app.parties.watchers += [self._retire_old_copy, lambda _, party: self.redraw(party)]

    async def post(self, reply: Reply, party: Party) -> None:
        await self._post(reply, party, partial(self._deliver, party.id))

    async def refresh(self, reply: Reply, party: Party) -> None:
        """Answer a click on a scoreboard by queueing a redraw, which gains the click's token."""
        await reply.acknowledged()
        self.editor.tokens[reply.card_id] = reply.interaction
        self.redraw(party)

    def filter(self, reply: Reply, _: Id, handle: Callable[[], Awaitable[None]]) -> Awaitable[None]:
        """Use any click on a scoreboard to redraw it, if the bot has no other way to reach it."""

        async def refresh_first(party_id: int) -> None:
            await self.refresh(reply, await self._latest(party_id))
            await handle()

        card_id = reply.card_id
        live = self._parties.in_channel(reply.interaction.channel_id or 0)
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
        """Redraw a scoreboard, and note whether that worked.

        One that does not yet show its party's end is drawn again at the next start.
        """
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
            party, results, tally = await self._facts(party_id, with_names)
            with self.app.in_public(party.place.community_id, party.language):
                card = scoreboard_card(party, results, self.app.art, tally)
            return await deliver(card)

        return await despite_automod(attempt)

    def tell_end(self, party: Party) -> None:
        """Post a finale that names the winner, if the scoreboard has probably scrolled away."""

        async def write(with_names: bool) -> View | None:
            _, results, tally = await self._facts(party.id, with_names)
            is_news = self.app.clock() < until
            with self.app.in_public(party.place.community_id, party.language):
                return (
                    finale_card(party, results, tally) if results.is_contest and is_news else None
                )

        if party.is_owed_a_finale:
            # The key holds the time, because after a restore a party can end again.
            key = f"finale:{party.id}:{party.deadline}"
            until = party.deadline + FINALE_SECONDS
            self.app.outbox.send(
                Outgoing(key, "telling a party's end", party.place.channel_id, until, write)
            )

    async def _facts(
        self, party_id: int, with_names: bool
    ) -> tuple[Party, PartyResults, list[BoardRow]]:
        party, results = await self._parties.get(party_id)
        if with_names:
            return party, results, await self._store.parties.tally(party, _MOST_IN_TALLY)
        with self.app.in_public(party.place.community_id, party.language):
            numbered = [
                each._replace(name=numbered_player(n)) for n, each in enumerate(results.everyone, 1)
            ]
        return party, PartyResults(numbered, results.left_out), []


class EntryDrawer(TableDrawer):
    """This draws an entrant's own table, with the score to beat or their rank."""

    async def _notes(self, table: Table) -> list[str | None]:
        return entrant_notes(
            *await self.app.parties.get(table.party_id or 0), table, now=self.app.clock()
        )
