"""Closes each day, sends each server's daily post once, and keeps its count of players fresh."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import count

from bot.agenda import Agenda
from bot.game import daily
from bot.game.boards import DailyNews, ScoreGroup
from bot.game.calendar import DAY
from bot.game.place import Place
from bot.game.server import PostStatus, ServerSettings
from bot.game.table import Kind, Table
from bot.game.timing import Clock
from bot.storage.posts import SentPost
from bot.storage.store import Store
from bot.tables.tables import Tables
from bot.ui.layout import View
from bot.ui.names import numbered_player
from bot.ui.notices import link_to
from bot.workers import analyse
from cogs.daily.post_card import daily_post_card, role_ping
from cogs.support.background import Background
from cogs.support.editor import Edit, Editor
from cogs.support.failures import despite_automod, log_failure
from cogs.support.language import in_public
from cogs.support.outbox import Outbox, Outcome, Outgoing, Ping
from cogs.support.redraws import RedrawQueue

_PLACES, _PODIUM, _NAMES, _CHAMPIONS = 5, 3, 4, 8
_EDIT_PAUSE_SECONDS = _LOOK_AGAIN_SECONDS = 300


class DailyPosts:
    def __init__(
        self,
        store: Store,
        tables: Tables,
        outbox: Outbox,
        editor: Editor,
        background: Background,
        clock: Clock,
    ) -> None:
        self._store, self._tables, self._outbox = store, tables, outbox
        self._editor, self._clock = editor, clock
        self._agenda, self._ticked_at = Agenda(), float("inf")
        self._redraws = RedrawQueue(background, _EDIT_PAUSE_SECONDS, "updating the daily post")

    def reschedule(self, guild_id: int) -> None:
        """Look at a server at the next tick, as its settings have changed."""
        self._agenda.note(guild_id, 0)

    def refresh(self, guild_id: int) -> None:
        if self._store.servers[guild_id].daily_post.is_on:
            self._redraws.add(guild_id, partial(self._update, guild_id), 0)

    async def close_days(self, guild_id: int | None = None) -> None:
        """Store the points of the days that are over, in one community or in all."""
        servers, now = self._store.servers, self._clock()
        if guild_id:
            await self._cut_off(guild_id)
        await self._store.seasons.settle(lambda each: servers[each].calendar.daily_at(now), guild_id)

    async def status(self, guild_id: int) -> PostStatus:
        settings, posts, now = self._store.servers[guild_id], self._store.posts, self._clock()
        calendar = settings.calendar
        day = calendar.daily_at(now)
        is_owed = await posts.is_owed(guild_id, day, calendar.zone, now)
        return PostStatus(
            await posts.last_sent_at(guild_id),
            await self._store.outbox.last_failure(f"post:{guild_id}:"),
            max(calendar.start_of(day if is_owed else day + DAY, settings.daily_post.hour), now),
        )

    async def tick(self) -> None:
        now = self._clock()
        if now < self._ticked_at:  # the first tick, or the system clock was set back
            for guild_id in self._store.servers.with_daily_post():
                self.reschedule(guild_id)
        self._ticked_at = float("inf")  # should this fail, the next tick starts afresh
        for guild_id in self._agenda.take_due(now):
            self._agenda.note(guild_id, await self._send_if_due(guild_id, now))
        self._ticked_at = now

    async def _send_if_due(self, guild_id: int, now: float) -> float:
        """Returns when to look at the server again."""
        settings = self._store.servers[guild_id]
        calendar, post = settings.calendar, settings.daily_post
        if not (post.is_on and post.channel_id):
            return float("inf")
        day = calendar.daily_at(now)
        if now < (due := calendar.start_of(day, post.hour)):
            return due
        if not await self._store.posts.is_owed(guild_id, day, calendar.zone, now):
            if not (sent := await self._store.posts.find(guild_id, day)):  # a change of zone holds it over
                return now + _LOOK_AGAIN_SECONDS
            self._ping_role(guild_id, day, sent)
            return calendar.end_of(day)

        async def write(with_names: bool) -> View | None:
            if not _posts_alike(self._store.servers[guild_id], settings):
                return None
            await self._cut_off(guild_id)
            return await self._card(guild_id, day, with_names)

        then = partial(self._conclude, guild_id, day, settings)
        key, until = f"post:{guild_id}:{day}", calendar.end_of(day)
        self._outbox.send(
            Outgoing(key, "sending a daily post", post.channel_id, until, write, then, is_bulk=True)
        )
        return until

    def _ping_role(self, guild_id: int, day: date, post: SentPost) -> None:
        settings, role_id = self._store.servers[guild_id], post.role_id
        if not (role_id and post.message_id):
            return

        async def write(_: bool) -> Ping | None:
            if self._store.servers[guild_id].daily_post.role_id != role_id:
                return None
            with in_public(self._store, guild_id, settings.daily_post.language):
                link = link_to(Place(guild_id, post.channel_id), post.message_id)
                return Ping(role_ping(role_id, link), role_id=role_id)

        key, until = f"role:{guild_id}:{day}", settings.calendar.end_of(day)
        self._outbox.send(
            Outgoing(key, "pinging the daily role", post.channel_id, until, write, is_bulk=True)
        )

    async def _cut_off(self, guild_id: int) -> None:
        """Score the boxes that midnight has cut off, so that the post leaves nobody out."""

        async def expire(table: Table) -> None:
            await tables.expire(table.id)

        tables = self._tables
        due = [t for t in tables.in_play.overdue(self._clock()) if t.guild_id == guild_id]
        await tables.deadlines.in_batches([t for t in due if tables.kind_of(t).has_fixed_end], expire)

    async def _conclude(self, guild_id: int, day: date, sent_by: ServerSettings, outcome: Outcome) -> None:
        store, now, refusal = self._store, self._clock(), outcome.refusal

        def stop(old: ServerSettings) -> ServerSettings:
            stopped = old.daily_post._replace(refused_with=refusal.code if refusal else None)
            return replace(old, daily_post=stopped) if _posts_alike(old, sent_by) else old

        if outcome.may_have_arrived:
            post = SentPost(
                sent_by.daily_post.channel_id or 0, outcome.message_id, sent_by.daily_post.role_id
            )
            await store.posts.record(guild_id, day, sent_by.calendar.zone, now, post)
            self._ping_role(guild_id, day, post)
        if refusal and refusal.is_shut_out:
            await store.servers.change(guild_id, stop, now)
        if refusal:
            log_failure(refusal, "sending a daily post", None)
        if not _posts_alike(store.servers[guild_id], sent_by):
            self.reschedule(guild_id)

    async def _update(self, guild_id: int) -> None:
        day = self._store.servers[guild_id].calendar.daily_at(self._clock())

        async def show(edit: Edit) -> None:
            async def attempt(with_names: bool) -> None:
                await edit(await self._card(guild_id, day, with_names))

            await despite_automod(attempt)

        match await self._store.posts.find(guild_id, day):
            case (channel_id, int(message_id), _):
                await self._editor.edit(Place(guild_id, channel_id), message_id, show)

    async def _card(self, guild_id: int, day: date, with_names: bool) -> View:
        stored, seed = self._store.news, daily.seed_for(self._store.secret, guild_id, day - DAY)
        ended = await stored.uncrowned(guild_id, day)
        news = DailyNews(
            day,
            played_today=await stored.players(guild_id, day),
            played_yesterday=await stored.players(guild_id, day - DAY, Kind.DAILY),
            best_yesterday=await stored.best(guild_id, day - DAY, Kind.DAILY, _PLACES, _NAMES),
            perfect_yesterday=await analyse(lambda: daily.perfect_total(seed)),
            streak=await stored.streak(guild_id, day),
            at=self._clock(),
            fastest_yesterday=await stored.best(guild_id, day - DAY, Kind.PUZZLE, _PODIUM, _NAMES),
            leaders=await stored.leaders(guild_id, day, _PODIUM, _PODIUM),
            ended_month=ended,
            final_standings=await stored.leaders(guild_id, ended, _PLACES, _CHAMPIONS) if ended else (),
        )
        with in_public(self._store, guild_id, self._store.servers[guild_id].daily_post.language):
            return daily_post_card(news if with_names else _without_names(news))


def _posts_alike(now: ServerSettings, then: ServerSettings) -> bool:
    return (now.daily_post, now.calendar) == (then.daily_post, then.calendar)


def _without_names(news: DailyNews) -> DailyNews:
    numbers: dict[int, int] = defaultdict(count(1).__next__)

    def numbered(groups: Sequence[ScoreGroup]) -> list[ScoreGroup]:
        return [
            group._replace(first=[(user, numbered_player(numbers[user])) for user, _ in group.first])
            for group in groups
        ]

    return replace(
        news,
        best_yesterday=numbered(news.best_yesterday),
        fastest_yesterday=numbered(news.fastest_yesterday),
        leaders=numbered(news.leaders),
        final_standings=numbered(news.final_standings),
    )
