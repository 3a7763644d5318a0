"""This module sees each deletion and reset through to its end, across crashes and a full disk."""

import asyncio
import time
from collections.abc import Callable
from itertools import product

from bot.dice import HonestDice
from bot.game import exits
from bot.game.game import Phase
from bot.game.table import Table
from bot.settings import Settings
from bot.storage.erasure import Scope
from bot.storage.notes import StaleCard
from bot.storage.sql import first_id_at
from bot.storage.store import Store
from bot.tables.connection import Connection
from bot.tables.parties import Parties
from bot.tables.referee import Referee
from bot.tables.tables import Tables


class Eraser:
    """The eraser carries out requests to delete, in the games in play as well as on disk.

    To delete something, record a request with `store.erasures.record`, and then call `carry_out`.
    """

    def __init__(self, store: Store, tables: Tables, parties: Parties) -> None:
        self._store = store
        self._tables = tables
        self._parties = parties
        self._under_way: set[int] = set()
        self.watchers: list[Callable[[int], None]] = []
        """Each is told of every community whose daily results may have changed."""

    async def catch_up(self) -> None:
        """Carry out every recorded request that is not yet done, and not under way."""
        requests = await self._store.erasures.unfinished()
        for error in await asyncio.gather(*map(self.carry_out, requests), return_exceptions=True):
            if error:
                raise error

    async def carry_out(self, request_id: int) -> None:
        """Carry out one recorded request, unless it is done or under way.

        Different requests run side by side, so a small one never waits for a large one.
        """
        if request_id in self._under_way:
            return
        self._under_way.add(request_id)
        erasures = self._store.erasures
        try:
            if (scope := (await erasures.unfinished()).get(request_id)) is None:
                return
            if scope.user_id and not scope.community_id:
                # Discord's ids grow with time, so this spares the games opened from now on.
                before = scope.before or first_id_at(self._tables.clock())
                await erasures.list_deletion(request_id, scope.user_id, before)
            # After a restore, the list of deletions can name someone who is not in the backup.
            if scope.user_id or scope.community_id:
                await self.erase(scope)
            await erasures.finish(request_id, self._tables.clock())
        finally:
            self._under_way.discard(request_id)

    async def erase(self, scope: Scope) -> None:
        """Erase a scope from the games in play, then from the disk, and then from memory."""
        store = self._store
        tables = self._tables
        covered = [
            table for table in tables.in_play.all() if scope.covers(table.community_id, table.id)
        ]
        touched = (
            [scope.community_id]
            if scope.community_id
            else await store.dailies.communities_of(scope.user_id or 0)
        )
        try:
            if scope.is_reset:
                await self._parties.stop_counting(scope)
                begun = (table for table in covered if table.game.phase is Phase.PLAYING)
                await asyncio.gather(
                    *(tables.stop_counting(table.id, scope.user_id) for table in begun)
                )
            elif scope.user_id:
                # Their games end first, so that no entry to a party can finish with their name on
                # it. The second pass catches one that they began in between.
                await self._unseat(scope)
                await self._parties.forget_player(scope)
                await self._unseat(scope)
            await store.erasures.erase(scope)
            if scope.community_id and not scope.is_reset:
                store.servers.forget(scope.community_id)
                await store.exclusions.load()
        finally:
            self.forget_ended()
            for watcher, community_id in product(self.watchers, touched):
                watcher(community_id)

    def forget_ended(self) -> None:
        """Drop finished games from memory. Call it after deleting anything from storage."""
        self._tables.in_play.forget_ended()
        self._tables.rooms.ended.clear()
        self._store.games.newcomers.forget()

    async def _unseat(self, scope: Scope) -> None:
        def vanish(table: Table) -> Table:
            return table._replace(game=exits.vanish(table.game, scope.user_id or 0))

        for table in self._tables.in_play.of_player(scope.user_id or 0):
            if scope.covers(table.community_id, table.id):
                self._tables.announce(await self._tables.amend(table.id, vanish))


async def finish_erasures(store: Store, settings: Settings) -> None:
    """Carry out the recorded requests while no bot is connected, as for `shutbox forget`.

    Nothing can redraw a card then, so the cards that change are noted for the next start.
    """
    if not (unfinished := await store.erasures.unfinished()):
        return
    tables = Tables(store, HonestDice(), Referee(Connection(time.time)), settings)
    parties = Parties(store, tables)
    await tables.restore()
    await parties.restore()
    theirs = [
        table
        for scope in unfinished.values()
        for table in tables.in_play.of_player(scope.user_id or 0)
    ]
    cards = [StaleCard(t.id, t.message_id, t.place, t.language) for t in theirs if t.message_id]
    await store.notes.add_stale_cards(cards)
    await Eraser(store, tables, parties).catch_up()
