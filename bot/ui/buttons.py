"""What a button's id says: a word, then its fields, joined by colons.

A button with an `owner` answers to that user alone.

Messages keep their buttons for good, so a released word and its fields never change.
"""

from collections.abc import Callable
from enum import StrEnum
from itertools import starmap
from operator import call
from typing import Any, NamedTuple, get_type_hints

from bot.game.boards import Board
from bot.game.calendar import Period, Span


class Verb(StrEnum):
    JOIN = "join"
    LEAVE = "leave"
    START = "start"
    ADD_BOT = "add_bot"
    SET_LEVEL = "level"
    REMOVE_BOT = "remove_bot"
    ROLL = "roll"
    FLIP = "flip"
    GIVE_UP = "give_up"
    """It only asks. The answers are the next two."""
    YES_GIVE_UP = "yes_give_up"
    KEEP_PLAYING = "keep"
    COME_BACK = "back"
    ACCEPT = "accept"
    DECLINE = "decline"
    WITHDRAW = "withdraw"


class Move(NamedTuple):
    game: int
    revision: int
    verb: Verb
    detail: str = ""


class Hint(NamedTuple):
    game: int
    revision: int


class PlayAgain(NamedTuple):
    game: int


class OpenReview(NamedTuple):
    game: int


class ReviewPage(NamedTuple):
    """Of the seat that `OpenReview` shows."""

    game: int
    page: int


class ReviewOf(NamedTuple):
    """A turn of the page, or the menu of seats."""

    game: int
    seat: int
    page: int


class AskLeave(NamedTuple):
    game: int


class ConfirmLeave(NamedTuple):
    game: int


class ConfirmStop(NamedTuple):
    """A moderator's, for somebody else's game."""

    game: int


class PlaySolo(NamedTuple):
    mode: str
    rounds: int
    instant_win: int


class TakeSeat(NamedTuple):
    """`Join`, on a card other than the lobby's own."""

    game: int


class ShowGame(NamedTuple):
    game: int
    lobby: int = 0
    """A lobby to close in its favour, if nobody else has joined that."""


class Option(StrEnum):
    OPEN = "open"
    """The button that opens the card. The rest are its menus."""
    MODE = "mode"
    ROUNDS = "rounds"
    INSTANT_WIN = "instant_win"
    BOTS = "bots"


class LobbyOption(NamedTuple):
    game: int
    option: Option


class GameCommand(StrEnum):
    """The command that had to ask which game was meant."""

    BOARD = "board"
    STOP = "stop"


class ChooseGame(NamedTuple):
    owner: int
    command: GameCommand
    part: int = 0
    """Which menu, where one cannot hold every game."""


class PartyVerb(StrEnum):
    PLAY = "play"
    LAST_CALL = "last_call"
    STANDINGS = "standings"
    AGAIN = "again"
    YES_CLOSE = "yes_close"
    """`Last call`, confirmed."""
    SHOW = "show"
    """Post the scoreboard afresh."""
    NEXT = "next"
    """`Play again`, on a finale."""


class PartyMove(NamedTuple):
    game: int
    verb: PartyVerb


class StandingsPage(NamedTuple):
    game: int
    page: int
    """0 opens a new message, on the page that lists whoever pressed it."""


class PartyReview(NamedTuple):
    game: int


class Topic(StrEnum):
    RULES = "rules"
    MODES = "modes"
    GAMES = "games"
    PARTY = "party"
    DAILY = "daily"
    MORE = "more"


class OpenHelp(NamedTuple):
    pass


class HelpPage(NamedTuple):
    topic: Topic


class HelpOn(NamedTuple):
    """`How to play`, on a card that is about one mode or kind of game."""

    topic: Topic
    mode: str


class HelpTab(HelpOn):
    """A turn to another page of help, which keeps to the mode."""


class Share(NamedTuple):
    game: int


class Switch(StrEnum):
    """What a control on a leaderboard changes."""

    PAGE = "page"
    BOARD = "board"
    PERIOD = "period"
    MODE = "mode"


class BoardControl(NamedTuple):
    asker: int
    switch: Switch
    board: Board
    mode: str
    period: Period
    page: int


class DailyControl(NamedTuple):
    """On the daily board or the standings. It keeps the mode and the period for a switch back."""

    asker: int
    switch: Switch
    span: Span
    mode: str
    period: Period
    page: int


class PuzzleControl(DailyControl):
    """The same, on the puzzle's board."""


class PuzzleVerb(StrEnum):
    OPEN = "open"
    START = "start"
    SOLUTION = "solution"
    """Yesterday's."""
    PRACTICE = "practice"
    PRACTICE_AGAIN = "again"
    """In place of the one just solved."""


class PlayPuzzle(NamedTuple):
    verb: PuzzleVerb


class PuzzleFlip(NamedTuple):
    game: int
    revision: int
    tiles: str


class StartOver(NamedTuple):
    game: int
    revision: int


class PlayDaily(NamedTuple):
    pass


class ConfirmReset(NamedTuple):
    owner: int
    player: int
    """0 for the whole server."""
    before: int
    """Not used: a reset reaches up to the moment of the click."""


class Download(NamedTuple):
    owner: int


class AskDelete(NamedTuple):
    owner: int


class ConfirmDelete(NamedTuple):
    owner: int


class Cancel(NamedTuple):
    owner: int


Id = tuple[Any, ...]

KINDS: dict[str, Any] = {
    "move": Move,
    "hint": Hint,
    "again": PlayAgain,
    "review": OpenReview,
    "review_page": ReviewPage,
    "review_of": ReviewOf,
    "share": Share,
    "ranking": BoardControl,
    "reset": ConfirmReset,
    "download": Download,
    "delete": AskDelete,
    "delete_yes": ConfirmDelete,
    "cancel": Cancel,
    "daily": PlayDaily,
    "daily_board": DailyControl,
    "puzzle": PlayPuzzle,
    "puzzle_flip": PuzzleFlip,
    "puzzle_board": PuzzleControl,
    "start_over": StartOver,
    "party": PartyMove,
    "standings": StandingsPage,
    "party_review": PartyReview,
    "leave": AskLeave,
    "leave_yes": ConfirmLeave,
    "stop_yes": ConfirmStop,
    "solo": PlaySolo,
    "seat": TakeSeat,
    "show": ShowGame,
    "option": LobbyOption,
    "help_on": HelpOn,
    "choose": ChooseGame,
    "help": OpenHelp,
    "help_page": HelpPage,
    "help_tab": HelpTab,
}
_ANSWERS: dict[object, bool] = {
    **dict.fromkeys((ConfirmLeave, ConfirmStop, ConfirmReset, ConfirmDelete), True),
    **dict.fromkeys((Verb.YES_GIVE_UP, PartyVerb.YES_CLOSE), True),
    **dict.fromkeys((Cancel, Verb.KEEP_PLAYING), False),
}
_FORMATS: dict[type, str] = {kind: word + ":%s" * len(kind._fields) for word, kind in KINDS.items()}


def answer_in(button: Id) -> bool | None:
    """True for the `Yes` of a question that asks first, False for its `No`, and None for any other."""
    return _ANSWERS.get(getattr(button, "verb", type(button)))


def write(button: Id) -> str:
    return _FORMATS[type(button)] % button


def read(custom_id: str) -> Id | None:
    """The button, or None if this version of the bot never makes such an id."""
    word, *fields = custom_id.split(":")
    try:
        button: Id = KINDS[word](*starmap(call, zip(_PARSERS[word], fields, strict=True)))
    except (KeyError, ValueError):
        return None
    return button if write(button) == custom_id else None


def _whole_number(field: str) -> int:
    if not 0 <= (number := int(field)) < 1 << 63:
        raise ValueError(field)
    return number


_PARSERS: dict[str, list[Callable[[str], object]]] = {
    word: [_whole_number if field is int else field for field in get_type_hints(kind).values()]
    for word, kind in KINDS.items()
}
