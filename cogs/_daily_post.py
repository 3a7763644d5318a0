"""Sends each server's daily post once, and keeps its count of players fresh."""

from collections.abc import Awaitable
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import count

import discord

from bot._agenda import Agenda
from bot.game import daily
from bot.game.boards import DailyNews
from bot.game.calendar import DAY
from bot.game.place import Place
from bot.game.server import ServerSettings
from bot.game.timing import Clock
from bot.storage.store import Store
from bot.thinking import analyse
from bot.ui._names import numbered_player
from bot.ui.daily import daily_post_card
from bot.ui.layout import View
from cogs.support._editor import Edit, Editor
from cogs.support._failures import Undelivered, delivering, despite_automod
from cogs.support._language import in_public
from cogs.support._redraws import RedrawQueue
from cogs.support.background import Background
from cogs.support.limits import Pace

_GROUPS, _NAMES = 5, 4
_EDIT_PAUSE_SECONDS = _RETRY_SECONDS = 300
_PER_SECOND = 8
"""About half of the bot's own pace for channel calls, so that turns and pings keep their share."""


class DailyPosts:
    def __init__(self, store: Store, editor: Editor, background: Background, clock: Clock) -> None:
        self._store, self._editor, self._background, self._clock = store, editor, background, clock
        self._agenda, self._pace = Agenda(), Pace(_PER_SECOND)
        self._redraws = RedrawQueue(background, _EDIT_PAUSE_SECONDS, "updating the daily post")
        for guild_id in store.servers.with_daily_post():
            self.reschedule(guild_id)

    def reschedule(self, guild_id: int) -> None:
        """Look at a server at the next tick, as its settings have changed."""
        self._agenda.note(guild_id, 0)

    def refresh(self, guild_id: int) -> None:
        if self._store.servers[guild_id].daily_post.is_on:
            self._redraws.add(guild_id, partial(self._update, guild_id), 0)

    async def tick(self) -> None:
        for guild_id in self._agenda.take_due(self._clock()):
            settings, now = self._store.servers[guild_id], self._clock()
            calendar, post = settings.calendar, settings.daily_post
            if not post.is_on:
                continue
            day = calendar.daily_at(now)
            if now < (due := calendar.start_of(day, post.hour)):
                self._agenda.note(guild_id, due)
                continue
            self._agenda.note(guild_id, calendar.end_of(day))
            self._background.start(self._post(guild_id, day), "sending a daily post", 0)

    async def _post(self, guild_id: int, day: date) -> None:
        is_settled = False
        try:
            await self._pace.wait()
            is_settled = bool(await self._store.posts.find(guild_id, day)) or await self._send(guild_id, day)
        finally:
            if not is_settled:
                self._agenda.note(guild_id, self._clock() + _RETRY_SECONDS)

    async def _send(self, guild_id: int, day: date) -> bool:
        """The claim is saved first, so a crash in mid-send leaves a gap and never a double."""
        posts, settings = self._store.posts, self._store.servers[guild_id]
        if not (channel_id := settings.daily_post.channel_id):
            return True
        news, channel = await self._news(guild_id, day), await self._background.channel(channel_id)
        if not await posts.claim(guild_id, day, settings.calendar.zone, channel_id, self._clock()):
            return False

        async def send(view: View, file: discord.File | None = None) -> None:
            with delivering():  # the nonce keeps discord.py's own retries from doubling it
                message = await channel.send(view=view, nonce=f"{guild_id:x}{day:%y%m%d}", silent=True)
            await posts.sent(guild_id, day, message.id)

        try:
            await self._deliver(guild_id, news, send)
        except Undelivered as failure:
            if not failure.may_have_arrived:
                await posts.release(guild_id, day)
            if failure.is_lasting:
                await self._stop(guild_id, channel_id, failure.code or 0)
            raise
        return True

    async def _stop(self, guild_id: int, channel_id: int, code: int) -> None:
        def stop(old: ServerSettings) -> ServerSettings:
            is_same = old.daily_post.channel_id == channel_id
            return replace(old, daily_post=old.daily_post._replace(refused_with=code)) if is_same else old

        await self._store.servers.change(guild_id, stop, self._clock())

    async def _update(self, guild_id: int) -> None:
        day = self._store.servers[guild_id].calendar.daily_at(self._clock())

        async def show(edit: Edit) -> None:
            await self._deliver(guild_id, await self._news(guild_id, day), edit)

        match await self._store.posts.find(guild_id, day):
            case (channel_id, int(message_id)):
                await self._editor.edit(Place(guild_id, channel_id), message_id, show)

    async def _news(self, guild_id: int, day: date) -> DailyNews:
        posts, seed = self._store.posts, daily.seed_for(self._store.secret, guild_id, day - DAY)
        return DailyNews(
            day,
            played_today=await posts.players(guild_id, day),
            played_yesterday=await posts.players(guild_id, day - DAY),
            best_yesterday=await posts.best(guild_id, day - DAY, _GROUPS, _NAMES),
            perfect_yesterday=await analyse(lambda: daily.perfect_total(seed)),
            streak=await posts.streak(guild_id, day),
        )

    async def _deliver(self, guild_id: int, news: DailyNews, deliver: Edit) -> None:
        def attempt(with_names: bool) -> Awaitable[None]:
            return deliver(daily_post_card(news if with_names else _without_names(news)))

        with in_public(self._store, guild_id, self._store.servers[guild_id].daily_post.language):
            await despite_automod(attempt)


def _without_names(news: DailyNews) -> DailyNews:
    numbers = count(1)
    groups = [
        group._replace(first=[(user, numbered_player(next(numbers))) for user, _ in group.first])
        for group in news.best_yesterday
    ]
    return replace(news, best_yesterday=groups)
