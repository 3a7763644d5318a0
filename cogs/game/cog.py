"""The commands that open a table, move it, leave it and explain it."""

import discord
from discord import app_commands

from bot.game import lobby, turns
from bot.game.chance import Dice
from bot.game.errors import ChallengedBot, GameOver, NobodyElseHere, NotInServer, PlaceTaken, UnknownCommand
from bot.game.game import MAX_ROUNDS, Game, Phase, Rules, Seat
from bot.game.place import Venue
from bot.game.rules import CLASSIC
from bot.game.table import Kind, Table
from bot.ui import picker
from bot.ui.buttons import (
    ChooseGame,
    ConfirmStop,
    Errand,
    HelpOn,
    HelpPage,
    HelpTab,
    OpenHelp,
    PlaySolo,
    ShowGame,
    Topic,
)
from cogs.game.cards.busy import busy_card, own_game_card
from cogs.game.cards.help import help_card
from cogs.game.which_game import WhichGame
from cogs.support.app import App, AppCog
from cogs.support.opening import new_table
from cogs.support.options import MODE_CHOICES
from cogs.support.permissions import require_user_may_post
from cogs.support.reply import Reply

_PACES = {"live": Kind.PUBLIC, "relaxed": Kind.RELAXED}


class GameCog(AppCog):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._which_game = WhichGame(app)

    async def cog_load(self) -> None:
        gate = self.app.gate
        gate.route(ChooseGame, self._which_game.chosen)
        gate.route(ConfirmStop, self._which_game.stop_confirmed)
        gate.route(PlaySolo, self._play_solo)
        gate.route(ShowGame, self._show)
        gate.route(OpenHelp, lambda reply, _: self._help_on(reply, HelpOn(Topic.RULES, CLASSIC.name)))
        gate.route(HelpOn, self._help_on)
        gate.route(HelpTab, self._help_on)
        gate.route(HelpPage, lambda reply, page: self._help_on(reply, HelpTab(page.topic, CLASSIC.name)))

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
                raise UnknownCommand
            game = Game(Rules(self.app.mode(reply.guild_id, mode), rounds, instant_win), (reply.seat,))
            try:
                if opponent:
                    await self._challenge(reply, _PACES[pace], game, opponent)
                else:
                    await self.app.screens.post(reply, await self._open(reply, _PACES[pace], game))
            except PlaceTaken as taken:
                await reply.send(busy_card(taken.table, reply.user_id, game.rules))

    @app_commands.command(description=picker.PRACTICE)
    @app_commands.describe(mode=picker.MODE)
    @app_commands.choices(mode=MODE_CHOICES)
    async def practice(self, interaction: discord.Interaction, mode: str | None = None) -> None:
        async with self.app.gate.answering(interaction) as reply:
            game = Game(Rules(self.app.mode(reply.guild_id, mode)), (reply.seat,))
            game = lobby.start(game, reply.user_id, self.app.chance)
            await self.app.screens.post(reply, await self._open(reply, Kind.PRACTICE, game, replacing=True))

    @app_commands.command(description=picker.BOARD)
    async def board(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction, public=True) as reply:
            await self._which_game.run(reply, Errand.BOARD)

    @app_commands.command(description=picker.STOP)
    async def stop(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await self._which_game.run(reply, Errand.STOP)

    @app_commands.command(description=picker.HELP)
    async def help(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await reply.send(help_card(self.app.drawing.art, invite=True, about=self.app.about))

    async def _help_on(self, reply: Reply, page: HelpOn) -> None:
        mode = self.app.mode(reply.guild_id, page.mode)
        card = help_card(self.app.drawing.art, page.topic, mode, about=self.app.about)
        await (reply.edit(card) if isinstance(page, HelpTab) else reply.send(card))

    async def _open(self, reply: Reply, kind: Kind, game: Game, *, replacing: bool = False) -> Table:
        return await self.app.tables.open(new_table(reply, kind, game), replacing=replacing)

    async def _play_solo(self, reply: Reply, button: PlaySolo) -> None:
        require_user_may_post(reply.interaction)
        rules = Rules(self.app.mode(reply.guild_id, button.mode), button.rounds, bool(button.instant_win))
        game = lobby.start(Game(rules, (reply.seat,)), reply.user_id, self.app.chance)
        try:
            await self.app.screens.post(reply, await self._open(reply, Kind.PUBLIC, game))
        except PlaceTaken as taken:
            await reply.send(own_game_card(taken.table))

    async def _show(self, reply: Reply, button: ShowGame) -> None:
        def close_if_alone(game: Game, _: Dice) -> Game:
            return (
                turns.close(game) if game.phase is Phase.LOBBY and game.players == {reply.user_id} else game
            )

        require_user_may_post(reply.interaction)
        table = await self.app.tables.get(button.game)
        if table.game.is_over:
            raise GameOver
        if button.lobby:
            self.app.screens.redraw(await self.app.tables.act(button.lobby, close_if_alone))
        await self.app.screens.post(reply, table)

    async def _challenge(self, reply: Reply, kind: Kind, game: Game, opponent: discord.abc.User) -> None:
        if opponent.bot:
            raise ChallengedBot
        game = lobby.challenge(game, Seat(opponent.id, opponent.display_name))
        if reply.place.venue is Venue.DM:
            raise NobodyElseHere
        if reply.place.venue is Venue.SERVER and not isinstance(opponent, discord.Member):
            raise NotInServer
        await self.app.pings.post_challenge(reply, await self._open(reply, kind, game))
