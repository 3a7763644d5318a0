"""The scorepad, while a game runs and when it has ended."""

from bot.game import scorepad
from bot.game.game import Absence, Game
from bot.game.scorepad import Need, Prize
from bot.ui import text

_ABSENCES = {Absence.IDLE: "timed out", Absence.FORFEITED: "forfeited", Absence.DONE: "left"}
_PRIZES = {Prize.LEAD: "lead", Prize.WIN: "win", Prize.TIE: "tie"}


def prize_word(need: Need) -> str:
    return _PRIZES[need.prize]


def running(game: Game, need: Need | None) -> list[str]:
    """A line for each seat, in playing order. Nothing for a single box played alone."""
    if len(game.seats) == 1:
        done = len(game.boxes) > 1
        return [f"So far: **{game.total(0)}**{_rounds(game, 0)}"] if done else []
    pad = []
    for number, seat in enumerate(game.seats):
        notes = [f"**{game.total(number)}**"] if any(box.is_over for box in game.boxes_of(number)) else []
        if number == game.turn:
            notes.append(_needs(game, need) if need else "playing")
        elif seat.absence:
            notes.append(_ABSENCES[seat.absence])
        name = text.seat_name(game, number)
        name = f"**{name}**" if number == game.turn else name
        pad.append(f"{name} · {' · '.join(notes or ['waiting'])}{_rounds(game, number)}")
    return pad


def final(game: Game, *, placed: bool) -> list[str]:
    """A line for each seat: best first and with its place, or else in playing order."""
    pad = []
    for place, number in scorepad.standings(game) if placed else enumerate(range(len(game.seats))):
        seat, played = game.seats[number], len(game.boxes_of(number))
        notes = [f"**{game.total(number)}**" if played else "did not play"]
        if seat.absence:
            notes.append(_ABSENCES[seat.absence])
        line = f"{text.seat_name(game, number)} · {' · '.join(notes)}{_rounds(game, number)}"
        pad.append(f"**{place}.** {line}" if placed else line)
    return pad


def _needs(game: Game, need: Need) -> str:
    if game.box.score <= need.score:
        return "ahead, playing on"
    if need.score == 0:
        return f"shut the box to {prize_word(need)}"
    # Those yet to play this round show a box fewer, and may look to be ahead.
    so_far = need.prize is Prize.LEAD and game.round > 1 and game.turn < len(game.seats) - 1
    return f"{need.score} or less {prize_word(need)}s{' so far' * so_far}"


def _rounds(game: Game, seat: int) -> str:
    scores = [str(box.score) for box in game.boxes_of(seat) if box.is_over]
    return f"\n-# {' + '.join(scores)}" if len(scores) > 1 else ""
