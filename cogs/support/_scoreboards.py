"""Keeps each party's scoreboard showing its newest standings."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from bot.game.party import Party, Standings
from bot.storage.store import Store
from bot.tables import Parties
from bot.ui._names import numbered_player
from bot.ui._words import say
from bot.ui.emoji import Art
from bot.ui.layout import View
from bot.ui.notices import MADE_PRIVATE, link_to, moved_to_card
from bot.ui.party import scoreboard_card
from cogs.support._editor import Editor
from cogs.support._failures import Undelivered, despite_automod
from cogs.support._language import in_public
from cogs.support._writer import Writer
from cogs.support.background import Background
from cogs.support.reply import Reply

_T = TypeVar("_T")

_PAUSE_SECONDS = 2


class Scoreboards:
    def __init__(
        self, store: Store, parties: Parties, art: Art, editor: Editor, background: Background
    ) -> None:
        self._store, self._parties, self._art = store, parties, art
        self._editor, self._background = editor, background
        self.writer = Writer(background, self._write, _PAUSE_SECONDS, "updating the scoreboard")
        parties.watchers.append(self._follow)

    def redraw(self, party: Party) -> None:
        self.writer.touch(party.id)

    async def post(self, reply: Reply, party: Party) -> None:
        """Answer with the scoreboard in a new message, which becomes its home."""
        message_id, shown = None, await self._parties.get(party.id)
        try:
            message_id = await self._deliver(*shown, partial(reply.send, public=True))
            if message_id and reply.is_original:
                self._editor.remember(message_id, reply.interaction)
        finally:
            await self._parties.posted(party.id, reply.home_after(message_id, party.message_id))
        if reply.was_made_private:
            await reply.send(say(MADE_PRIVATE))

    async def refresh(self, reply: Reply, party: Party) -> None:
        """Answer a click on a scoreboard by leaving it to the writer, which gains a fresh token."""
        await reply.acknowledged()
        self._editor.remember(reply.card_id, reply.interaction)
        self.redraw(party)

    def moved_card(self, party: Party) -> View:
        with in_public(self._store, party.place.community_id, party.language):
            return moved_to_card(link_to(party.place, party.message_id))

    def _follow(self, before: Party, after: Party) -> None:
        if before.message_id and before.message_id != after.message_id:
            work = self._editor.edit(
                before.place, before.message_id, lambda edit: edit(self.moved_card(after))
            )
            self._background.start(work, "marking the old copy as moved", before.id)
        self.redraw(after)

    async def _write(self, party_id: int) -> None:
        async def show(edit: Callable[[View], Awaitable[None]]) -> None:
            latest, standings = await self._parties.get(party_id)
            if latest.message_id == party.message_id:
                await self._deliver(latest, standings, edit)

        party, _ = await self._parties.get(party_id)
        try:
            if party.message_id:
                await self._editor.edit(party.place, party.message_id, show)
        except Undelivered as failure:
            if failure.is_lasting and party.is_over:
                await self._store.parties.mark_shown(party_id)
            raise
        if party.is_over:
            await self._store.parties.mark_shown(party_id)

    async def _deliver(
        self, party: Party, standings: Standings, deliver: Callable[[View], Awaitable[_T]]
    ) -> _T:
        def attempt(with_names: bool) -> Awaitable[_T]:
            numbered = (
                each._replace(name=numbered_player(n)) for n, each in enumerate(standings.entrants, 1)
            )
            return deliver(
                scoreboard_card(party, standings if with_names else Standings(numbered), self._art)
            )

        with in_public(self._store, party.place.community_id, party.language):
            return await despite_automod(attempt)
