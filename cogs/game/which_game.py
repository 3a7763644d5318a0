"""This module is `/shutbox board` and `/shutbox stop`, which first work out which game is meant."""

from collections.abc import Sequence
from functools import partial

import discord
from discord import app_commands

from bot.game import exits
from bot.game.errors import GameOver, NotSeated, Refused
from bot.game.game import Phase
from bot.game.party import Party
from bot.game.table import Kind, Table
from bot.ui import picker, refusals, text
from bot.ui.buttons import ChooseGame, ConfirmStop, GameCommand
from bot.ui.layout import View
from bot.ui.words import say
from cogs.game.cards import notices
from cogs.game.messages import TableCog, TableMessages
from cogs.support.app import App
from cogs.support.messages import GameMessages
from cogs.support.permissions import require_user_may_post
from cogs.support.reply import Reply


class WhichGameCog(TableCog):
    """This cog posts a game again or stops it. If several games could be meant, it asks."""

    def __init__(self, app: App, messages: TableMessages, scoreboards: GameMessages[Party]) -> None:
        super().__init__(app, messages)
        self._scoreboards = scoreboards

    async def cog_load(self) -> None:
        self.app.gate.route(ChooseGame, self._chosen)
        self.app.gate.route(ConfirmStop, self._stop_confirmed)

    @app_commands.command(description=picker.BOARD)
    async def board(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            await self._run(reply, GameCommand.BOARD)

    @app_commands.command(description=picker.STOP)
    async def stop(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await self._run(reply, GameCommand.STOP)

    async def _run(self, reply: Reply, command: GameCommand) -> None:
        match self._candidates(reply, command):
            case [game]:
                await self._do(reply, command, game)
            case several:
                labels = notices.menu_labels(
                    several, self.app.store.servers[reply.community_id].calendar.zone
                )
                await reply.send(
                    notices.which_game_card(ChooseGame(reply.user_id, command), labels)
                )

    async def _chosen(self, reply: Reply, menu: ChooseGame) -> None:
        tables, parties = self._here(reply)
        here: list[Table | Party] = [*tables, *parties, *self._private(reply, menu.command)]
        game = next((each for each in here if str(each.id) == reply.choice), None)
        if game is None:
            raise GameOver
        if menu.command is GameCommand.BOARD and game in (*tables, *parties):
            require_user_may_post(reply.interaction)
        await self._do(reply, menu.command, game)

    async def _stop_confirmed(self, reply: Reply, button: ConfirmStop) -> None:
        if not reply.is_moderator:
            raise NotSeated
        table = await self._stop(reply, await self.app.tables.get(button.game))
        await reply.conclude(notices.stopped(table, reply.user_id, moderator=True))

    def _here(self, reply: Reply) -> tuple[list[Table], list[Party]]:
        """Return the channel's public tables, newest first, and its party if it has one."""
        held = self.app.parties.in_channel(reply.channel_id)
        return self.app.tables.in_play.shown_in(reply.channel_id)[::-1], [held] if held else []

    def _private(self, reply: Reply, command: GameCommand) -> list[Table]:
        """The caller's private games in this community that the command reaches."""
        tables = self.app.tables
        return [
            table
            for table in tables.in_play.of_player(reply.user_id)
            if table.community_id == reply.community_id
            and not table.kind.is_public
            and (tables.kind_of(table).can_be_stopped or command is GameCommand.BOARD)
        ]

    def _candidates(self, reply: Reply, command: GameCommand) -> Sequence[Table | Party]:
        """List the games that the command may mean, or refuse if there is none.

        The caller's own tables come first, then whatever holds the channel, and then the rest.
        """
        tables, parties = self._here(reply)
        private = self._private(reply, command)
        if not (tables or parties or private):
            self._refuse_if_unstoppable(reply)
            raise Refused("There is no game in this channel. Use `/shutbox start` to play.")
        own = [table for table in tables if exits.is_playing(table.game, reply.user_id)]
        holder = self.app.tables.in_play.in_slot(reply.channel_id)
        shared: list[Table | Party] = [holder, *parties] if holder else [*parties]
        others = [table for table in tables if table is not holder]
        if command is GameCommand.BOARD:
            return own or [*private, *(shared or others)]
        is_playing_here = any(self._is_at(table, reply.user_id) for table in own)
        own += [
            table
            for table in private
            if table.channel_id == reply.channel_id or not is_playing_here
        ]
        if reply.is_moderator and not is_playing_here:
            # A moderator may end any of them.
            return list({game.id: game for game in (*own, *shared, *others)}.values())
        if not own:
            if not parties:
                self._refuse_if_unstoppable(reply)
            raise Refused(refusals.NOT_MODERATOR) if parties and not holder else NotSeated
        return own

    def _refuse_if_unstoppable(self, reply: Reply) -> None:
        """If the caller has a game that `/shutbox stop` does not reach, say so."""
        for table in self._private(reply, GameCommand.BOARD):
            if table.kind is Kind.PARTY:
                raise Refused(
                    "You are playing in a party, which ends by itself. "
                    "To drop out, press **Give up** "
                    "in each round. `/shutbox board` shows your box again."
                )
            raise Refused(
                "You have a daily game open. It cannot be stopped, because you get one try a day. "
                "It has no result unless you finish it by {clock_time}. "
                "`/shutbox board` shows it again.",
                clock_time=text.time_of_day(table.deadline),
            )

    def _is_at(self, table: Table, user_id: int) -> bool:
        """Whether they are playing it just now, and not over days or by a challenge yet to be
        answered.
        """
        return user_id in table.game.players and not table.kind.is_slow

    async def _do(self, reply: Reply, command: GameCommand, game: Table | Party) -> None:
        reply.game_id = game.id
        if isinstance(game, Table):
            await self._to_table(reply, command, game)
        elif command is GameCommand.BOARD:
            await self._scoreboards.post(reply, game)
        elif reply.is_moderator:
            await self.app.parties.stop(game.id)
            await reply.conclude(
                say("You stopped the party. Nobody wins, and unfinished rounds do not count.")
            )
        else:
            raise Refused(refusals.NOT_MODERATOR)

    async def _to_table(self, reply: Reply, command: GameCommand, table: Table) -> None:
        game = table.game
        user_id = reply.user_id
        is_slow = table.kind.is_slow and game.phase is Phase.PLAYING
        is_own = exits.is_playing(game, user_id)
        if command is GameCommand.BOARD:
            await self.messages.post(reply, table)
        elif is_own and is_slow:
            await _ask(reply, notices.leave_card(table, user_id))
        elif reply.is_moderator and not is_own and (is_slow or (game.boxes and not game.is_group)):
            await _ask(reply, notices.stop_card(table, user_id))
        else:
            table = await self._stop(reply, table)
            await reply.conclude(notices.stopped(table, user_id, moderator=reply.is_moderator))

    async def _stop(self, reply: Reply, table: Table) -> Table:
        stop = partial(
            self.app.tables.kind_of(table).stop, user_id=reply.user_id, moderator=reply.is_moderator
        )
        table = await self.app.tables.act(table.id, lambda game, _: stop(game))
        self.messages.redraw(table)
        return table


async def _ask(reply: Reply, question: View) -> None:
    await (reply.edit(question) if reply.card_id else reply.send(question))
