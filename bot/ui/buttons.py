"""Each class here is one kind of button or menu, and its fields are what the button's id holds.

An id is a word from `KINDS` and then the fields, joined by colons. Posted messages keep their
buttons for good, so a released word and its fields never change. A new field goes last, with a
default for the ids that lack it. A button with an `owner` answers only that user.
"""

from collections.abc import Callable
from enum import StrEnum
from operator import call
from typing import Any, NamedTuple, get_type_hints

from bot.game.boards import Board
from bot.game.calendar import Period, Span
from bot.game.table import Kind


class Verb(StrEnum):
    """A verb says what a `Move` does."""

    JOIN = "join"
    LEAVE = "leave"
    START = "start"
    ADD_BOT = "add_bot"
    ROLL = "roll"
    FLIP = "flip"
    GIVE_UP = "give_up"
    """This only asks the question. The next two are its answers."""
    YES_GIVE_UP = "yes_give_up"
    KEEP_PLAYING = "keep"
    COME_BACK = "back"
    ACCEPT = "accept"
    DECLINE = "decline"
    WITHDRAW = "withdraw"


class Move(NamedTuple):
    """This button acts on a lobby or a turn. `detail` holds the tiles, or the number of dice."""

    game: int
    revision: int
    verb: Verb
    detail: str = ""


class Hint(NamedTuple):
    """This button asks for a hint."""

    game: int
    revision: int


class PlayAgain(NamedTuple):
    """This button opens the game after a finished one."""

    game: int


class OpenReview(NamedTuple):
    """This button opens the review of a finished game."""

    game: int


class ReviewOf(NamedTuple):
    """This control turns a review to another page, or to another seat."""

    game: int
    seat: int
    page: int


class AskLeave(NamedTuple):
    """This button asks whether to leave a game."""

    game: int


class ConfirmLeave(NamedTuple):
    """This button leaves a game."""

    game: int


class ConfirmStop(NamedTuple):
    """With this button, a moderator ends somebody else's game."""

    game: int


class PlaySolo(NamedTuple):
    """This button starts a solo game at once, with no lobby."""

    mode: str
    rounds: int
    instant_win: int


class TakeSeat(NamedTuple):
    """This button joins a lobby from a card other than the lobby's own."""

    game: int


class ShowGame(NamedTuple):
    """This button posts a game again, at the bottom of the channel."""

    game: int
    lobby: int = 0
    """A lobby to close in its favour, if nobody else has joined that."""


class Option(StrEnum):
    """An option is one of the things that a host can change in a lobby."""

    OPEN = "open"
    """The button that opens the card. The rest are its menus."""
    MODE = "mode"
    ROUNDS = "rounds"
    INSTANT_WIN = "instant_win"
    BOTS = "bots"


class LobbyOption(NamedTuple):
    """This control opens a lobby's options, or changes one."""

    game: int
    option: Option


class GameCommand(StrEnum):
    """These commands may have to ask which game is meant."""

    BOARD = "board"
    STOP = "stop"


class ChooseGame(NamedTuple):
    """This menu asks which game a command is meant for."""

    owner: int
    command: GameCommand
    part: int = 0
    """Which menu, where one cannot hold every game."""


class PartyVerb(StrEnum):
    """A party verb says what a `PartyMove` does."""

    PLAY = "play"
    LAST_CALL = "last_call"
    RESULTS = "standings"
    AGAIN = "again"
    YES_CLOSE = "yes_close"
    """`Last call`, confirmed."""
    SHOW = "show"
    """Post the scoreboard afresh."""
    NEXT = "next"
    """`Play again`, on a finale."""


class PartyMove(NamedTuple):
    """This is a button on a party's scoreboard or finale."""

    game: int
    verb: PartyVerb


class ResultsPage(NamedTuple):
    """This button shows a page of a party's results."""

    game: int
    page: int
    """0 opens a new message, on the page that lists whoever pressed it."""


class PartyReview(NamedTuple):
    """This button reviews the presser's own boxes in a party."""

    game: int


class Topic(StrEnum):
    """A topic is one page of help."""

    RULES = "rules"
    MODES = "modes"
    GAMES = "games"
    PARTY = "party"
    DAILY = "daily"
    MORE = "more"


class HelpOn(NamedTuple):
    """This button opens help on a topic, with the rules of one mode."""

    topic: Topic
    mode: str


class HelpTab(HelpOn):
    """This button turns an open help card to another topic."""


class Share(NamedTuple):
    """This button posts a daily result in the channel."""

    game: int


class Switch(StrEnum):
    """A switch says what a control on a leaderboard changes."""

    PAGE = "page"
    BOARD = "board"
    PERIOD = "period"
    MODE = "mode"


class BoardControl(NamedTuple):
    """This is a button or menu on a leaderboard. It changes the message only for its `asker`."""

    asker: int
    switch: Switch
    board: Board
    mode: str
    period: Period
    page: int


class DailyControl(NamedTuple):
    """This is a control on the daily box's board or the standings.

    It keeps the mode and the period, for a switch back to another board.
    """

    asker: int
    switch: Switch
    span: Span
    mode: str
    period: Period
    page: int


class PuzzleControl(DailyControl):
    """This is a control on the puzzle's board."""


class PuzzleVerb(StrEnum):
    """A puzzle verb says what a `PlayPuzzle` does."""

    OPEN = "open"
    START = "start"
    SOLUTION = "solution"
    PRACTICE = "practice"
    PRACTICE_AGAIN = "again"
    """This starts a practice puzzle in place of the card that it is on."""


class PlayPuzzle(NamedTuple):
    """This control opens or starts a puzzle, or shows the solution of an earlier day's."""

    verb: PuzzleVerb
    number: int = 0
    """It is the level for practice, and otherwise the day, as `date.toordinal` gives it."""


class PuzzleFlip(NamedTuple):
    """This button flips a tile in a puzzle."""

    game: int
    revision: int
    tiles: str


class StartOver(NamedTuple):
    """This button takes back every flip in a puzzle."""

    game: int
    revision: int


class Undo(NamedTuple):
    """This button takes back the last flip in a puzzle."""

    game: int
    revision: int


class PuzzleHint(NamedTuple):
    """This button asks for a hint in a puzzle."""

    game: int
    revision: int


class ShowSolution(NamedTuple):
    """This button shows a practice puzzle's solution."""

    game: int


class ChooseLevel(NamedTuple):
    """This menu starts a practice puzzle of the chosen level, in place of its card."""


class OpenTable(NamedTuple):
    """This button opens a lobby, as `/shutbox start` does. With no mode, it has the server's."""

    mode: str


class PostHere(NamedTuple):
    """With this button, an admin turns the daily post on in the button's channel."""


class PlayDaily(NamedTuple):
    """This button opens today's daily box."""


class ConfirmReset(NamedTuple):
    """This button carries out an admin's reset."""

    owner: int
    player: int
    """0 for the whole server."""
    before: int
    """Not used: a reset reaches up to the moment of the click."""


class Download(NamedTuple):
    """This button sends a player their data."""

    owner: int


class AskDelete(NamedTuple):
    """This button asks whether to delete a player's data."""

    owner: int


class ConfirmDelete(NamedTuple):
    """This button deletes a player's data."""

    owner: int


class Cancel(NamedTuple):
    """This button answers no to a question."""

    owner: int


Id = tuple[Any, ...]
OPENS_DAILY_GAME: dict[Kind, Id] = {
    Kind.DAILY: PlayDaily(),
    Kind.PUZZLE: PlayPuzzle(PuzzleVerb.OPEN),
}

KINDS: dict[str, Any] = {
    "move": Move,
    "hint": Hint,
    "again": PlayAgain,
    "review": OpenReview,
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
    "undo": Undo,
    "puzzle_hint": PuzzleHint,
    "solution": ShowSolution,
    "puzzle_level": ChooseLevel,
    "table": OpenTable,
    "post_here": PostHere,
    "party": PartyMove,
    "standings": ResultsPage,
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
    "help_tab": HelpTab,
}
_ANSWERS: dict[object, bool] = {
    **dict.fromkeys((ConfirmLeave, ConfirmStop, ConfirmReset, ConfirmDelete), True),
    **dict.fromkeys((Verb.YES_GIVE_UP, PartyVerb.YES_CLOSE), True),
    **dict.fromkeys((Cancel, Verb.KEEP_PLAYING), False),
}
_FORMATS: dict[type, str] = {kind: word + ":%s" * len(kind._fields) for word, kind in KINDS.items()}


def answer_in(button: Id) -> bool | None:
    """Return True for a question's `Yes`, False for its `No`, and None for any other button."""
    return _ANSWERS.get(getattr(button, "verb", type(button)))


def write(button: Id) -> str:
    return _FORMATS[type(button)] % button


def read(custom_id: str) -> Id | None:
    """Return the button that an id stands for, or None if this version has no such button."""
    word, *fields = custom_id.split(":")
    try:
        button: Id = KINDS[word](*map(call, _PARSERS[word], fields))
    except (KeyError, TypeError, ValueError):
        return None
    # This rejects spare fields, and numbers that are not written as the bot writes them.
    return button if f"{write(button)}:".startswith(f"{custom_id}:") else None


def _whole_number(field: str) -> int:
    if not 0 <= (number := int(field)) < 1 << 63:
        raise ValueError(field)
    return number


_PARSERS: dict[str, list[Callable[[str], object]]] = {
    word: [_whole_number if field is int else field for field in get_type_hints(kind).values()]
    for word, kind in KINDS.items()
}
