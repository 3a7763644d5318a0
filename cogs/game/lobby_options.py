"""`Options` in a lobby: the host changes its rules and its bots."""

from dataclasses import replace

from bot.game import lobby
from bot.game.errors import UnknownButton
from bot.game.game import Game, Level, Seat
from bot.game.rules import MODES, Dice
from bot.ui.buttons import LobbyOption, Option
from cogs.game.cards.lobby import options_card
from cogs.game.messages import TableCog
from cogs.support.reply import Reply


class LobbyOptionsCog(TableCog):
    async def cog_load(self) -> None:
        self.app.gate.route(LobbyOption, self._choose)

    async def _choose(self, reply: Reply, menu: LobbyOption) -> None:
        def change(game: Game, _: Dice) -> Game:
            lobby.require_host(game, reply.user_id)
            return game if menu.option is Option.OPEN else _changed(game, menu.option, reply.choice)

        table = await self.app.tables.act(menu.game, change)
        if menu.option is Option.OPEN:
            await reply.send(options_card(table))
        else:
            self.messages.redraw(table)
            await reply.edit(options_card(table))


def _changed(game: Game, option: Option, choice: str) -> Game:
    match option:
        case Option.MODE if choice in MODES:
            return replace(game, rules=replace(game.rules, mode=MODES[choice]))
        case Option.ROUNDS if choice.isdecimal():
            return replace(game, rules=replace(game.rules, rounds=int(choice)))
        case Option.INSTANT_WIN:
            return replace(game, rules=replace(game.rules, instant_win=choice == "1"))
        case Option.BOTS if choice in list(Level):
            return lobby.join(game, Seat(level=Level(choice)))
        case Option.BOTS:  # by its level, as the seats shift when someone leaves
            alike = [n for n, seat in enumerate(game.seats) if seat.level == choice.partition(":")[0]]
            return replace(
                game, seats=tuple(seat for n, seat in enumerate(game.seats) if n not in alike[-1:])
            )
    raise UnknownButton
