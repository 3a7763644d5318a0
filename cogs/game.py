"""The table: opening one, every click on it, moving it and leaving it."""

import discord
from discord import app_commands

from bot.game import exits, lobby, turns
from bot.game.errors import NoGameHere, Refusal, UnknownButton
from bot.game.game import MAX_ROUNDS, Game, Level, Rules
from bot.game.table import Kind, Table
from bot.tables import Action
from bot.ui import notices
from bot.ui.buttons import Move, PlayAgain, Verb
from bot.ui.help import help_card
from cogs.support._options import MODE_CHOICES
from cogs.support.app import AppCog
from cogs.support.reply import Reply


class GameCog(AppCog):
    async def cog_load(self) -> None:
        self.app.gate.route(Move, self._move)
        self.app.gate.route(PlayAgain, self._play_again)

    @app_commands.command(description="Open a table in this channel, to play alone or with friends")
    @app_commands.describe(
        mode="Which rules to play by",
        rounds="How many boxes each player gets (default 1)",
        instant_win="Shutting the box wins the game on the spot (default no)",
    )
    @app_commands.choices(mode=MODE_CHOICES)
    async def start(
        self,
        interaction: discord.Interaction,
        mode: str | None = None,
        rounds: app_commands.Range[int, 1, MAX_ROUNDS] = 1,
        instant_win: bool = False,
    ) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            game = Game(Rules(self.app.mode(reply.guild_id, mode), rounds, instant_win), (reply.seat,))
            await self._open(reply, Kind.PUBLIC, game)

    @app_commands.command(description="Play a private game with hints, which counts nowhere")
    @app_commands.describe(mode="Which rules to play by")
    @app_commands.choices(mode=MODE_CHOICES)
    async def practice(self, interaction: discord.Interaction, mode: str | None = None) -> None:
        async with self.app.gate.answering(interaction) as reply:
            game = Game(Rules(self.app.mode(reply.guild_id, mode)), (reply.seat,))
            await self._open(
                reply, Kind.PRACTICE, lobby.start(game, reply.user_id, self.app.chance), replacing=True
            )

    @app_commands.command(description="Bring the table down to the bottom of the channel")
    async def board(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            await self.app.screens.post(reply, self._table_here(reply))

    @app_commands.command(description="Close your lobby or leave your game; moderators can end any game")
    async def stop(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            moderator = interaction.permissions.manage_messages
            table = await self.app.tables.act(
                self._table_here(reply).id,
                lambda game, _: exits.stop(game, reply.user_id, moderator=moderator),
            )
            self.app.screens.redraw(table)
            await reply.send(notices.stopped(table, reply.user_id, moderator=moderator))

    @app_commands.command(description="Learn the game in half a minute")
    async def help(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await reply.send(help_card(self.app.drawing.art))

    async def _move(self, reply: Reply, move: Move) -> None:
        tables, message = self.app.tables, reply.interaction.message
        action = _action(move, reply)
        table = await tables.get(move.game)
        if tables.kind_of(table).is_public and message and message.id != table.message_id:
            # A copy newer than the saved one is the table's home: Discord's word of it was lost.
            table = await tables.posted(table.id, message.id)
            if message.id != table.message_id:
                await reply.edit(notices.moved_card(table))
                return
        # Lobby clicks cross all the time. These are safe to repeat, so they work whatever lobby was seen.
        revision = None if move.verb in (Verb.JOIN, Verb.LEAVE, Verb.START) else move.revision
        try:
            table = await tables.act(table.id, action, revision)
        except Refusal:
            table = await tables.get(table.id)
            if table.revision == move.revision or _lost_a_seat(move, table, reply.user_id):
                raise
        await self.app.screens.update(reply, table)

    async def _play_again(self, reply: Reply, button: PlayAgain) -> None:
        old = await self.app.tables.get(button.game)
        await self._open(reply, old.kind, self.app.tables.kind_of(old).again(old, reply.seat))

    async def _open(self, reply: Reply, kind: Kind, game: Game, *, replacing: bool = False) -> None:
        reply.game_id = reply.interaction.id
        table = Table.at(reply.place, reply.interaction.id, kind, game)
        await self.app.screens.post(reply, await self.app.tables.open(table, replacing=replacing))

    def _table_here(self, reply: Reply) -> Table:
        table = self.app.tables.in_channel(reply.channel_id)
        if table is None:
            raise NoGameHere
        reply.game_id = table.id
        return table


def _lost_a_seat(move: Move, table: Table, user_id: int) -> bool:
    """Whether the table filled up or started first. A silent redraw would look like a seat won."""
    return move.verb is Verb.JOIN and not table.game.is_over and table.game.seat_of(user_id) is None


def _action(move: Move, reply: Reply) -> Action:
    user = reply.user_id
    try:
        match move.verb:
            case Verb.FLIP:
                tiles = frozenset(map(int, move.detail.split("+")))
                return lambda game, dice: turns.flip(game, user, tiles, dice)
            case Verb.ROLL:
                count = int(move.detail)
                return lambda game, dice: turns.roll(game, user, count, dice)
            case Verb.GIVE_UP:
                return lambda game, _: turns.give_up(game, user)
            case Verb.JOIN:
                return lambda game, _: lobby.join(game, reply.seat)
            case Verb.LEAVE:
                return lambda game, _: lobby.leave(game, user)
            case Verb.START:
                return lambda game, dice: lobby.start(game, user, dice)
            case Verb.ADD_BOT:
                return lambda game, _: lobby.add_bot(game, user)
            case Verb.SET_LEVEL:
                level = Level(move.detail)
                return lambda game, _: lobby.set_level(game, user, level)
            case Verb.REMOVE_BOT:
                return lambda game, _: lobby.remove_bot(game, user)
    except ValueError:
        raise UnknownButton from None
