"""These lines show everyone's scores, while a game runs and when it has ended."""

from collections.abc import Mapping

from bot.game import scorepad
from bot.game.boards import TIED
from bot.game.box import Ending
from bot.game.errors import translatable
from bot.game.game import Absence, Game
from bot.game.scorepad import Need, Prize
from bot.ui import text
from bot.ui.names import seat_name
from bot.ui.words import say
from cogs.game.cards.recap import unwatched

_ABSENCES = {
    Absence.IDLE: translatable("ran out of time"),
    Absence.FORFEITED: translatable("left, so cannot win"),
    Absence.DONE: translatable("left"),
}


def running(game: Game, need: Need | None, teach: bool) -> list[str]:
    """Write a line for each seat, in playing order.

    Someone alone gets only their earlier rounds.
    """
    if len(game.seats) == 1:
        if len(game.boxes) == 1:
            return []
        return [say("Score from earlier rounds: **{score}**", score=game.total(0))]
    decided = scorepad.decided_for(game)
    pad = []
    for seat in range(len(game.seats)):
        name = seat_name(game, seat)
        parts = [f"**{name}**" if seat == game.turn else name]
        if any(box.is_over for box in game.boxes_of(seat)):
            parts.append(_score(game, seat))
        if seat == game.turn and need and decided is None:
            parts.append(_needs(game, need))
        if absence := game.seats[seat].absence:
            parts.append(say(_ABSENCES[absence]))
        if teach and len(parts) == 1:
            parts.append(say("playing now") if seat == game.turn else say("yet to play"))
        pad.append(" · ".join(parts))
    return pad if decided is None else [*pad, _why_decided(game, decided, teach)]


def final(game: Game, *, ranked: bool) -> list[str]:
    """Write a line for each seat: best first, or for a game with no winner in playing order.

    Under a seat goes the end of its last round, if no card has shown that.
    """
    order = scorepad.ranking(game) if ranked else [(0, n) for n in range(len(game.seats))]
    ranks = [rank if game.boxes_of(seat) else 0 for rank, seat in order]
    seats = [seat for _, seat in order]
    names = [seat_name(game, seat) for seat in seats]
    rows = text.ranking(ranks, names, [_final_score(game, seat) for seat in seats])
    ended = dict(unwatched(game))
    pad = []
    needs_key = True
    for seat, row in zip(seats, rows, strict=True):
        pad.append(row)
        if seat not in ended or not game.seats[seat].level:
            continue
        if needs_key:
            pad.append(text.steps_key())
        needs_key = False
        pad += text.steps(ended[seat])
    for seat, box in ended.items():
        if not game.seats[seat].level and box.ending is Ending.STUCK:
            ending = say(
                "At the end, {name} rolled {roll} with {tiles} open, and nothing fit.",
                name=seat_name(game, seat),
                roll=text.in_short(box.mode, box.rolls[-1]),
                tiles=text.tiles(box.standing),
            )
            pad.append(f"-# {ending}")
    return pad


def tally(game: Game, wins: Mapping[int, int]) -> str | None:
    """Write the wins of the people at the table, and the ties, over a game and its rematches."""
    people = [
        (seat_name(game, number), wins.get(seat.user_id, 0))
        for number, seat in enumerate(game.seats)
        if seat.user_id
    ]
    if TIED not in wins and not any(count for _, count in people):
        return None
    counts = text.tally(sorted(people, key=lambda each: -each[1]), wins.get(TIED, 0))
    return say("This series: {tally}", tally=counts)


def _score(game: Game, seat: int) -> str:
    if game.rules.rounds > 1:
        return say("total score **{score}**", score=game.total(seat))
    return text.scored(game.total(seat))


def _final_score(game: Game, seat: int) -> str:
    if not any(box.is_over for box in game.boxes_of(seat)):
        return say("did not play")
    score = _score(game, seat)
    absence = game.seats[seat].absence
    return f"{score} · {say(_ABSENCES[absence])}" if absence else score


def _needs(game: Game, need: Need) -> str:
    is_there = game.box.score <= need.score
    if need.prize is Prize.TIE:
        return say("must shut the box to tie")
    if need.prize is Prize.WIN:
        if is_there:
            return say("has done enough to win")
        if need.score:
            return say("needs {score} or less to win", score=need.score)
        return say("must shut the box to win")
    if is_there:
        return say("has done enough to lead")
    if need.score:
        return say("needs {score} or less to lead", score=need.score)
    return say("must shut the box to lead")


def _why_decided(game: Game, seat: int, teach: bool) -> str:
    if len(scorepad.contenders(game)) == 1:
        return say("Everyone else has left. Finish the game to win it.")
    name = seat_name(game, seat)
    if teach:
        return say(
            "{name} is sure to win, but every round still counts on the leaderboard.", name=name
        )
    return say("{name} is sure to win.", name=name)
