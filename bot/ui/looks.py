"""This module says how the cards of each kind of game differ, and writes their top line."""

from typing import NamedTuple

from bot.game.daily import DAILY_GAMES
from bot.game.errors import translatable
from bot.game.game import Phase
from bot.game.table import Kind, Table
from bot.ui import modes
from bot.ui.words import day_name, plural, say


class Look(NamedTuple):
    """A look holds the words and buttons that are particular to one kind of game."""

    title: str
    clock: str | None = translatable("Time runs out {relative_time}")
    closed: str = translatable("This game has expired")
    has_again: bool = True
    has_hint: bool = False
    is_dated: bool = False
    """Whether its heading gives the day, or else the mode."""
    is_usual: bool = False
    """Whether its title goes without saying, once play has begun."""
    intro: str | None = None
    """For a newcomer's first card, in a game that has no lobby to explain it."""
    stopped: str = translatable("The lobby is closed.")
    """For whoever has closed it with `/shutbox stop`."""
    in_the_way: str | None = None
    """For a private game, when its player opens a second."""


_NO_RESULT = translatable("This game closed without a result")
_PRACTICE_CLOSED = translatable("Your practice game is closed.")

LOOKS = {
    Kind.PUBLIC: Look(translatable("Shut the Box"), closed=_NO_RESULT, is_usual=True),
    Kind.RELAXED: Look(translatable("Relaxed game"), closed=_NO_RESULT),
    Kind.PRACTICE: Look(
        translatable("Practice"),
        clock=None,
        has_hint=True,
        stopped=_PRACTICE_CLOSED,
        in_the_way=translatable(
            "You are already in a practice game. To start a new one, use `/shutbox practice`."
        ),
    ),
    Kind.PRACTICE_PUZZLE: Look(
        translatable("Practice puzzle"), has_again=False, stopped=_PRACTICE_CLOSED
    ),
    Kind.PARTY: Look(translatable("Party"), clock=None, has_again=False),
    **{
        kind: Look(
            game.title,
            translatable("Time to finish runs out {relative_time}"),
            has_again=False,
            is_dated=True,
            intro=game.intro,
        )
        for kind, game in DAILY_GAMES.items()
    },
}


def heading(table: Table) -> str:
    game = table.game
    rules = table.game.rules
    look = LOOKS[table.kind]
    parts = [] if look.is_usual and game.phase is Phase.PLAYING else [say(look.title)]
    has_rounds_left = rules.rounds > 1 and game.phase is Phase.PLAYING
    if not look.is_dated:
        parts.append(modes.name(rules.mode))
    elif table.day:
        parts.append(day_name(table.day))
    if has_rounds_left:
        parts.append(say("round {round} of {rounds}", round=game.round, rounds=rules.rounds))
    elif rules.rounds > 1 and not look.is_dated:
        parts.append(plural("{n} round", "{n} rounds", rules.rounds))
    if rules.instant_win:
        parts.append(say("instant win"))
    return f"-# {' · '.join(parts)}"
