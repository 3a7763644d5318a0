"""Leaderboards and stats."""

import discord
from discord import app_commands

from bot.game.boards import PAGE_SIZE, Board, BoardQuery, Stats
from bot.game.calendar import Period
from bot.game.errors import BotsHaveNoRecord, NoSuchPage, UnknownCommand
from bot.game.solver import solve
from bot.thinking import prepare
from bot.ui import _commands, scorepad, text
from bot.ui._names import told_apart
from bot.ui.buttons import BoardControl, Switch
from bot.ui.layout import View
from bot.ui.leaderboard import BOARDS, PERIODS, leaderboard_card
from bot.ui.stats import stats_card
from cogs.support._options import MODE_CHOICES
from cogs.support.app import AppCog
from cogs.support.reply import Reply

_FURTHEST_PAGE = (1 << 62) // PAGE_SIZE  # keeps the offset within SQLite's integers


class LeaderboardCog(AppCog):
    async def cog_load(self) -> None:
        self.app.gate.route(BoardControl, self._switch)

    @app_commands.command(description=_commands.LEADERBOARD)
    @app_commands.describe(
        board=_commands.RANK_BY,
        mode=_commands.PLAYED_MODE,
        period=_commands.PERIOD,
    )
    @app_commands.choices(
        board=[app_commands.Choice(name=name, value=board.value) for board, name in BOARDS.items()],
        mode=MODE_CHOICES,
        period=[app_commands.Choice(name=name, value=period.value) for period, name in PERIODS.items()],
    )
    async def leaderboard(
        self,
        interaction: discord.Interaction,
        board: str = Board.AVERAGE.value,
        mode: str | None = None,
        period: str = Period.ALL_TIME.value,
    ) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            question = self._question(reply, board, mode, period)
            await reply.send(await self._page(reply, question, 1), public=True)

    @app_commands.command(description=_commands.STATS)
    @app_commands.describe(player=_commands.WHOSE, mode=_commands.PLAYED_MODE)
    @app_commands.choices(mode=MODE_CHOICES)
    async def stats(
        self, interaction: discord.Interaction, player: discord.User | None = None, mode: str | None = None
    ) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            user, store = player or interaction.user, self.app.store
            if user.bot:
                raise BotsHaveNoRecord
            question = self._question(reply, Board.DAILY, mode, Period.ALL_TIME)
            boards = [board for board in Board if board is not Board.DAILY]
            lines = {b: await store.rankings.line(question._replace(board=b), user.id) for b in boards}
            modes = await store.records.boxes_by_mode(reply.guild_id, user.id)
            stats = Stats(
                await store.rankings.scores(reply.guild_id, question.mode, user.id),
                {board: line for board, line in lines.items() if line},
                await store.dailies.streak(reply.guild_id, user.id, question.today),
                {name: boxes for name, boxes in modes.items() if name != question.mode.name},
                await store.dailies.count(reply.guild_id, user.id),
            )
            await prepare(question.mode, [None])
            par = solve(question.mode).value(question.mode.full)
            view = stats_card(
                user.display_name,
                question.mode,
                stats,
                par,
                own=user.id == reply.user_id,
                notes=[await self._head_to_head(reply, user)],
            )
            await reply.send(view, public=bool(modes or stats.lines or stats.dailies))

    async def _head_to_head(self, reply: Reply, user: discord.User | discord.Member) -> str | None:
        if user.id == reply.user_id:
            return None
        record = await self.app.store.records.head_to_head(reply.guild_id, user.id, reply.user_id)
        name, other = map(
            text.plain, told_apart([(user.id, user.display_name), (reply.user_id, reply.seat.name)])
        )
        return scorepad.head_to_head(name, other, record)

    async def _switch(self, reply: Reply, control: BoardControl) -> None:
        """The asker changes the message. Anyone else gets a private copy, with their own rank on it."""
        board = reply.choice if control.switch is Switch.BOARD else control.board
        period = reply.choice if control.switch is Switch.PERIOD else control.period
        view = await self._page(reply, self._question(reply, board, control.mode, period), control.page)
        await (reply.edit(view) if reply.user_id == control.asker else reply.send(view))

    def _question(self, reply: Reply, board: str, mode: str | None, period: str) -> BoardQuery:
        try:
            board, period = Board(board), Period(period)
        except ValueError:
            raise UnknownCommand from None
        calendar, now = self.app.store.servers[reply.guild_id].calendar, self.app.clock()
        today = calendar.daily_at(now) if board is Board.DAILY else calendar.date_at(now)
        return BoardQuery(reply.guild_id, board, self.app.mode(reply.guild_id, mode), period, today)

    async def _page(self, reply: Reply, question: BoardQuery, number: int) -> View:
        page = await self.app.store.rankings.page(question, min(number, _FURTHEST_PAGE), reply.user_id)
        if not 1 <= number <= page.last:
            raise NoSuchPage(page.last)
        return leaderboard_card(question, page, reply.user_id, reply.seat.name)
