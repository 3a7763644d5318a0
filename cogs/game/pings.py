"""Edits notify nobody, so whoever a table is waiting for gets one ping, removed once they
answer.
"""

from contextlib import suppress
from functools import partial

import discord

from bot.game import lobby, timing
from bot.game.calendar import DAY_SECONDS
from bot.game.errors import NoSuchGame
from bot.game.table import Table
from bot.recent import Recent
from cogs.game.cards import notices
from cogs.game.cards.turn import Extra
from cogs.game.drawer import without_names
from cogs.game.messages import TableCog, TableMessages
from cogs.support.app import App, in_public
from cogs.support.failures import delivering
from cogs.support.outbox import Outcome, Outgoing, Ping
from cogs.support.permissions import bot_may_post
from cogs.support.reply import Reply

_CHALLENGE_GAP_SECONDS = 3600
"""One person's challenges ping another at most this often, wherever they are made."""


class PingsCog(TableCog):
    """This cog pings whoever a table is waiting for."""

    def __init__(self, app: App, messages: TableMessages) -> None:
        super().__init__(app, messages)
        self._store = app.store
        self._tables = app.tables
        self._clock = app.clock
        self._challenged = Recent[tuple[int | None, int | None], bool](
            seconds=_CHALLENGE_GAP_SECONDS
        )

    async def cog_load(self) -> None:
        self._tables.watchers.append(self._follow)
        self.every(1, self._tick, "looking for players to ping")

    async def _tick(self) -> None:
        for table in self._tables.in_play.take_pings(self._clock()):
            self._send(table)

    async def repeat_all(self) -> None:
        """A wait that a restore brings back may have had its ping removed.

        With no restore, none is sent.
        """

        async def repeat(table: Table) -> None:
            await self._tables.amend(
                table.id, lambda latest: latest._replace(ping_at=self._clock())
            )

        pinged = [t for t in self._tables.in_play.all() if t.ping_id and timing.awaited(t.game)]
        await self._tables.referee.in_batches(pinged, repeat)

    async def post_challenge(self, reply: Reply, table: Table, after: int = 0) -> None:
        """Post a challenge and ping its opponent.

        Where the bot cannot send, the ping is a follow-up.

        `after` is the game that it is a rematch of. Each game played earns a ping of its own.
        """
        pair = (after, None) if after else _pair(table)
        if self._challenged.get(pair):
            await self.messages.post(reply, table, Extra.UNPINGED)
            return
        self._challenged[pair] = True  # it is set first, so that two challenges at once ping once
        is_on_its_way = False
        try:
            await self.messages.post(reply, table)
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
                self._challenged.forget(pair)

    def _with_ping_due(self, table: Table) -> Table:
        return (
            table._replace(ping_at=self._clock())
            if not (table.game.boxes or table.game.is_over)
            else table
        )

    def _follow(self, before: Table, table: Table) -> None:
        if before.ping_id and before.ping_id != table.ping_id:
            self._remove(table, before.ping_id)
        if table.ping_at and table.ping_at <= self._clock():
            self._send(table)

    def _send(self, table: Table) -> None:
        is_wanted = not table.game.boxes or self._store.servers[table.community_id].turn_pings
        if not (is_wanted and table.place.may_post and table.message_id):
            return

        async def write(with_names: bool) -> Ping | None:
            latest = self._tables.in_play.by_id.get(table.id)
            if latest and latest.ping_at and _is_same_wait(table, latest):
                return Ping(
                    self._words(latest if with_names else without_names(latest)),
                    timing.awaited(latest.game),
                )
            return None

        key = f"ping:{table.id}:{len(table.game.boxes)}:{self._store.restored_at}"
        until = max(table.deadline, self._clock()) + DAY_SECONDS  # as outages put it back
        then = partial(self._conclude, table)
        self.app.outbox.send(
            Outgoing(key, "pinging a player", table.channel_id, until, write, then)
        )

    async def _conclude(self, table: Table, outcome: Outcome) -> None:
        def note(latest: Table) -> Table:
            is_same = _is_same_wait(table, latest)
            return latest._replace(ping_at=None, ping_id=outcome.message_id) if is_same else latest

        is_waiting = False
        if outcome.message_id or outcome.refusal:  # otherwise it was no longer wanted
            with suppress(NoSuchGame):
                is_waiting = _is_same_wait(table, await self._tables.amend(table.id, note))
        if not (table.game.boxes or table.series_id or outcome.message_id):
            self._challenged.forget(_pair(table))
        if outcome.message_id and not is_waiting:
            self._remove(table, outcome.message_id)
        elif outcome.refusal and self.messages.drawers[table.kind].warn_of_no_pings(table):
            self.messages.redraw(table)
        elif outcome.message_id and not self.messages.editor.tokens.get(table.message_id or 0):
            self.messages.redraw(table)  # an archived thread refuses edits, until a ping reopens it

    def _words(self, table: Table) -> str:
        with in_public(self._store, table.community_id, table.language):
            return notices.ping(table)

    def _remove(self, table: Table, ping_id: int) -> None:
        async def delete() -> None:
            channel = await self.app.background.channel(table.channel_id)
            with delivering(), suppress(discord.Forbidden, discord.NotFound):
                await channel.get_partial_message(ping_id).delete()

        self.app.background.start(delete(), "removing a ping", table.id)


def _pair(challenge: Table) -> tuple[int | None, int | None]:
    challenger, opponent = challenge.game.people
    return challenger.user_id, opponent.user_id


def _is_same_wait(asked: Table, table: Table) -> bool:
    """Whether a table is still waiting for the person, and the box, that it was in `asked`."""
    return timing.awaited(table.game) is not None and len(table.game.boxes) == len(asked.game.boxes)
