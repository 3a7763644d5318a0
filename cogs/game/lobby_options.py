"""This module is the `Options` button, with which a lobby's host changes its rules and its bots."""

from contextlib import suppress
from dataclasses import replace

import discord

from bot.game import lobby
from bot.game.errors import AlreadyStarted, GameOver, UnknownButton
from bot.game.game import Game, Level, Phase, Seat
from bot.game.rules import MODES, Dice
from bot.game.table import Table
from bot.recent import Recent
from bot.ui.buttons import LobbyOption, Option
from bot.ui.refusals import explain
from cogs.game.cards.lobby import options_card
from cogs.game.messages import TableCog, TableMessages
from cogs.support.app import App
from cogs.support.editor import TOKEN_SECONDS
from cogs.support.failures import Undelivered, delivering
from cogs.support.reply import Reply


class LobbyOptionsCog(TableCog):
    """This cog shows the host a private card of menus, and deletes it when the lobby ends."""

    def __init__(self, app: App, messages: TableMessages) -> None:
        super().__init__(app, messages)
        self._cards = Recent[int, dict[int, discord.Interaction]](seconds=TOKEN_SECONDS)
        """For each lobby, its open cards of options, with the interaction that can delete each."""

    async def cog_load(self) -> None:
        self.app.gate.route(LobbyOption, self._choose)
        self.app.tables.watchers.append(self._clear_away)

    async def _choose(self, reply: Reply, menu: LobbyOption) -> None:
        def change(game: Game, _: Dice) -> Game:
            lobby.require_host(game, reply.user_id)
            return game if menu.option is Option.OPEN else _changed(game, menu.option, reply.choice)

        if menu.option is Option.OPEN:
            card_id = (
                await reply.send(options_card(await self.app.tables.act(menu.game, change))) or 0
            )
        else:
            try:
                table = await self.app.tables.act(menu.game, change)
            except (
                AlreadyStarted,
                GameOver,
            ) as refusal:
                # The card was out of reach when its lobby ended.
                await reply.conclude(explain(refusal))
                return
            self.messages.redraw(table)
            await reply.edit(options_card(table))
            card_id = reply.card_id
        if reply.is_original:
            self._cards[menu.game] = (self._cards.get(menu.game) or {}) | {
                card_id: reply.interaction
            }

    def _clear_away(self, before: Table, after: Table) -> None:
        async def delete(card: discord.Interaction) -> None:
            with suppress(Undelivered), delivering():  # its host may have dismissed it
                await card.delete_original_response()

        if before.game.phase is Phase.LOBBY and after.game.phase is not Phase.LOBBY:
            for card in (self._cards.get(after.id) or {}).values():
                self.app.background.start(delete(card), "clearing away the options", after.id)
            self._cards.forget(after.id)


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
            alike = [
                n for n, seat in enumerate(game.seats) if seat.level == choice.partition(":")[0]
            ]
            return replace(
                game, seats=tuple(seat for n, seat in enumerate(game.seats) if n not in alike[-1:])
            )
    raise UnknownButton
