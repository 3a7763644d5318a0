"""This module has the commands that open a table: `/shutbox start` and `/shutbox practice`."""

import discord
from discord import app_commands

from bot.game import lobby, turns
from bot.game.errors import GameOver, Refused
from bot.game.game import MAX_ROUNDS, Game, Phase, Rules, Seat
from bot.game.rules import Dice
from bot.game.table import Kind, SlotTaken, Table, Venue
from bot.ui import picker, refusals
from bot.ui.buttons import OpenTable, PlaySolo, ShowGame
from cogs.game.cards.lobby import busy_card, own_game_card
from cogs.game.messages import TableCog, TableMessages
from cogs.game.pings import PingsCog
from cogs.support.app import MODE_CHOICES, App
from cogs.support.permissions import require_user_may_post
from cogs.support.reply import Reply, new_table

_PACES = {"live": Kind.PUBLIC, "relaxed": Kind.RELAXED}


class GameCog(TableCog):
    """This cog opens lobbies, challenges, solo games and practice games."""

    def __init__(self, app: App, messages: TableMessages, pings: PingsCog) -> None:
        super().__init__(app, messages)
        self._pings = pings

    async def cog_load(self) -> None:
        self.app.gate.route(OpenTable, self._open_table)
        self.app.gate.route(PlaySolo, self._play_solo)
        self.app.gate.route(ShowGame, self._show)

    @app_commands.command(description=picker.START)
    @app_commands.describe(
        mode=picker.MODE,
        rounds=picker.ROUNDS,
        instant_win=picker.INSTANT_WIN,
        opponent=picker.OPPONENT,
        pace=picker.PACE,
    )
    @app_commands.choices(
        mode=MODE_CHOICES,
        pace=[app_commands.Choice(name=name, value=pace) for pace, name in picker.PACES.items()],
    )
    async def start(
        self,
        interaction: discord.Interaction,
        mode: str | None = None,
        rounds: app_commands.Range[int, 1, MAX_ROUNDS] = 1,
        instant_win: bool = False,
        opponent: discord.User | None = None,
        pace: str = "live",
    ) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            if pace not in _PACES:
                raise Refused(refusals.OUT_OF_DATE)
            game = Game(
                Rules(self.app.mode(reply.community_id, mode), rounds, instant_win), (reply.seat,)
            )
            await self._open_lobby(reply, _PACES[pace], game, opponent)

    @app_commands.command(description=picker.PRACTICE)
    @app_commands.describe(mode=picker.MODE)
    @app_commands.choices(mode=MODE_CHOICES)
    async def practice(self, interaction: discord.Interaction, mode: str | None = None) -> None:
        async with self.app.gate.answering(interaction) as reply:
            game = Game(Rules(self.app.mode(reply.community_id, mode)), (reply.seat,))
            game = lobby.start(game, reply.user_id, self.app.chance)
            await self.messages.post(
                reply, await self._open(reply, Kind.PRACTICE, game, replacing=True)
            )

    async def _open(
        self, reply: Reply, kind: Kind, game: Game, *, replacing: bool = False
    ) -> Table:
        return await self.app.tables.open(new_table(reply, kind, game), replacing=replacing)

    async def _open_lobby(
        self, reply: Reply, kind: Kind, game: Game, opponent: discord.User | None = None
    ) -> None:
        try:
            if opponent:
                await self._challenge(reply, kind, game, opponent)
            else:
                await self.messages.post(reply, await self._open(reply, kind, game))
        except SlotTaken as taken:
            await reply.send(busy_card(taken.table, reply.user_id, game.rules))

    async def _open_table(self, reply: Reply, button: OpenTable) -> None:
        require_user_may_post(reply.interaction)
        reply.expect_public()
        rules = Rules(self.app.mode(reply.community_id, button.mode or None))
        await self._open_lobby(reply, Kind.PUBLIC, Game(rules, (reply.seat,)))

    async def _play_solo(self, reply: Reply, button: PlaySolo) -> None:
        require_user_may_post(reply.interaction)
        rules = Rules(
            self.app.mode(reply.community_id, button.mode), button.rounds, bool(button.instant_win)
        )
        game = lobby.start(Game(rules, (reply.seat,)), reply.user_id, self.app.chance)
        try:
            await self.messages.post(reply, await self._open(reply, Kind.PUBLIC, game))
        except SlotTaken as taken:
            await reply.send(own_game_card(taken.table))

    async def _show(self, reply: Reply, button: ShowGame) -> None:
        def close_if_alone(game: Game, _: Dice) -> Game:
            return (
                turns.close(game)
                if game.phase is Phase.LOBBY and game.players == {reply.user_id}
                else game
            )

        require_user_may_post(reply.interaction)
        table = await self.app.tables.get(button.game)
        if table.game.is_over:
            raise GameOver
        if button.lobby:
            self.messages.redraw(await self.app.tables.act(button.lobby, close_if_alone))
        await self.messages.post(reply, table)

    async def _challenge(
        self, reply: Reply, kind: Kind, game: Game, opponent: discord.abc.User
    ) -> None:
        if opponent.bot:
            raise Refused("A bot account cannot play. Leave out `opponent`, and press **Add bot**.")
        game = lobby.challenge(game, Seat(opponent.id, opponent.display_name))
        if reply.place.venue is Venue.DM:
            raise Refused(refusals.NOBODY_ELSE_HERE)
        if reply.place.venue is Venue.SERVER and not isinstance(opponent, discord.Member):
            raise Refused("That person is not in this server, so they cannot answer.")
        if isinstance(opponent, discord.Member):
            _require_able_to_answer(opponent)
        await self._pings.post_challenge(reply, await self._open(reply, kind, game))


def _require_able_to_answer(opponent: discord.Member) -> None:
    """Refuse a challenge that would hold the channel with no chance of an answer."""
    allowed = opponent.resolved_permissions  # Discord sends them for this channel
    if allowed is not None and not (allowed.view_channel or allowed.administrator):
        raise Refused(
            "That person cannot see this channel, so they cannot answer. "
            "Challenge them in a channel that you share."
        )
    if opponent.is_timed_out():
        raise Refused("That person is on a timeout in this server, so they cannot answer.")
