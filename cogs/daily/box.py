"""This module opens the daily box, shares the result of any daily game, and settles each day.

The box's moves are handled by `cogs.game.moves`, like any other game's.
"""

import discord
from discord import app_commands

from bot.game.daily import DAILY_GAMES, RULES
from bot.game.errors import Refused, UnknownButton
from bot.game.game import Game, Phase
from bot.game.table import Kind
from bot.ui import picker, refusals
from bot.ui.buttons import PlayDaily, Share
from cogs.daily.drawer import DailyDrawer
from cogs.game.messages import TableCog
from cogs.support.failures import Undelivered
from cogs.support.permissions import require_user_may_post
from cogs.support.reply import Reply, new_table


class DailyCog(TableCog):
    """This cog opens the daily box, shares results, and settles each day's points."""

    async def cog_load(self) -> None:
        self.app.gate.route(Share, self._share)
        self.app.gate.route(PlayDaily, self._play)
        self.every(60, self.app.tables.close_days, "closing the day")

    @app_commands.command(description=picker.DAILY)
    async def daily(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await self._play(reply, PlayDaily())

    async def _play(self, reply: Reply, _: PlayDaily) -> None:
        table = new_table(reply, Kind.DAILY, Game(RULES, (reply.seat,)))
        await self.messages.post(reply, await self.app.tables.attempt(table))

    async def _share(self, reply: Reply, button: Share) -> None:
        dailies = self.app.store.dailies
        table = await self.app.tables.get(button.game)
        if await self.messages.reopen(reply, table):
            return
        require_user_may_post(reply.interaction)
        reply.expect_public()
        drawer = self.messages.drawers[table.kind]
        is_result = table.kind in DAILY_GAMES and table.game.phase is Phase.FINISHED
        if not (is_result and table.day and isinstance(drawer, DailyDrawer)):
            raise UnknownButton
        if table.game.seat_of(reply.user_id) is None:
            raise Refused(refusals.NOT_YOURS)
        with self.app.in_answer(reply, public=True):
            card = await drawer.shared_card(table)
        if not await dailies.set_shared(table.id, True):
            if await dailies.finished_game(
                table.community_id, table.day, reply.user_id, table.kind
            ):
                raise Refused("You have already shared this result.")
            raise Refused(
                "An admin has cleared this result, so it cannot be shared. Come back tomorrow."
            )
        try:
            await reply.send(card, public=True)
        except Undelivered as failure:
            if not failure.may_have_arrived:
                await dailies.set_shared(table.id, False)
            raise
