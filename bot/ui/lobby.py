"""The lobby."""

from discord import ButtonStyle

from bot.game import lobby
from bot.game.game import MAX_SEATS, Level
from bot.game.rules import CLASSIC
from bot.game.table import Table
from bot.ui import text
from bot.ui.buttons import Move, Verb
from bot.ui.emoji import Art
from bot.ui.heading import heading
from bot.ui.layout import Accent, Button, Part, View, button, card, lines, rows, rule

_LEVELS = {
    Level.EASY: "flips at random",
    Level.STEADY: "flips its highest tile",
    Level.PERFECT: "never makes a mistake",
}


def lobby_card(table: Table, art: Art) -> View:
    game, mode = table.game, table.game.rules.mode
    host, is_full = lobby.host(game), len(game.seats) == MAX_SEATS
    seats = [text.seat_name(game, n) + " · host" * (seat is host) for n, seat in enumerate(game.seats)]
    prompt = "Start alone, or wait for friends" if len(seats) == 1 else "The host presses Start"

    def move(verb: Verb) -> Move:
        return Move(table.id, table.revision, verb)

    return card(
        Accent.WOOD,
        lines(
            heading(table),
            "### Who's playing?",
            art.box(mode, mode.full, "# "),
            "Flip tiles to match the dice.",
            "Lowest score wins.",
            f"-# {mode.name.capitalize()}: {mode.summary}" if mode is not CLASSIC else None,
            "-# Shutting the box wins on the spot." if game.rules.instant_win else None,
        ),
        rule(),
        lines(
            f"**{len(seats)} of {MAX_SEATS} seats taken**",
            *seats,
            f"-# {prompt}",
            f"-# Lobby closes {text.relative(table.deadline)}",
        ),
        *rows(
            button("Join", move(Verb.JOIN), ButtonStyle.primary, disabled=is_full),
            button("Leave", move(Verb.LEAVE)),
            button("Start", move(Verb.START), ButtonStyle.success),
        ),
        *_bot_controls(table, button("Add bot", move(Verb.ADD_BOT), disabled=is_full)),
    )


def _bot_controls(table: Table, add: Button) -> list[Part]:
    newest = lobby.newest_bot(table.game)
    level = None if newest is None else table.game.seats[newest].level
    if newest is None or level is None:
        return rows(add)
    levels = [
        button(
            each.capitalize(),
            Move(table.id, table.revision, Verb.SET_LEVEL, each),
            ButtonStyle.primary if each is level else ButtonStyle.secondary,
        )
        for each in Level
    ]
    return [
        *rows(add, button("Remove bot", Move(table.id, table.revision, Verb.REMOVE_BOT))),
        lines(f"-# {text.seat_name(table.game, newest)} {_LEVELS[level]}. Change it:"),
        *rows(*levels),
    ]
