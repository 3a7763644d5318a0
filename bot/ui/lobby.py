"""The lobby, and a challenge that awaits its answer."""

from collections.abc import Mapping

from discord import ButtonStyle

from bot.game import lobby
from bot.game.game import MAX_SEATS, Level
from bot.game.place import Venue
from bot.game.rules import CLASSIC
from bot.game.table import Table
from bot.ui import _modes, scorepad, text
from bot.ui._looks import LOOKS
from bot.ui._names import LEVELS
from bot.ui._words import say, translatable
from bot.ui.buttons import Move, OpenHelp, Verb
from bot.ui.emoji import Art
from bot.ui.heading import heading
from bot.ui.layout import Accent, Button, Part, View, button, card, lines, rows, rule

_STYLES = {
    Level.EASY: translatable("{bot} flips at random. Change it:"),
    Level.STEADY: translatable("{bot} flips its highest tile. Change it:"),
    Level.PERFECT: translatable("{bot} never makes a mistake. Change it:"),
}


def lobby_card(
    table: Table,
    art: Art,
    *,
    guests_may_start_at: float = 0,
    tally: Mapping[int, int] | None = None,
    pings: bool = True,
) -> View:
    """`tally` holds each player's wins in the games that this is a rematch of."""
    game = table.game
    host, is_full = lobby.host(game), len(game.seats) == MAX_SEATS
    names = [text.seat_name(game, n) for n in range(len(game.seats))]
    seats = [
        say("{name} · host", name=name) if seat is host else name
        for name, seat in zip(names, game.seats, strict=True)
    ]
    if game.is_group:
        prompt = say(
            "The host presses Start. Anyone seated may, from {time}.",
            time=f"<t:{round(guests_may_start_at)}:T>",
        )
    elif table.place.venue is Venue.DM:
        prompt = say("Press Start to play alone, or add a bot first.")
    else:
        prompt = say("Press Start to play alone, or wait for friends.")
    title = say("Rematch: who's in?") if tally else say("Who's playing?")
    add_bot = _move(table, say("Add bot"), Verb.ADD_BOT, disabled=is_full)
    return card(
        Accent.WOOD,
        lines(heading(table), f"### {title}", *_rules(table, art, pings)),
        rule(),
        lines(
            f"**{say('{taken} of {seats} seats taken', taken=len(seats), seats=MAX_SEATS)}**",
            *seats,
            scorepad.tally(game, tally or {}),
            text.small(prompt),
            text.small(say("Lobby closes {time}", time=text.relative(table.deadline))),
        ),
        *rows(
            _move(table, say("Join"), Verb.JOIN, ButtonStyle.primary, disabled=is_full),
            _move(table, say("Leave"), Verb.LEAVE),
            _move(table, say("Start"), Verb.START, ButtonStyle.success),
        ),
        *rows(add_bot, button(say("How to play"), OpenHelp())),
        *_bot_controls(table),
    )


def challenge_card(table: Table, art: Art, *, unpinged: bool = False, pings: bool = True) -> View:
    game = table.game
    challenger, opponent = text.seat_name(game, 0), text.seat_name(game, 1)
    return card(
        Accent.WOOD,
        lines(
            heading(table),
            f"### {say('{challenger} challenges {opponent}', challenger=challenger, opponent=opponent)}",
            say("{mention}, do you accept?", mention=f"<@{game.seats[1].user_id}>"),
            *_rules(table, art, pings),
            text.small(say("No ping this time: they had one within the hour.")) if unpinged else None,
            text.small(say("The challenge lapses {time}", time=text.relative(table.deadline))),
        ),
        *rows(
            _move(table, say("Accept"), Verb.ACCEPT, ButtonStyle.success),
            _move(table, say("Decline"), Verb.DECLINE),
        ),
        *rows(_move(table, say("Withdraw"), Verb.WITHDRAW), button(say("How to play"), OpenHelp())),
    )


def _rules(table: Table, art: Art, pings: bool) -> list[str | None]:
    mode, is_slow = table.game.rules.mode, LOOKS[table.kind].needs_pings
    return [
        art.box(mode, mode.full),
        _modes.rules(mode),
        say("Open tiles count against you. **Lowest score wins.**"),
        text.small(_modes.summary(mode)) if mode is not CLASSIC else None,
        text.small(say("Shutting the box wins on the spot.")) if table.game.rules.instant_win else None,
        text.small(say("Each turn may take 24 hours.")) if is_slow else None,
        text.small(no_pings(table, pings)),
    ]


def no_pings(table: Table, pings: bool = True) -> str | None:
    """`pings` is False if the server has turned them off, or the bot may not post in the channel."""
    is_missed = LOOKS[table.kind].needs_pings and not (pings and table.place.may_post)
    return say("The bot cannot ping anyone here, so check back for your turn.") if is_missed else None


def _move(
    table: Table,
    label: str,
    verb: Verb,
    style: ButtonStyle = ButtonStyle.secondary,
    *,
    disabled: bool = False,
) -> Button:
    return button(label, Move(table.id, table.revision, verb), style, disabled=disabled)


def _bot_controls(table: Table) -> list[Part]:
    newest = lobby.newest_bot(table.game)
    level = None if newest is None else table.game.seats[newest].level
    if newest is None or level is None:
        return []
    levels = [
        button(
            say(label),
            Move(table.id, table.revision, Verb.SET_LEVEL, each),
            ButtonStyle.primary if each is level else ButtonStyle.secondary,
        )
        for each, label in LEVELS.items()
    ]
    return [
        lines(text.small(say(_STYLES[level], bot=text.seat_name(table.game, newest)))),
        *rows(*levels, _move(table, say("Remove bot"), Verb.REMOVE_BOT)),
    ]
