"""This module sends each server's daily post once a day, and keeps its results up to date."""

import logging
from datetime import date
from functools import partial
from math import inf

from bot.agenda import Agenda
from bot.game.calendar import DAY, Calendar
from bot.game.daily import DAILY_GAMES
from bot.game.server import PostStatus, ServerSettings
from bot.game.table import Place, Table
from bot.recent import Recent
from bot.storage.posts import SentPost
from bot.ui.layout import View
from bot.ui.notices import link_to
from cogs.daily.news import gather_news
from cogs.daily.post_cards import daily_post_card, role_ping
from cogs.daily.post_settings import forget_channel
from cogs.support.app import App, AppCog
from cogs.support.editor import RedrawQueue, edit_with
from cogs.support.failures import Undelivered, despite_automod, log_failure
from cogs.support.outbox import Outcome, Outgoing, Ping

log = logging.getLogger(__name__)

_EDIT_PAUSE_SECONDS = 10
_LOOK_AGAIN_SECONDS = 300
_REFUSED_PAUSE_SECONDS = 600
"""A post that Discord would not edit is left alone this long, since refusals count towards
a ban.
"""


class DailyPostCog(AppCog):
    """This cog sends each post at its hour, and edits it whenever someone finishes a daily game.

    Call `reschedule` after a server's settings change, and `refresh` after its results do.
    """

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._store = app.store
        self._clock = app.clock
        self._agenda = Agenda()
        self._ticked_at = inf
        self._has_warned = False
        self._redraws = RedrawQueue(app.background, _EDIT_PAUSE_SECONDS, "updating the daily post")
        self._refused = Recent[int, bool](seconds=_REFUSED_PAUSE_SECONDS)

    async def cog_load(self) -> None:
        self.app.tables.watchers.append(self._show_a_result)
        self.app.eraser.watchers.append(self.refresh)
        self.every(1, self._tick, "looking for daily posts to send")
        # The last run may have stopped before it had shown a result, or taken a name down.
        recent = Calendar().date_at(self._clock()) - 3 * DAY
        for community_id in await self._store.dailies.servers_played_since(recent):
            self.refresh(community_id)

    def reschedule(self, community_id: int) -> None:
        self._agenda.note(community_id, 0)

    def refresh(self, community_id: int) -> None:
        """Redraw today's post and yesterday's, as someone's results were hidden or removed."""
        today = self._today(community_id)
        self._redraw(community_id, today)
        self._redraw(community_id, today - DAY)

    async def status(self, community_id: int) -> PostStatus:
        settings = self._store.servers[community_id]
        calendar = settings.calendar
        now = self._clock()
        day = calendar.date_at(now)
        if not await self._store.posts.is_owed(community_id, day, calendar.zone, now):
            day += DAY
        return PostStatus(
            sent_at=await self._store.posts.last_sent_at(community_id),
            failed_at=await self._store.outbox.last_failure(f"post:{community_id}:"),
            due_at=max(calendar.start_of(day, settings.daily_post.hour), now),
        )

    def _today(self, community_id: int) -> date:
        return self._store.servers[community_id].calendar.date_at(self._clock())

    # Sending

    async def _tick(self) -> None:
        now = self._clock()
        if now < self._ticked_at:  # this is the first tick, or the system clock was set back
            for community_id in self._store.servers.with_daily_post():
                self.reschedule(community_id)
        self._ticked_at = inf  # if the rest fails, the next tick looks at every server again
        for community_id in self._agenda.take_due(now):
            self._agenda.note(community_id, await self._send_if_due(community_id, now))
        self._ticked_at = now

    async def _send_if_due(self, community_id: int, now: float) -> float:
        """Start sending a server's post if it is due. Return when to look at the server again."""
        settings = self._store.servers[community_id]
        calendar = settings.calendar
        post = settings.daily_post
        if not (post.is_on and post.channel_id):
            return inf
        day = calendar.date_at(now)
        if now < (due := calendar.start_of(day, post.hour)):
            return due
        if await self._store.dailies.is_clock_behind(community_id, now):
            if not self._has_warned:
                log.warning(
                    "This machine's clock is days behind. Daily posts wait until it is right"
                )
            self._has_warned = True
            return now + _LOOK_AGAIN_SECONDS
        until = calendar.end_of(day)
        if not await self._store.posts.is_owed(community_id, day, calendar.zone, now):
            if not (sent := await self._store.posts.find(community_id, day)):
                return now + _LOOK_AGAIN_SECONDS  # it is too soon after one in the old time zone
            self._ping_role(community_id, day, sent)
            return until

        async def write(with_names: bool) -> View | None:
            await self.app.client.wait_until_ready()
            # A machine that has just woken must note its absence first, or the streak would break.
            await self.app.uptime.account_for_gap(self._clock())
            is_changed = not _posts_alike(self._store.servers[community_id], settings)
            if is_changed or self._clock() >= until:
                return None
            return await self._card(community_id, day, with_names)

        key = f"post:{community_id}:{day}"
        then = partial(self._conclude, community_id, day, settings)
        self.app.outbox.send(
            Outgoing(key, "sending a daily post", post.channel_id, until, write, then, is_bulk=True)
        )
        return until

    async def _conclude(
        self, community_id: int, day: date, sent_by: ServerSettings, outcome: Outcome
    ) -> None:
        """Record a post that arrived. One that was refused is tried again the next day."""
        channel_id = sent_by.daily_post.channel_id or 0
        if outcome.message_id:
            post = SentPost(channel_id, outcome.message_id, sent_by.daily_post.role_id)
            zone = sent_by.calendar.zone
            await self._store.posts.record(community_id, day, zone, self._clock(), post)
            self._ping_role(community_id, day, post)
        if outcome.refusal:
            log_failure(outcome.refusal, "sending a daily post", None)
            if outcome.refusal.is_channel_gone:
                await forget_channel(self.app, community_id, channel_id)
        if not _posts_alike(self._store.servers[community_id], sent_by):
            self.reschedule(community_id)

    def _ping_role(self, community_id: int, day: date, post: SentPost) -> None:
        settings = self._store.servers[community_id]
        until = settings.calendar.end_of(day)
        role_id = post.role_id
        if not (role_id and post.message_id):
            return

        async def write(_: bool) -> Ping | None:
            await self.app.client.wait_until_ready()
            guild = self.app.client.get_guild(community_id)
            is_deleted = guild and not guild.unavailable and not guild.get_role(role_id)
            is_changed = self._store.servers[community_id].daily_post.role_id != role_id
            if is_deleted or is_changed or self._clock() >= until:
                return None
            with self.app.in_public(community_id, settings.daily_post.language):
                link = link_to(Place(community_id, post.channel_id), post.message_id)
                return Ping(role_ping(role_id, link), role_id=role_id)

        key = f"role:{community_id}:{day}"
        self.app.outbox.send(
            Outgoing(key, "pinging the daily role", post.channel_id, until, write, is_bulk=True)
        )

    # Keeping it up to date

    def _show_a_result(self, before: Table, table: Table) -> None:
        if table.kind not in DAILY_GAMES or before.game.is_over or not table.game.is_over:
            return
        # A game that ends after midnight is on its own day's post, and can decide who won
        # the week or the month on the next.
        day = table.day or date.min
        self._redraw(table.community_id, day)
        if day < self._today(table.community_id):
            self._redraw(table.community_id, day + DAY)

    def _redraw(self, community_id: int, day: date) -> None:
        if self._store.servers[community_id].daily_post.channel_id:
            self._redraws.add((community_id, day), partial(self._edit, community_id, day), 0)

    async def _edit(self, community_id: int, day: date) -> None:
        await self.app.client.wait_until_ready()  # until then, the server's language is unknown
        post = await self._store.posts.find(community_id, day)
        is_being_sent = self.app.outbox.is_under_way(f"post:{community_id}:{day}")
        if is_being_sent or (post and self._refused.get(post.message_id or 0)):
            self._redraw(community_id, day)  # it is tried again after the queue's pause
            return
        if not (post and (message_id := post.message_id)):
            return

        async def attempt(with_names: bool) -> None:
            draw = partial(self._card, community_id, day, with_names)
            channel, card = await self.app.background.in_bulk(post.channel_id, draw)
            await edit_with(channel.get_partial_message(message_id).edit, card)

        try:
            await despite_automod(attempt)
        except Undelivered as failure:
            if failure.is_deleted:
                return
            if failure.is_lasting:
                self._refused[message_id] = True
            raise

    async def _card(self, community_id: int, day: date, with_names: bool) -> View:
        news = await gather_news(self.app, community_id, day)
        language = self._store.servers[community_id].daily_post.language
        with self.app.in_public(community_id, language):
            return daily_post_card(news, with_names)


def _posts_alike(now: ServerSettings, then: ServerSettings) -> bool:
    return (now.daily_post, now.calendar) == (then.daily_post, then.calendar)
