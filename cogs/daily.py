"""The daily box: opening it, and sharing the result. Its moves are the game cog's."""

import discord
from discord import app_commands

from bot.game.errors import AlreadyShared, NotYourButton, ResultCleared, UnknownButton
from bot.game.game import Phase
from bot.ui import _commands
from bot.ui.buttons import Share
from bot.ui.daily import shared_card
from cogs.support._failures import Undelivered
from cogs.support.app import AppCog
from cogs.support.reply import Reply


class DailyCog(AppCog):
    async def cog_load(self) -> None:
        self.app.gate.route(Share, self._share)

    @app_commands.command(description=_commands.DAILY)
    async def daily(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            where = (interaction.id, reply.guild_id, reply.channel_id)
            table = await self.app.tables.open_daily(
                *where, reply.user_id, reply.seat.name, reply.place.venue
            )
            await self.app.screens.post(reply, table)

    async def _share(self, reply: Reply, button: Share) -> None:
        table, dailies = await self.app.tables.get(button.game), self.app.store.dailies
        if table.day is None or table.game.phase is not Phase.FINISHED:
            raise UnknownButton
        if table.game.seat_of(reply.user_id) is None:
            raise NotYourButton
        result = await self.app.drawing.daily_result(table, table.day)
        if not await dailies.set_shared(table.id, True):
            raise AlreadyShared if result.rank else ResultCleared
        reply.expect_public()
        try:
            await reply.send(shared_card(table, result), public=True)
        except Undelivered as failure:
            if not failure.may_have_arrived:
                await dailies.set_shared(table.id, False)
            raise
