"""Edits notify nobody, so whoever a table is waiting for gets one ping, removed once they answer."""

import time
from contextlib import suppress
from functools import partial

import discord

from bot.game import lobby, timing
from bot.game.errors import NoSuchGame
from bot.game.table import Table
from bot.game.timing import Clock
from bot.storage.store import Store
from bot.tables.pings import is_same_wait, note_ping
from bot.tables.tables import Tables
from bot.ui import notices
from cogs.game.drawing import Aside, TableCards, without_names
from cogs.game.messages import Screens
from cogs.support.background import Background
from cogs.support.failures import delivering
from cogs.support.language import in_public
from cogs.support.outbox import Outbox, Outcome, Outgoing, Ping
from cogs.support.permissions import bot_may_post
from cogs.support.reply import Reply

_CHALLENGE_GAP_SECONDS = 3600
"""One person's challenges ping another at most this often, wherever they are made."""


class Pings:
    def __init__(
        self,
        store: Store,
        tables: Tables,
        outbox: Outbox,
        screens: Screens,
        drawing: TableCards,
        background: Background,
        clock: Clock,
    ) -> None:
        self._store, self._tables, self._outbox, self._screens = store, tables, outbox, screens
        self._drawing, self._background, self._clock = drawing, background, clock
        self._challenged_at: dict[tuple[int | None, int | None], float] = {}
        tables.watchers.append(self._follow)

    async def tick(self) -> None:
        for table in self._tables.in_play.take_pings(self._clock()):
            self._send(table)

    async def repeat_all(self) -> None:
        """A wait that a restore brings back may have had its ping removed. With no restore, none is sent."""

        async def repeat(table: Table) -> None:
            await self._tables.amend(table.id, lambda latest: latest.changed(ping_at=self._clock()))

        pinged = [t for t in self._tables.in_play.all() if t.ping_id and timing.awaited(t.game)]
        await self._tables.deadlines.in_batches(pinged, repeat)

    async def post_challenge(self, reply: Reply, table: Table, after: int = 0) -> None:
        """Post a challenge and ping its opponent. Where the bot cannot send, the ping is a follow-up.

        `after` is the game that it is a rematch of. Each game played earns a ping of its own.
        """
        now, pair = time.monotonic(), _pair(table)
        pair = (after, None) if after else pair
        self._challenged_at = {
            each: at for each, at in self._challenged_at.items() if now - at < _CHALLENGE_GAP_SECONDS
        }
        if pair in self._challenged_at:
            await self._screens.post(reply, table, aside=Aside.UNPINGED)
            return
        self._challenged_at[pair], is_on_its_way = now, False  # held, so that two at once ping once
        try:
            await self._screens.post(reply, table)
            table = await self._tables.get(table.id)
            if reply.was_made_private or not lobby.challenged(table.game) or table.game.is_over:
                return
            if table.place.may_post and bot_may_post(reply.interaction):
                await self._tables.amend(table.id, self._with_ping_due)
            else:
                await reply.send(self._words(table), public=True, ping=timing.awaited(table.game))
            is_on_its_way = True
        finally:
            if not is_on_its_way:
                self._challenged_at.pop(pair, None)

    def _with_ping_due(self, table: Table) -> Table:
        return table.changed(ping_at=self._clock()) if not (table.game.boxes or table.game.is_over) else table

    def _follow(self, before: Table, table: Table) -> None:
        if before.ping_id and before.ping_id != table.ping_id:
            self._remove(table, before.ping_id)
        if table.ping_at and table.ping_at <= self._clock():
            self._send(table)

    def _send(self, table: Table) -> None:
        is_wanted = not table.game.boxes or self._store.servers[table.guild_id].turn_pings
        if not (is_wanted and table.place.may_post and table.message_id):
            return

        async def write(with_names: bool) -> Ping | None:
            latest = self._tables.in_play.by_id.get(table.id)
            if latest and latest.ping_at and is_same_wait(table, latest):
                return Ping(
                    self._words(latest if with_names else without_names(latest)), timing.awaited(latest.game)
                )
            return None

        key = f"ping:{table.id}:{len(table.game.boxes)}:{self._store.restored_at}"
        until = self._clock() + self._tables.kind_of(table).allowance(table)  # or later, after an outage
        then = partial(self._conclude, table)
        self._outbox.send(
            Outgoing(key, "pinging a player", table.channel_id, until, write, then, must_arrive=True)
        )

    async def _conclude(self, table: Table, outcome: Outcome) -> None:
        is_waiting = False
        if outcome.message_id or outcome.refusal:  # otherwise it was no longer wanted
            with suppress(NoSuchGame):
                is_waiting = await note_ping(self._tables, table, outcome.message_id)
        if not (table.game.boxes or table.series_id or outcome.may_have_arrived):
            self._challenged_at.pop(_pair(table), None)
        if outcome.message_id and not is_waiting:
            self._remove(table, outcome.message_id)
        elif outcome.refusal and self._drawing.warn_of_no_pings(table):
            self._screens.redraw(table)
        elif outcome.message_id and not self._screens.editor.has_token(table.message_id or 0):
            self._screens.redraw(table)  # an archived thread refuses edits, until a ping reopens it

    def _words(self, table: Table) -> str:
        with in_public(self._store, table.guild_id, table.language):
            return notices.ping(table)

    def _remove(self, table: Table, ping_id: int) -> None:
        async def delete() -> None:
            channel = await self._background.channel(table.channel_id)
            with delivering(), suppress(discord.Forbidden, discord.NotFound):
                await channel.get_partial_message(ping_id).delete()

        self._background.start(delete(), "removing a ping", table.id)


def _pair(challenge: Table) -> tuple[int | None, int | None]:
    challenger, opponent = challenge.game.people
    return challenger.user_id, opponent.user_id
