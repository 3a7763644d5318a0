"""The scorepad works out who is ahead, who has won, and what the current player needs."""

from enum import Enum, auto
from typing import NamedTuple

from bot.game.box import Ending
from bot.game.game import Absence, Game, Phase


class Prize(Enum):
    """A prize is what reaching a score would earn the current player."""

    LEAD = auto()
    WIN = auto()
    TIE = auto()


class Need(NamedTuple):
    """A need says that finishing the box on `score` or less earns `prize`."""

    score: int
    prize: Prize


def is_instant_win(game: Game) -> bool:
    return game.rules.instant_win and game.box.ending is Ending.SHUT


def plays_last(game: Game) -> bool:
    """Whether the box in play is the last one that anybody will play."""
    return game.round == game.rules.rounds and all(
        seat.absence for seat in game.seats[game.turn + 1 :]
    )


def _is_open_to_a_return(game: Game) -> bool:
    """Whether someone who let a turn run out could still come back and play one."""
    return any(seat.absence is Absence.IDLE for seat in game.seats[game.turn + 1 :])


def need(game: Game) -> Need | None:
    """The score that beats every rival whose round is settled, or None if there is none to
    chase.
    """
    if len(game.seats) == 1:
        return None
    mode = game.rules.mode
    rivals = [
        game.total(number) + (mode.score(mode.full) if number > game.turn else 0)
        for number, seat in enumerate(game.seats)
        if (number < game.turn and seat.absence is not Absence.FORFEITED)
        or (number > game.turn and seat.absence is Absence.IDLE and plays_last(game))
    ]
    if not rivals:
        return None
    gap = min(rivals) - game.total(game.turn)
    if game.rules.instant_win and gap <= 1:
        return Need(0, Prize.WIN)
    if gap > 0:
        return Need(
            gap - 1,
            Prize.WIN if plays_last(game) and not _is_open_to_a_return(game) else Prize.LEAD,
        )
    return Need(0, Prize.TIE) if gap == 0 else None


def winners(game: Game) -> list[int]:
    """The seats that won a finished game. If nobody rolled, nobody did.

    Someone who never rolled wins only if all who did have left. Otherwise a player could escape a
    loss by leaving.
    """
    if game.phase is not Phase.FINISHED or not any(box.rolls for box in game.boxes):
        return []
    if is_instant_win(game):
        return [game.turn]
    stayed = contenders(game)
    rivals = [n for n in stayed if any(box.rolls for box in game.boxes_of(n))] or stayed
    lowest = min(map(game.total, rivals))
    return [n for n in rivals if game.total(n) == lowest]


def ranking(game: Game) -> list[tuple[int, int]]:
    """Return each (rank, seat), best first, with ties ranked 1, 1, 3.

    Winners lead. Behind the rest come those cut short by an instant win, then those who forfeited.
    """
    won = winners(game)

    def merit(number: int) -> tuple[bool, bool, int, int]:
        if number in won:
            return False, False, 0, 0
        has_forfeited = game.seats[number].absence is Absence.FORFEITED
        return True, has_forfeited, -len(game.boxes_of(number)), game.total(number)

    order = sorted(range(len(game.seats)), key=merit)
    merits = [merit(number) for number in order]
    return [(merits.index(merit(number)) + 1, number) for number in order]


def contenders(game: Game) -> list[int]:
    """The seats that have not forfeited."""
    return [n for n, seat in enumerate(game.seats) if seat.absence is not Absence.FORFEITED]


def decided_for(game: Game) -> int | None:
    """The seat that will win a game in play whatever the dice do, so long as it stays."""
    mode = game.rules.mode
    still_in = contenders(game)
    if len(game.seats) == 1 or (game.rules.instant_win and len(still_in) > 1):
        return None
    for number in still_in:
        boxes = game.boxes_of(number)
        worst = sum(box.score for box in boxes) + (game.rules.rounds - len(boxes)) * mode.score(
            mode.full
        )
        if all(worst < game.total(other) for other in still_in if other != number):
            return number
    return None
