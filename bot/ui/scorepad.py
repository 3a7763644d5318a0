"""The scorepad, while a game runs and when it has ended."""

from collections.abc import Mapping

from typing_extensions import deprecated

from bot.game import scorepad
from bot.game.boards import HeadToHead
from bot.game.game import Absence, Game
from bot.game.scorepad import Need, Prize
from bot.ui import text
from bot.ui._words import number, plural, say, translatable

_ABSENCES = {
    Absence.IDLE: translatable("timed out"),
    Absence.FORFEITED: translatable("forfeited"),
    Absence.DONE: translatable("left"),
}


@deprecated("A sentence built from this cannot be translated.")
def prize_word(need: Need) -> str:
    return need.prize.name.lower()


def running(game: Game, need: Need | None) -> list[str]:
    """A line for each seat, in playing order. Nothing for a single box played alone."""
    if len(game.seats) == 1:
        so_far = say("Total so far: **{total}**", total=game.total(0)) if len(game.boxes) > 1 else None
        return [so_far + _boxes(game, 0)] if so_far else []
    pad, decided = [], scorepad.decided_for(game)
    for n, seat in enumerate(game.seats):
        notes = [_total(game, n)] if any(box.is_over for box in game.boxes_of(n)) else []
        if n == game.turn:
            notes.append(_needs(game, need) if need and decided is None else say("playing"))
        elif seat.absence:
            notes.append(say(_ABSENCES[seat.absence]))
        name = f"**{text.seat_name(game, n)}**" if n == game.turn else text.seat_name(game, n)
        pad.append(" · ".join([name, *(notes or [say("waiting")])]) + _boxes(game, n))
    return pad if decided is None else [*pad, _why_decided(game, decided)]


def final(game: Game, *, placed: bool) -> list[str]:
    """A line for each seat: best first and with its place, or else, for a stopped game, in playing order."""
    pad = []
    for place, n in scorepad.standings(game) if placed else enumerate(range(len(game.seats))):
        absence, notes = game.seats[n].absence, [_total(game, n)] if game.boxes_of(n) else []
        if absence:
            notes.append(say(_ABSENCES[absence]))
        elif not placed and n == len(game.boxes) % len(game.seats):
            notes.append(say("stopped in mid-turn"))
        line = " · ".join([text.seat_name(game, n), *(notes or [say("had no turn")])]) + _boxes(game, n)
        pad.append(f"**{place}.** {line}" if placed else line)
    return pad


def tally(game: Game, wins: Mapping[int, int]) -> str | None:
    """The wins of those at the table, over a game and its rematches."""
    people = [(n, wins.get(seat.user_id, 0)) for n, seat in enumerate(game.seats) if seat.user_id]
    scores = [f"{text.seat_name(game, n)} (**{won}**)" for n, won in sorted(people, key=lambda p: -p[1])]
    return say("Wins in this series: {wins}", wins=" · ".join(scores)) if wins else None


def head_to_head(name: str, other: str, record: HeadToHead) -> str | None:
    parts = [f"{name} (**{number(record.wins)}**)", f"{other} (**{number(record.losses)}**)"]
    if record.ties:
        parts.append(plural("{n} tie", "{n} ties", record.ties))
    return say("Wins head to head: {wins}", wins=" · ".join(parts)) if any(record) else None


def _total(game: Game, seat: int) -> str:
    if game.rules.rounds == 1:
        return say("scored **{score}**", score=game.total(seat))
    return say("total **{total}**", total=game.total(seat))


def _needs(game: Game, need: Need) -> str:
    if need.prize is Prize.TIE:
        return say("shut the box to tie")
    if need.prize is Prize.WIN:
        if game.box.score <= need.score:
            return say("winning as the box stands")
        return say("{score} or less wins", score=need.score) if need.score else say("shut the box to win")
    if game.box.score <= need.score:
        return say("leading as the box stands")
    return (
        say("{score} or less takes the lead", score=need.score) if need.score else say("shut the box to lead")
    )


def _why_decided(game: Game, seat: int) -> str:
    if len(scorepad.contenders(game)) == 1:
        return say("Everyone else has left. Play on to win.")
    return say("{name} can no longer be caught. Play on for the score.", name=text.seat_name(game, seat))


def _boxes(game: Game, seat: int) -> str:
    scores = [number(box.score) for box in game.boxes_of(seat) if box.is_over]
    return "\n-# " + say("By box: {scores}", scores=" + ".join(scores)) if len(scores) > 1 else ""
