"""Sends each server's daily post once, and keeps its count of players fresh."""

import logging
from datetime import date
from functools import partial

from bot.agenda import Agenda
from bot.game import daily
from bot.game.boards import DailyNews, ScoreGroup
from bot.game.calendar import DAY, Period
from bot.game.game import Phase
from bot.game.server import PostStatus, ServerSettings
from bot.game.table import Kind, Place, Table
from bot.storage.posts import SentPost
from bot.ui.layout import View
from bot.ui.notices import link_to
from bot.workers import analyse
from cogs.daily.post_card import daily_post_card, role_ping
from cogs.daily.post_settings import forget_channel
from cogs.support.app import App, AppCog
from cogs.support.editor import Edit, RedrawQueue
from cogs.support.failures import despite_automod, log_failure
from cogs.support.outbox import Outcome, Outgoing, Ping

log = logging.getLogger(__name__)
_PLACES = 5
_PODIUM = 3
_NAMES = 4
_CHAMPIONS = 8
_EDIT_PAUSE_SECONDS = _LOOK_AGAIN_SECONDS = 300


class DailyPostCog(AppCog):
    """This cog sends each server's daily post, and keeps it up to date."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._store = app.store
        self._clock = app.clock
        self._agenda = Agenda()
        self._ticked_at = float("inf")
        self._has_warned = False
        self._redraws = RedrawQueue(app.background, _EDIT_PAUSE_SECONDS, "updating the daily post")

    async def cog_load(self) -> None:
        self.app.tables.watchers.append(self._count_a_result)
        self.app.eraser.watchers.append(self.refresh)
        self.every(1, self._tick, "looking for daily posts to send")

    def _count_a_result(self, _: Table, table: Table) -> None:
        if table.kind in (Kind.DAILY, Kind.PUZZLE) and table.game.phase is Phase.FINISHED:
            self.refresh(table.community_id)

    def reschedule(self, community_id: int) -> None:
        """Look at a server at the next tick, as its settings have changed."""
        self._agenda.note(community_id, 0)

    def refresh(self, community_id: int) -> None:
        if self._store.servers[community_id].daily_post.is_on:
            self._redraws.add(community_id, partial(self._update, community_id), 0)

    async def status(self, community_id: int) -> PostStatus:
        settings = self._store.servers[community_id]
        posts = self._store.posts
        now = self._clock()
        calendar = settings.calendar
        day = calendar.date_at(now)
        is_owed = await posts.is_owed(community_id, day, calendar.zone, now)
        return PostStatus(
            await posts.last_sent_at(community_id),
            await self._store.outbox.last_failure(f"post:{community_id}:"),
            max(calendar.start_of(day if is_owed else day + DAY, settings.daily_post.hour), now),
        )

    async def _tick(self) -> None:
        now = self._clock()
        if now < self._ticked_at:  # the first tick, or the system clock was set back
            for community_id in self._store.servers.with_daily_post():
                self.reschedule(community_id)
        self._ticked_at = float("inf")  # should this fail, the next tick starts afresh
        for community_id in self._agenda.take_due(now):
            self._agenda.note(community_id, await self._send_if_due(community_id, now))
        self._ticked_at = now

    async def _send_if_due(self, community_id: int, now: float) -> float:
        """Returns when to look at the server again."""
        settings = self._store.servers[community_id]
        calendar = settings.calendar
        post = settings.daily_post
        if not (post.is_on and post.channel_id):
            return float("inf")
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
        if not await self._store.posts.is_owed(community_id, day, calendar.zone, now):
            if not (sent := await self._store.posts.find(community_id, day)):
                return now + _LOOK_AGAIN_SECONDS  # a change of zone holds it over
            self._ping_role(community_id, day, sent)
            return calendar.end_of(day)

        async def write(with_names: bool) -> View | None:
            await (
                self.app.client.wait_until_ready()
            )  # by when an absence, which spares the streak, is noted
            if self._clock() >= until or not _posts_alike(
                self._store.servers[community_id], settings
            ):
                return None
            return await self._card(community_id, day, with_names)

        then = partial(self._conclude, community_id, day, settings)
        key = f"post:{community_id}:{day}"
        until = calendar.end_of(day)
        self.app.outbox.send(
            Outgoing(key, "sending a daily post", post.channel_id, until, write, then, is_bulk=True)
        )
        return until

    def _ping_role(self, community_id: int, day: date, post: SentPost) -> None:
        settings = self._store.servers[community_id]
        role_id = post.role_id
        if not (role_id and post.message_id):
            return

        async def write(_: bool) -> Ping | None:
            await self.app.client.wait_until_ready()
            if self._clock() >= until:
                return None
            if self._store.servers[community_id].daily_post.role_id != role_id or (
                (guild := self.app.client.get_guild(community_id)) and not guild.get_role(role_id)
            ):
                return None
            with self.app.in_public(community_id, settings.daily_post.language):
                link = link_to(Place(community_id, post.channel_id), post.message_id)
                return Ping(role_ping(role_id, link), role_id=role_id)

        key = f"role:{community_id}:{day}"
        until = settings.calendar.end_of(day)
        self.app.outbox.send(
            Outgoing(key, "pinging the daily role", post.channel_id, until, write, is_bulk=True)
        )

    async def _conclude(
        self, community_id: int, day: date, sent_by: ServerSettings, outcome: Outcome
    ) -> None:
        store = self._store
        now = self._clock()
        refusal = outcome.refusal

        if outcome.message_id:
            post = SentPost(
                sent_by.daily_post.channel_id or 0, outcome.message_id, sent_by.daily_post.role_id
            )
            await store.posts.record(community_id, day, sent_by.calendar.zone, now, post)
            self._ping_role(community_id, day, post)
        if refusal and refusal.is_channel_gone:
            await forget_channel(self.app, community_id, sent_by.daily_post.channel_id or 0)
        if refusal:
            log_failure(refusal, "sending a daily post", None)
        if not _posts_alike(store.servers[community_id], sent_by):
            self.reschedule(community_id)

    async def _update(self, community_id: int) -> None:
        day = self._store.servers[community_id].calendar.date_at(self._clock())

        async def show(edit: Edit) -> None:
            async def attempt(with_names: bool) -> None:
                await edit(await self._card(community_id, day, with_names))

            await despite_automod(attempt)

        match await self._store.posts.find(community_id, day):
            case (channel_id, int(message_id), _):
                await self.app.editor.edit(Place(community_id, channel_id), message_id, show)

    async def _card(self, community_id: int, day: date, with_names: bool) -> View:
        stored = self._store.posts
        seed = daily.seed_for(self._store.secret, community_id, day - DAY)

        async def top(period: Period, of: date | None, places: int, names: int) -> list[ScoreGroup]:
            return await stored.leaders(community_id, period, of, day, places, names) if of else []

        month = Period.THIS_MONTH
        week = Period.THIS_WEEK
        ended = await stored.uncrowned(community_id, month, day)
        news = DailyNews(
            day,
            played_today=await stored.players(community_id, day),
            played_yesterday=await stored.players(community_id, day - DAY, Kind.DAILY),
            best_yesterday=await stored.best(community_id, day - DAY, Kind.DAILY, _PODIUM, _NAMES),
            perfect_yesterday=await analyse(lambda: daily.perfect_total(seed)),
            streak=await stored.streak(community_id, day),
            at=self._clock(),
            fastest_yesterday=await stored.best(
                community_id, day - DAY, Kind.PUZZLE, _PODIUM, _NAMES
            ),
            leaders=await top(month, day, _PODIUM, _PODIUM),
            ended_month=ended,
            final_standings=await top(month, ended, _PLACES, _CHAMPIONS),
            week_leaders=await top(week, day, _PODIUM, _PODIUM),
            week_winners=await top(
                week, await stored.uncrowned(community_id, week, day), 1, _CHAMPIONS
            ),
            is_first=await stored.last_before(community_id, day) is None,
        )
        with self.app.in_public(
            community_id, self._store.servers[community_id].daily_post.language
        ):
            return daily_post_card(news, with_names)


def _posts_alike(now: ServerSettings, then: ServerSettings) -> bool:
    return (now.daily_post, now.calendar) == (then.daily_post, then.calendar)
