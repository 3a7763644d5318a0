"""Opening the daily box, sharing it or a puzzle, and closing each day. Its moves are the moves cog's."""

from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.game.daily import RULES
from bot.game.errors import AlreadyShared, NotYourButton, ResultCleared, UnknownButton
from bot.game.game import Game, Phase
from bot.game.server import ServerSettings
from bot.game.table import Kind, Table
from bot.ui import picker
from bot.ui.buttons import PlayDaily, Share
from bot.ui.words import current
from cogs.daily import puzzle_cards
from cogs.daily.box_cards import shared_card
from cogs.support.app import AppCog
from cogs.support.failures import Undelivered
from cogs.support.language import in_public
from cogs.support.opening import new_table
from cogs.support.permissions import require_user_may_post
from cogs.support.reply import Reply

_SHARED_CARDS = {Kind.DAILY: shared_card, Kind.PUZZLE: puzzle_cards.shared_card}


class DailyCog(AppCog):
    async def cog_load(self) -> None:
        self.app.gate.route(Share, self._share)
        self.app.gate.route(PlayDaily, self._play)
        self.app.tables.watchers.append(self._count_on_the_post)
        self.every(1, self.app.daily_posts.tick, "looking for daily posts to send")
        self.every(60, self.app.daily_posts.close_days, "closing the day")

    @app_commands.command(description=picker.DAILY)
    async def daily(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await self._play(reply, PlayDaily())

    @commands.Cog.listener()
    async def on_guild_role_delete(self, role: discord.Role) -> None:
        def clear(old: ServerSettings) -> ServerSettings:
            return replace(old, daily_post=old.daily_post._replace(role_id=None))

        if self.app.store.servers[role.guild.id].daily_post.role_id == role.id:
            await self.app.store.servers.change(role.guild.id, clear, self.app.clock())

    async def _play(self, reply: Reply, _: PlayDaily) -> None:
        table = new_table(reply, Kind.DAILY, Game(RULES, (reply.seat,)))
        await self.app.screens.post(reply, await self.app.tables.attempt(table))

    def _count_on_the_post(self, _: Table, table: Table) -> None:
        if table.kind in _SHARED_CARDS and table.game.phase is Phase.FINISHED:
            self.app.daily_posts.refresh(table.guild_id)

    async def _share(self, reply: Reply, button: Share) -> None:
        table, dailies = await self.app.tables.get(button.game), self.app.store.dailies
        if await self.app.screens.reopen(reply, table):
            return
        require_user_may_post(reply.interaction)
        reply.expect_public()
        if table.kind not in _SHARED_CARDS or table.day is None or table.game.phase is not Phase.FINISHED:
            raise UnknownButton
        if table.game.seat_of(reply.user_id) is None:
            raise NotYourButton
        result = await self.app.drawing.daily_result(table, table.day)
        if not await dailies.set_shared(table.id, True):
            raise AlreadyShared if result.rank or result.players else ResultCleared
        with in_public(self.app.store, table.guild_id, current()):
            card = _SHARED_CARDS[table.kind](table, result)
        try:
            await reply.send(card, public=True)
        except Undelivered as failure:
            if not failure.may_have_arrived:
                await dailies.set_shared(table.id, False)
            raise
