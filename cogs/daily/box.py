"""Opening the daily box, sharing it or a puzzle, and closing each day.

Its moves are the moves cog's.
"""

import discord
from discord import app_commands

from bot.game.daily import RULES
from bot.game.errors import Refused, UnknownButton
from bot.game.game import Game, Phase
from bot.game.table import Kind
from bot.ui import picker, refusals
from bot.ui.buttons import PlayDaily, Share
from cogs.daily import puzzle_cards
from cogs.daily.box_cards import shared_card
from cogs.daily.drawer import daily_result
from cogs.game.messages import TableCog
from cogs.support.failures import Undelivered
from cogs.support.permissions import require_user_may_post
from cogs.support.reply import Reply, new_table

_SHARED_CARDS = {Kind.DAILY: shared_card, Kind.PUZZLE: puzzle_cards.shared_card}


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
        table = await self.app.tables.get(button.game)
        dailies = self.app.store.dailies
        if await self.messages.reopen(reply, table):
            return
        require_user_may_post(reply.interaction)
        reply.expect_public()
        if (
            table.kind not in _SHARED_CARDS
            or table.day is None
            or table.game.phase is not Phase.FINISHED
        ):
            raise UnknownButton
        if table.game.seat_of(reply.user_id) is None:
            raise Refused(refusals.NOT_YOURS)
        result = await daily_result(self.app, table, table.day)
        if not await dailies.set_shared(table.id, True):
            raise (
                Refused("You have already shared this result.")
                if result.rank or result.players
                else Refused(
                    "An admin has cleared this result, so it cannot be shared. Come back tomorrow."
                )
            )
        with self.app.in_answer(reply, public=True):
            card = _SHARED_CARDS[table.kind](table, result)
        try:
            await reply.send(card, public=True)
        except Undelivered as failure:
            if not failure.may_have_arrived:
                await dailies.set_shared(table.id, False)
            raise
