"""This module is `/shutbox leaderboard` and `/shutbox stats`."""

from collections.abc import Awaitable, Callable, Hashable
from functools import partial

import discord
from discord import app_commands

from bot.game import daily
from bot.game.boards import PAGE_SIZE, Board, BoardQuery, Page
from bot.game.calendar import Period, Span
from bot.game.errors import Refused
from bot.game.game import Game
from bot.game.rules import MODES
from bot.game.table import Table
from bot.recent import Recent
from bot.ui import picker, refusals
from bot.ui.buttons import BoardControl, DailyControl, PuzzleControl, Switch
from bot.ui.layout import View
from bot.workers import prepare
from cogs.leaderboard.board_card import BOARDS, PERIODS, leaderboard_card
from cogs.leaderboard.stats import gather_stats, send_stats
from cogs.support.app import MODE_CHOICES, App, AppCog
from cogs.support.reply import Reply

_REPEAT_SECONDS = 60
_FURTHEST_PAGE = (1 << 62) // PAGE_SIZE  # keeps the offset within SQLite's integers


class LeaderboardCog(AppCog):
    """This cog answers `/shutbox leaderboard` and `/shutbox stats`, and a board's controls."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._posted = Recent[Hashable, int](seconds=_REPEAT_SECONDS)
        """For each card that a channel was just shown, its message, or 0 while that is on
        its way.
        """
        self._changed = Recent[int, bool](seconds=_REPEAT_SECONDS)
        """The messages that now show something else."""

    async def cog_load(self) -> None:
        self.app.gate.route(BoardControl, self._switch)
        self.app.gate.route(DailyControl, partial(self._switch_daily, Board.DAILY))
        self.app.gate.route(PuzzleControl, partial(self._switch_daily, Board.PUZZLE))

    @app_commands.command(description=picker.LEADERBOARD)
    @app_commands.describe(
        board=picker.RANK_BY,
        mode=picker.PLAYED_MODE,
        period=picker.PERIOD,
    )
    @app_commands.choices(
        board=[app_commands.Choice(name=name, value=board.value) for board, name in BOARDS.items()],
        mode=MODE_CHOICES,
        period=[
            app_commands.Choice(name=name, value=period.value) for period, name in PERIODS.items()
        ],
    )
    async def leaderboard(
        self,
        interaction: discord.Interaction,
        board: str | None = None,
        mode: str | None = None,
        period: str | None = None,
    ) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            # Unless a period is named, a daily game shows today, and the standings this week.
            span = None if period else Span.TODAY
            question = self._question(
                reply, board or Board.AVERAGE, mode, period or Period.ALL_TIME, span
            )
            page = await self._page(reply, question, 1)
            if not (page.rows or board or mode or period):
                question, page = await self._first_with_players(reply, question) or (question, page)

            async def send(public: bool) -> int | None:
                return await reply.send(
                    await self._card(reply, question, page, public=public), public=public
                )

            await self._post((reply.channel_id, question, *page.rows), send)

    @app_commands.command(description=picker.STATS)
    @app_commands.describe(player=picker.WHOSE, mode=picker.PLAYED_MODE)
    @app_commands.choices(mode=MODE_CHOICES)
    async def stats(
        self,
        interaction: discord.Interaction,
        player: discord.User | None = None,
        mode: str | None = None,
    ) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            user = player or interaction.user
            if user.bot:
                raise Refused(refusals.BOTS_HAVE_NO_RECORD)
            question = self._question(reply, Board.AVERAGE, mode, Period.ALL_TIME)
            stats = await gather_stats(self.app, question, user.id)
            await prepare(question.mode, [None])
            send = partial(send_stats, self.app, reply, user, question.mode, stats)
            has_played = stats.rows or stats.other_modes or stats.daily.days
            if has_played and not self.app.store.exclusions.has(reply.community_id, user.id):
                await self._post((reply.channel_id, user.id, question.mode, repr(stats)), send)
            else:
                await send(False)

    async def _post(self, shown: Hashable, send: Callable[[bool], Awaitable[int | None]]) -> None:
        """Call `send` to answer in public, or privately if the channel has just been shown this
        card.
        """
        if (earlier := self._posted.get(shown)) is not None and not self._changed.get(earlier):
            await send(False)
            return
        self._posted[shown] = 0
        try:
            self._posted[shown] = await send(True) or 0
        finally:
            if not self._posted.get(shown):
                self._posted.forget(shown)

    async def _first_with_players(
        self, reply: Reply, empty: BoardQuery
    ) -> tuple[BoardQuery, Page] | None:
        """Find a board that has someone on it, for when the usual one is empty."""
        standings = empty._replace(board=Board.STANDINGS)
        for question in (
            *(standings.over(span) for span in (Span.WEEK, Span.LAST_WEEK)),
            *(empty._replace(mode=mode) for mode in MODES.values()),
            *(standings.over(span) for span in (Span.MONTH, Span.LAST_MONTH, Span.ALL_TIME)),
        ):
            if (page := await self._page(reply, question, 1)).rows:
                return question, page
        return None

    async def _switch(self, reply: Reply, control: BoardControl) -> None:
        board = reply.choice if control.switch is Switch.BOARD else control.board
        mode = reply.choice if control.switch is Switch.MODE else control.mode
        period = reply.choice if control.switch is Switch.PERIOD else control.period
        # The standings keep a week or a month that was chosen, and otherwise open on this week.
        keeps_period = board == Board.STANDINGS and period != Period.ALL_TIME
        question = self._question(reply, board, mode, period, None if keeps_period else Span.TODAY)
        await self._turn_to(reply, question, control.page, control.asker)

    async def _switch_daily(self, board: Board, reply: Reply, control: DailyControl) -> None:
        span = reply.choice if control.switch is Switch.PERIOD else control.span
        if span not in list(Span):
            raise Refused(refusals.OUT_OF_DATE)
        chosen = reply.choice if control.switch is Switch.BOARD else board
        span = Span(span)
        period = control.period if span.is_one_day else span.period
        if control.switch is Switch.BOARD and not span.is_one_day and chosen != Board.STANDINGS:
            span = Span.TODAY
        question = self._question(reply, chosen, control.mode or None, period, span)
        await self._turn_to(reply, question, control.page, control.asker)

    async def _turn_to(self, reply: Reply, question: BoardQuery, number: int, asker: int) -> None:
        """Show another board or page. Anyone but the asker gets a private copy, with their own
        rank.
        """
        page = await self._page(reply, question, number)
        if reply.user_id != asker:
            await reply.send(await self._card(reply, question, page, public=False))
            return
        self._changed[reply.card_id] = True
        await reply.edit(await self._card(reply, question, page, public=not reply.is_card_private))

    async def _card(self, reply: Reply, question: BoardQuery, page: Page, *, public: bool) -> View:
        can_play = not self.app.store.exclusions.has(reply.community_id, reply.user_id)
        if can_play and not page.own and (game := question.board.daily_game):
            # A reset may have taken their result, and it gives no second try.
            attempt = Table.at(reply.place, 0, game.kind, Game(daily.RULES, (reply.seat,)))
            can_play = await self.app.tables.is_still_to_play(attempt)
        name = reply.seat.name if public else None
        with self.app.in_answer(reply, public):
            return leaderboard_card(question, page, reply.user_id, name, can_play=can_play)

    def _question(
        self, reply: Reply, board: str, mode: str | None, period: str, span: Span | None = None
    ) -> BoardQuery:
        try:
            board = Board(board)
            period = Period(period)
        except ValueError:
            raise Refused(refusals.OUT_OF_DATE) from None
        calendar = self.app.store.servers[reply.community_id].calendar
        now = self.app.clock()
        today = calendar.date_at(now)
        question = BoardQuery(
            reply.community_id, board, self.app.mode(reply.community_id, mode), period, today
        )
        return question.over(span or Span.of(period))

    async def _page(self, reply: Reply, question: BoardQuery, number: int) -> Page:
        page = await self.app.store.rankings.page(
            question, min(number, _FURTHEST_PAGE), reply.user_id
        )
        if not 1 <= number <= page.last:
            raise refusals.no_such_page(page.last)
        return page
