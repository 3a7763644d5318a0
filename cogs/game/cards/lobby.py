"""These cards come before a game: the lobby, its options, a challenge, and a busy channel."""

from collections.abc import Mapping

from discord import ButtonStyle

from bot.game import lobby
from bot.game.errors import translatable
from bot.game.game import MAX_ROUNDS, MAX_SEATS, Level, Phase, Rules
from bot.game.rules import CLASSIC
from bot.game.table import SlotTaken, Table, Venue
from bot.ui import modes, text
from bot.ui.buttons import (
    HelpOn,
    LobbyOption,
    Move,
    Option,
    PlaySolo,
    ShowGame,
    TakeSeat,
    Topic,
    Verb,
)
from bot.ui.emoji import Art
from bot.ui.layout import Accent, Button, Part, View, button, card, gap, lines, menu, rows, rule
from bot.ui.looks import heading
from bot.ui.names import seat_name, seat_names
from bot.ui.refusals import explain
from bot.ui.words import plural, say
from cogs.game.cards import scorepad


def lobby_card(
    table: Table,
    art: Art,
    *,
    tally: Mapping[int, int] | None = None,
    pings: bool = True,
    teach: bool = True,
) -> View:
    """`tally` holds each player's wins in the games that this is a rematch of.

    `teach` adds the rules.
    """
    game = table.game
    host = lobby.host(game)
    is_full = len(game.seats) == MAX_SEATS
    names = [seat_name(game, n) for n in range(len(game.seats))]
    seats = [
        say("{name} · host", name=name) if seat is host else name
        for name, seat in zip(names, game.seats, strict=True)
    ]
    if game.is_group:
        prompt = say("The host presses **Start**. If they are away for a minute, any player can.")
    elif table.place.venue is Venue.DM:
        prompt = say("Press **Start** to play alone, or add a bot first.")
    else:
        prompt = say("Press **Start** to play alone, or wait for friends to join.")
    title = say("Who wants a rematch?") if tally else say("Who's playing?")
    taken = say("{taken} of {seats} seats taken", taken=len(seats), seats=MAX_SEATS)
    return card(
        Accent.WOOD,
        lines(heading(table), f"### {title}", *_rules(table, art, pings, teach)),
        rule(),
        lines(
            *seats,
            text.small(scorepad.tally(game, tally or {})),
            text.small(taken),
            text.small(
                say(
                    "This lobby closes {relative_time}.",
                    relative_time=text.relative(table.deadline),
                )
            ),
            text.small(prompt) if teach else None,
        ),
        gap(),
        *rows(
            _move(table, say("Join"), Verb.JOIN, ButtonStyle.primary, disabled=is_full),
            _move(table, say("Leave"), Verb.LEAVE),
            _move(table, say("Start"), Verb.START, ButtonStyle.success),
        ),
        *rows(
            _move(table, say("Add bot"), Verb.ADD_BOT, disabled=is_full),
            button(say("Options"), LobbyOption(table.id, Option.OPEN)),
            _how_to_play(table),
        ),
    )


def challenge_card(
    table: Table,
    art: Art,
    *,
    unpinged: bool = False,
    tally: Mapping[int, int] | None = None,
    pings: bool = True,
    teach: bool = True,
) -> View:
    game = table.game
    challenger = seat_name(game, 0)
    opponent = seat_name(game, 1)
    title = say("{challenger} challenges {opponent}", challenger=challenger, opponent=opponent)
    return card(
        Accent.WOOD,
        lines(heading(table), f"### {title}", *_rules(table, art, pings, teach)),
        rule(),
        lines(
            say("{mention}, do you accept?", mention=f"<@{game.seats[1].user_id}>"),
            text.small(scorepad.tally(game, tally or {})),
            text.small(
                say(
                    "{name} was not pinged again, as they were already pinged in the past hour.",
                    name=opponent,
                )
            )
            if unpinged
            else None,
            text.small(
                say(
                    "This challenge expires {relative_time}.",
                    relative_time=text.relative(table.deadline),
                )
            ),
        ),
        *rows(
            _move(table, say("Accept"), Verb.ACCEPT, ButtonStyle.success),
            _move(table, say("Decline"), Verb.DECLINE),
        ),
        *rows(_move(table, say("Withdraw"), Verb.WITHDRAW), _how_to_play(table)),
    )


def no_pings(table: Table, pings: bool = True) -> str | None:
    """Warn, in a relaxed game, if no ping will come.

    `pings` is False if they are off or refused.
    """
    is_missed = table.kind.is_slow and not (pings and table.place.may_post)
    return (
        say("The bot cannot ping anyone here, so check back for your turn.") if is_missed else None
    )


def _rules(table: Table, art: Art, pings: bool, teach: bool) -> list[str | None]:
    rules = table.game.rules
    mode = table.game.rules.mode
    if teach:
        explained = [
            f"{modes.goal()} {modes.rules(mode)}",
            modes.scoring(mode),
            text.small(modes.shutting()),
            text.small(say("In this game, shutting the box wins at once."))
            if rules.instant_win
            else None,
            text.small(say("You have 24 hours for each move.")) if table.kind.is_slow else None,
        ]
    else:
        explained = [text.small(modes.summary(mode)) if mode is not CLASSIC else None]
    return [art.large_box(mode, mode.full), *explained, text.small(no_pings(table, pings))]


def _how_to_play(table: Table) -> Button:
    return button(say("How to play"), HelpOn(Topic.RULES, table.game.rules.mode.name))


def _move(
    table: Table,
    label: str,
    verb: Verb,
    style: ButtonStyle = ButtonStyle.secondary,
    *,
    disabled: bool = False,
) -> Button:
    return button(label, Move(table.id, table.revision, verb), style, disabled=disabled)


def busy_card(holder: Table, user_id: int, wanted: Rules) -> View:
    """Tell someone that the channel already has a game, and offer what they can do instead."""
    game = holder.game
    solo = PlaySolo(wanted.mode.name, wanted.rounds, int(wanted.instant_win))
    offers = [button(say("Play solo"), solo, ButtonStyle.success)]
    has_seat = (
        game.phase is Phase.LOBBY and len(game.seats) < MAX_SEATS and not lobby.challenged(game)
    )
    if has_seat and game.seat_of(user_id) is None:
        offers.append(button(say("Join"), TakeSeat(holder.id), ButtonStyle.primary))
    offers.append(button(say("Show that game here"), ShowGame(holder.id)))
    return card(Accent.WOOD, lines(explain(SlotTaken(holder))), *rows(*offers))


def own_game_card(running: Table, lobby_id: int = 0) -> View:
    """Offer someone the solo game that they already have here.

    Going on with it closes the lobby.
    """
    go_on = button(say("Continue my game"), ShowGame(running.id, lobby_id), ButtonStyle.success)
    return card(Accent.WOOD, lines(explain(SlotTaken(running))), *rows(go_on))


_ADD = {
    Level.EASY: translatable("Easy bot: flips at random"),
    Level.STEADY: translatable("Steady bot: flips the highest tile it can"),
    Level.PERFECT: translatable("Perfect bot: never makes a mistake"),
}


def options_card(table: Table) -> View:
    """Draw the host's menus. In the last, a level adds such a bot, and "level:seat" removes one."""
    game = table.game
    rules = table.game.rules
    names = seat_names(table.game)
    bots = {
        str(level): f"+ {say(words)}"
        for level, words in _ADD.items()
        if len(game.seats) < MAX_SEATS
    }
    newest = {seat.level: n for n, seat in enumerate(game.seats) if seat.level}
    bots |= {
        f"{level}:{n}": f"− {say('Remove {bot}', bot=names[n])}" for level, n in newest.items()
    }

    def offer(option: Option, labels: dict[str, str], chosen: str, placeholder: str) -> list[Part]:
        slot = list(Option).index(option)
        return (
            [menu(LobbyOption(table.id, option), labels, chosen, placeholder, slot)]
            if labels
            else []
        )

    summaries = {name: say(summary) for name, summary in modes.SUMMARIES.items()}
    rounds = {str(n): plural("{n} round", "{n} rounds", n) for n in range(1, MAX_ROUNDS + 1)}
    wins = {
        "0": say("Others play on after a shut box"),
        "1": say("A shut box wins at once"),
    }
    return card(
        Accent.WOOD,
        lines(f"### {say('Options')}"),
        *offer(Option.MODE, summaries, rules.mode.name, say("Mode")),
        *offer(Option.ROUNDS, rounds, str(rules.rounds), say("Rounds")),
        *offer(Option.INSTANT_WIN, wins, str(int(rules.instant_win)), say("Instant win")),
        *offer(Option.BOTS, bots, "", say("Add or remove a bot")),
    )
