"""Builds every feature, and hands each what it uses."""

import asyncio
from contextlib import suppress

from discord.ext import commands

from bot.game.rules import Chance
from bot.game.table import PUZZLES, Kind
from bot.game.timing import Clock
from bot.process.clocks import ClocksCog
from bot.settings import Settings
from bot.storage.errors import NotSaved
from bot.storage.store import Store
from bot.tables.erasure import Eraser
from bot.tables.line import Line
from bot.tables.parties import Parties
from bot.tables.referee import Referee
from bot.tables.tables import Tables
from bot.ui.buttons import Cancel
from bot.ui.emoji import Art
from cogs.admin.cog import AdminCog
from cogs.daily.box import DailyCog
from cogs.daily.drawer import DailyDrawer, PuzzleDrawer
from cogs.daily.post import DailyPostCog
from cogs.daily.puzzle import PuzzleCog
from cogs.game.cog import GameCog
from cogs.game.double_taps import DoubleTaps
from cogs.game.drawer import TableDrawer
from cogs.game.help import HelpCog
from cogs.game.lobby_options import LobbyOptionsCog
from cogs.game.messages import TableMessages
from cogs.game.moves import MovesCog
from cogs.game.pings import PingsCog
from cogs.game.rematches import RematchesCog
from cogs.game.review import ReviewCog
from cogs.game.which_game import WhichGameCog
from cogs.leaderboard.cog import LeaderboardCog
from cogs.party.cog import PartyCog
from cogs.party.scoreboard import EntryDrawer, Scoreboards
from cogs.privacy.cog import PrivacyCog
from cogs.privacy.sweeping import SweepingCog
from cogs.support.app import App, AppCog
from cogs.support.background import Background
from cogs.support.editor import Editor
from cogs.support.gate import Gate
from cogs.support.outbox import Outbox
from cogs.support.questions import Questions


def build_app(
    client: commands.AutoShardedBot,
    settings: Settings,
    store: Store,
    chance: Chance,
    clock: Clock,
    gate: Gate,
) -> App:
    tables = Tables(store, chance, Referee(Line(clock, lambda: client.shard_count or 1)), settings)
    parties, background = Parties(store, tables), Background(client)
    eraser, art = Eraser(store, tables, parties), Art()
    editor, outbox = Editor(background), Outbox(store, background, clock)
    return App(
        client, settings, store, chance, clock, tables, parties, eraser, gate, background, editor, outbox, art
    )


async def build_cogs(app: App) -> list[AppCog]:
    """In the order in which Discord lists their commands. It also picks up the tables left in play."""
    special = {Kind.DAILY: DailyDrawer, Kind.PARTY: EntryDrawer, **dict.fromkeys(PUZZLES, PuzzleDrawer)}
    messages = TableMessages(app, {kind: special.get(kind, TableDrawer)(app) for kind in Kind})
    scoreboards, pings, daily_posts = Scoreboards(app), PingsCog(app, messages), DailyPostCog(app)
    if app.settings.rate_limit:  # scripts turn both off together
        app.gate.filters.append(DoubleTaps(app.tables, messages).filter)
    questions = Questions(app.store.erasures)
    app.gate.route(Cancel, questions.cancel)
    app.gate.filters += [questions.filter, scoreboards.filter]
    await app.tables.restore()
    await _redraw_stale_cards(app, messages, pings, daily_posts)
    return [
        GameCog(app, messages, pings),
        WhichGameCog(app, messages, scoreboards),
        HelpCog(app),
        RematchesCog(app, messages, pings),
        PartyCog(app, messages, scoreboards),
        *(cog(app, messages) for cog in (MovesCog, LobbyOptionsCog, ReviewCog, DailyCog, PuzzleCog)),
        daily_posts,
        LeaderboardCog(app),
        PrivacyCog(app),
        AdminCog(app, daily_posts),
        ClocksCog(app, messages),
        pings,
        SweepingCog(app),
    ]


async def _redraw_stale_cards(
    app: App, messages: TableMessages, pings: PingsCog, posts: DailyPostCog
) -> None:
    """Those that a restore or `shutbox forget` has left behind their games."""
    if (listed := await app.store.notes.stale_cards()) is None:
        return
    for table in app.tables.in_play.all():
        messages.redraw(table)
    for community_id in app.store.servers.with_daily_post():
        posts.refresh(community_id)
    redraws = [
        app.background.start(messages.redraw_stale(card), "redrawing a card", card.game_id) for card in listed
    ]

    async def clear_once_drawn() -> None:
        await asyncio.gather(*redraws, return_exceptions=True)
        await asyncio.gather(*messages.redraws.running.values(), return_exceptions=True)
        await app.store.notes.set("stale_cards", "")

    with suppress(NotSaved):
        await pings.repeat_all()
        app.background.start(clear_once_drawn(), "noting that the cards are redrawn", 0)
