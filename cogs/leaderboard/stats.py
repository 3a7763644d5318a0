"""This module gathers a player's stats, and sends them with their chart."""

import asyncio
import io
from functools import partial

import discord

from bot.game.boards import Board, BoardQuery, Stats
from bot.game.rules import Mode
from bot.game.solver import solve
from bot.ui.layout import View
from bot.ui.names import plain, told_apart
from bot.workers import analyse
from cogs.leaderboard.stats_card import CHART_FILE, LATEST, has_chart, head_to_head, stats_card
from cogs.support.app import App
from cogs.support.failures import Undelivered
from cogs.support.reply import Reply


async def gather_stats(app: App, question: BoardQuery, user_id: int) -> Stats:
    store = app.store
    community_id = question.community_id
    mode = question.mode
    boards = [board for board in Board if not board.is_daily]
    rows = {
        board: await store.rankings.row(question._replace(board=board), user_id) for board in boards
    }
    modes = await store.records.boxes_by_mode(community_id, user_id)
    closing = app.background.start(app.tables.close_days(community_id), "closing the day", 0)
    # If a long recount is under way, titles go by the points as they are stored.
    await asyncio.wait([closing], timeout=0.5)
    weeks_won, months_won = await store.seasons.won_by(community_id, user_id, question.today)
    daily = await store.dailies.record(community_id, user_id, question.today)
    return Stats(
        scores=await store.rankings.scores(community_id, mode, user_id),
        rows={board: row for board, row in rows.items() if row},
        other_modes={name: boxes for name, boxes in modes.items() if name != mode.name},
        recent=await store.records.recent_scores(community_id, mode, user_id, LATEST),
        daily=daily._replace(weeks_won=weeks_won, months_won=months_won),
    )


async def send_stats(
    app: App, reply: Reply, user: discord.abc.User, mode: Mode, stats: Stats, public: bool
) -> int | None:
    with app.in_answer(reply, public):
        notes = [await _head_to_head(app, reply, user)]
        par = solve(mode).value(mode.full)
        own = user.id == reply.user_id and not public
        card = partial(stats_card, user.display_name, mode, stats, par, own=own, notes=notes)
        if not (
            has_chart(stats) and await _send_chart(reply, card(chart=True), mode, stats, public)
        ):
            await reply.send(card(), public=public)
    return reply.sent_id


async def _head_to_head(app: App, reply: Reply, user: discord.abc.User) -> str | None:
    if user.id == reply.user_id:
        return None
    record = await app.store.records.head_to_head(reply.community_id, user.id, reply.user_id)
    name, other = told_apart([(user.id, user.display_name), (reply.user_id, reply.seat.name)])
    return head_to_head(plain(name), plain(other), record)


async def _send_chart(reply: Reply, card: View, mode: Mode, stats: Stats, public: bool) -> bool:
    """Send the card with its chart. Return False if Discord would not take the picture."""

    def draw() -> bytes:
        from cogs.leaderboard.chart import draw_chart

        return draw_chart(mode, stats)

    try:
        await reply.send(
            card, public=public, file=discord.File(io.BytesIO(await analyse(draw)), CHART_FILE)
        )
    except Undelivered as failure:
        if failure.is_expired or failure.may_have_arrived:
            raise
        return False
    return True
