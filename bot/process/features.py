"""This module builds every feature, and hands each one what it uses."""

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
from bot.tables.connection import Connection
from bot.tables.erasure import Eraser
from bot.tables.parties import Parties
from bot.tables.referee import Referee
from bot.tables.tables import Tables
from bot.tables.uptime import Uptime
from bot.ui.buttons import Cancel
from bot.ui.emoji import Art
from cogs.admin.cog import AdminCog
from cogs.admin.greeting import GreetingCog
from cogs.daily.box import DailyCog
from cogs.daily.drawer import BoxDrawer, PuzzleDrawer
from cogs.daily.post import DailyPostCog
from cogs.daily.post_settings import PostSettingsCog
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
from cogs.support.routine import Sleep


def build_app(
    client: commands.AutoShardedBot,
    settings: Settings,
    store: Store,
    chance: Chance,
    clock: Clock,
    gate: Gate,
    sleep: Sleep,
) -> App:
    connection = Connection(clock, lambda: client.shard_count or 1)
    tables = Tables(store, chance, Referee(connection), settings)
    parties = Parties(store, tables)
    background = Background(client, sleep)
    return App(
        client=client,
        settings=settings,
        store=store,
        chance=chance,
        clock=clock,
        tables=tables,
        parties=parties,
        eraser=Eraser(store, tables, parties),
        uptime=Uptime(store, tables.referee),
        gate=gate,
        background=background,
        editor=Editor(background),
        outbox=Outbox(store, background, clock),
        art=Art(),
    )


async def build_cogs(app: App) -> list[AppCog]:
    """Load the games in play, and return the cogs in the order in which Discord lists commands."""
    special = {
        Kind.DAILY: BoxDrawer,
        Kind.PARTY: EntryDrawer,
        **dict.fromkeys(PUZZLES, PuzzleDrawer),
    }
    messages = TableMessages(app, {kind: special.get(kind, TableDrawer)(app) for kind in Kind})
    scoreboards = Scoreboards(app)
    pings = PingsCog(app, messages)
    daily_posts = DailyPostCog(app)
    if app.settings.rate_limit:  # a limit of 0 is for scripts, and turns the guard off too
        app.gate.filters.append(DoubleTaps(app.tables, messages).filter)
    questions = Questions(app.store.erasures)
    app.gate.route(Cancel, questions.cancel)
    app.gate.filters += [questions.filter, scoreboards.filter]
    await app.tables.restore()
    await app.tables.deal_waiting_puzzles()
    await _redraw_stale_cards(app, messages, pings, daily_posts)
    return [
        GameCog(app, messages, pings),
        WhichGameCog(app, messages, scoreboards),
        HelpCog(app),
        RematchesCog(app, messages, pings),
        PartyCog(app, messages, scoreboards),
        *(
            cog(app, messages)
            for cog in (MovesCog, LobbyOptionsCog, ReviewCog, DailyCog, PuzzleCog)
        ),
        daily_posts,
        PostSettingsCog(app),
        LeaderboardCog(app),
        PrivacyCog(app),
        AdminCog(app, daily_posts),
        GreetingCog(app),
        ClocksCog(app, messages),
        pings,
        SweepingCog(app),
    ]


async def _redraw_stale_cards(
    app: App, messages: TableMessages, pings: PingsCog, posts: DailyPostCog
) -> None:
    """Redraw the cards whose games a restore or `shutbox forget` changed while the bot was off."""
    if (listed := await app.store.notes.stale_cards()) is None:
        return
    for table in app.tables.in_play.all():
        messages.redraw(table)
    for community_id in app.store.servers.with_daily_post():
        posts.refresh(community_id)
    redraws = [
        app.background.start(messages.redraw_stale(card), "redrawing a card", card.game_id)
        for card in listed
    ]

    async def clear_once_drawn() -> None:
        await asyncio.gather(*redraws, return_exceptions=True)
        await asyncio.gather(*messages.redraws.running.values(), return_exceptions=True)
        await app.store.notes.set("stale_cards", "")

    with suppress(NotSaved):
        await pings.repeat_all()
        app.background.start(clear_once_drawn(), "noting that the cards are redrawn", 0)
