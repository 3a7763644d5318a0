"""The scorepad, while a game runs and when it has ended."""

from collections.abc import Mapping

from bot.game import scorepad
from bot.game.boards import TIED
from bot.game.errors import translatable
from bot.game.game import Absence, Game
from bot.game.scorepad import Need, Prize
from bot.ui import text
from bot.ui.names import seat_name
from bot.ui.words import number, say
from cogs.game.cards.recap import unwatched

_ABSENCES = {
    Absence.IDLE: translatable("timed out"),
    Absence.FORFEITED: translatable("forfeited"),
    Absence.DONE: translatable("left"),
}


def running(game: Game, need: Need | None) -> list[str]:
    """A line for each seat, in playing order. Nothing for a single turn played alone."""
    if len(game.seats) == 1:
        return [say("So far: **{total}**", total=game.total(0))] if len(game.boxes) > 1 else []
    decided = scorepad.decided_for(game)
    seats = range(len(game.seats))
    pad = []
    for n, total in enumerate(text.column([_total(game, n) for n in seats])):
        name = seat_name(game, n)
        if n == game.turn:
            pad.append(
                f"{total} **{name}**"
                + (f" · {_needs(game, need)}" if need and decided is None else "")
            )
        else:
            pad.append(f"{total} {name}{_absence(game, n)}")
    return pad if decided is None else [*pad, _why_decided(game, decided)]


def final(game: Game, *, placed: bool) -> list[str]:
    """Each seat: best first and with its place, or else, for a stopped game, in playing order.

    Under it go the steps of a turn whose end nobody has seen.
    """
    order = scorepad.ranking(game) if placed else [(0, n) for n in range(len(game.seats))]
    places, seats = zip(*order, strict=True)
    pad = text.ranking(
        places, (seat_name(game, n) for n in seats), (_total(game, n) for n in seats)
    )
    steps = {seat: f"\n-# {text.steps(box)}" for seat, box in unwatched(game) if box.flips}
    return [line + _absence(game, n) + steps.get(n, "") for line, n in zip(pad, seats, strict=True)]


def tally(game: Game, wins: Mapping[int, int]) -> str | None:
    """The outright wins of those at the table, and the ties, over a game and its rematches."""
    people = [
        (seat_name(game, n), wins.get(s.user_id, 0)) for n, s in enumerate(game.seats) if s.user_id
    ]
    counts = text.tally(sorted(people, key=lambda each: -each[1]), wins.get(TIED, 0))
    return say("Series: {wins}", wins=counts) if TIED in wins or any(n for _, n in people) else None


def _absence(game: Game, seat: int) -> str:
    absence = game.seats[seat].absence
    return f" · {say(_ABSENCES[absence])}" if absence else ""


def _total(game: Game, seat: int) -> str:
    return number(game.total(seat)) if any(box.is_over for box in game.boxes_of(seat)) else "–"


def _needs(game: Game, need: Need) -> str:
    if need.prize is Prize.TIE:
        return say("shut the box to tie")
    if need.prize is Prize.WIN:
        if game.box.score <= need.score:
            return say("winning now")
        return (
            say("{score} or less wins", score=need.score)
            if need.score
            else say("shut the box to win")
        )
    if game.box.score <= need.score:
        return say("leading now")
    return (
        say("{score} or less leads", score=need.score)
        if need.score
        else say("shut the box to lead")
    )


def _why_decided(game: Game, seat: int) -> str:
    if len(scorepad.contenders(game)) == 1:
        return say("Everyone else has left. Play on to win.")
    return say("{name} can no longer be caught. Play on for the score.", name=seat_name(game, seat))
