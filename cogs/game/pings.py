"""This module pings the people whom a table is waiting for, since an edit notifies nobody.

A challenge, and a turn that its player is slow to begin, get one ping each. So does the end of a
relaxed game.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord

from bot.game import lobby, timing
from bot.game.calendar import DAY_SECONDS
from bot.game.errors import NoSuchGame
from bot.game.table import Table
from bot.recent import Recent
from cogs.game.cards import ping_words
from cogs.game.cards.turn import Extra
from cogs.game.drawer import without_names
from cogs.game.messages import TableCog, TableMessages
from cogs.support.app import App
from cogs.support.failures import Undelivered, delivering
from cogs.support.outbox import Outcome, Outgoing, Ping
from cogs.support.permissions import bot_may_post
from cogs.support.reply import Reply

_CHALLENGE_GAP_SECONDS = 3600
"""One person's challenges ping another at most this often, wherever they are made."""


class PingsCog(TableCog):
    """This cog sends a ping whenever a table's `ping_at` comes due.

    A ping is deleted once its player has answered it. If the wait ends any other way, the ping is
    edited to say how, so that their notification still leads somewhere.
    """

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
        for table in await self._store.games.load_unannounced():
            self._announce_end(table)

    async def _tick(self) -> None:
        for table in self._tables.in_play.take_pings(self._clock()):
            self._ping_awaited(table)

    async def repeat_all(self) -> None:
        """Ping everyone who is waited for again, since a restore may have outlived their ping.

        The outbox drops the repeat unless there really has been a restore.
        """

        async def repeat(table: Table) -> None:
            await self._tables.amend(
                table.id, lambda latest: latest._replace(ping_at=self._clock())
            )

        pinged = [t for t in self._tables.in_play.all() if t.ping_id and timing.awaited(t.game)]
        await self._tables.referee.in_batches(pinged, repeat)

    async def post_challenge(self, reply: Reply, table: Table, after: int = 0) -> None:
        """Post a challenge and ping its opponent. Where the bot cannot post, that is a follow-up.

        `after` is the game that it is a rematch of. Each game played allows one more ping.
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
                with self.app.in_public(table.community_id, table.language):
                    words = ping_words.call(table)
                await reply.send(words, public=True, ping=timing.awaited(table.game))
            is_on_its_way = True
        finally:
            if not is_on_its_way:
                self._challenged.forget(pair)

    def _with_ping_due(self, table: Table) -> Table:
        if table.game.boxes or table.game.is_over:
            return table
        return table._replace(ping_at=self._clock())

    def _follow(self, before: Table, table: Table) -> None:
        if before.ping_id and before.ping_id != table.ping_id:
            self._take_down(before, table, before.ping_id)
        if not table.ping_at or table.ping_at > self._clock():
            return
        if table.game.is_over:
            self._announce_end(table)
        else:
            self._ping_awaited(table)

    def _may_ping(self, table: Table) -> bool:
        """A server can turn off the pings of a game in play, but not a challenge's."""
        is_challenge = not table.game.boxes and not table.game.is_over
        is_wanted = is_challenge or self._store.servers[table.community_id].turn_pings
        return bool(is_wanted and table.place.may_post and table.message_id)

    def _ping_awaited(self, table: Table) -> None:
        if not self._may_ping(table):
            return

        async def write(with_names: bool) -> Ping | None:
            latest = self._tables.in_play.by_id.get(table.id)
            if not (latest and latest.ping_at and _is_same_wait(table, latest)):
                return None
            with self.app.in_public(table.community_id, table.language):
                words = ping_words.call(latest if with_names else without_names(latest))
            return Ping(words, [timing.awaited(latest.game) or 0])

        key = f"ping:{table.id}:{len(table.game.boxes)}:{self._store.restored_at}"
        # An outage can put the deadline back, so the record is kept for a day longer.
        until = max(table.deadline, self._clock()) + DAY_SECONDS
        then = partial(self._conclude, table)
        self.app.outbox.send(
            Outgoing(key, "pinging a player", table.channel_id, until, write, then)
        )

    async def _conclude(self, asked: Table, outcome: Outcome) -> None:
        """Save what became of the ping for the wait that `asked` was in."""

        def note(table: Table) -> Table:
            if not _is_same_wait(asked, table):
                return table
            return table._replace(ping_at=None, ping_id=outcome.message_id)

        latest = None
        if outcome.message_id or outcome.refusal:  # otherwise it was no longer wanted
            with suppress(NoSuchGame):
                latest = await self._tables.amend(asked.id, note)
        if not (asked.game.boxes or asked.series_id or outcome.message_id):
            self._challenged.forget(_pair(asked))
        if outcome.message_id and not (latest and _is_same_wait(asked, latest)):
            self._take_down(asked, latest, outcome.message_id)
        elif outcome.refusal and self.messages.drawers[asked.kind].warn_of_no_pings(asked):
            self.messages.redraw(asked)
        elif outcome.message_id and not self.messages.editor.tokens.get(asked.message_id or 0):
            # An archived thread refuses edits, and the ping has just reopened it.
            self.messages.redraw(asked)

    def _announce_end(self, table: Table) -> None:
        """Tell those who were waiting for a relaxed game how it ended."""
        until = table.deadline + DAY_SECONDS

        async def write(with_names: bool) -> Ping | None:
            await self.app.client.wait_until_ready()  # until then, the server's language is unknown
            with suppress(NoSuchGame):
                latest = await self._tables.get(table.id)  # someone may have deleted their data
                waiting = timing.awaiting_the_result(latest.game)
                if waiting and self._may_ping(latest) and self._clock() < until:
                    with self.app.in_public(table.community_id, table.language):
                        shown = latest if with_names else without_names(latest)
                        return Ping(ping_words.outcome(shown, waiting), waiting)
            return None

        async def then(outcome: Outcome) -> None:
            with suppress(NoSuchGame):
                await self._tables.amend(table.id, lambda latest: latest._replace(ping_at=None))
            if outcome.message_id and not self.messages.editor.tokens.get(table.message_id or 0):
                self.messages.redraw(table)  # the ping may have reopened an archived thread

        key = f"result:{table.id}:{table.deadline}"
        self.app.outbox.send(
            Outgoing(key, "telling a game's end", table.channel_id, until, write, then)
        )

    def _take_down(self, asked: Table, latest: Table | None, ping_id: int) -> None:
        """Delete the ping for a wait that is over, or edit it if its player did not answer it."""
        with self.app.in_public(asked.community_id, asked.language):
            words = ping_words.unanswered(asked, latest) if latest else None
        if words is None:
            self._change(asked, ping_id, lambda message: message.delete())
            return
        mentions = Ping(words, [timing.awaited(asked.game) or 0]).mentions
        self._change(
            asked, ping_id, lambda message: message.edit(content=words, allowed_mentions=mentions)
        )

    def _change(
        self,
        table: Table,
        ping_id: int,
        call: Callable[[discord.PartialMessage], Awaitable[object]],
    ) -> None:
        background = self.app.background

        async def try_once() -> None:
            channel = await background.channel(table.channel_id)
            with delivering():
                await call(channel.get_partial_message(ping_id))

        async def see_through() -> None:
            with suppress(Undelivered):  # the ping is gone already, or out of the bot's reach
                await background.insist(try_once, "taking down a ping", table.id)

        background.start(see_through(), "taking down a ping", table.id)


def _pair(challenge: Table) -> tuple[int | None, int | None]:
    challenger, opponent = challenge.game.people
    return challenger.user_id, opponent.user_id


def _is_same_wait(asked: Table, table: Table) -> bool:
    """Whether a table is still waiting for the same person, and the same box, as in `asked`."""
    is_waiting = timing.awaited(table.game) is not None
    return is_waiting and len(table.game.boxes) == len(asked.game.boxes)
