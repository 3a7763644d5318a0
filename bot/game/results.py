"""What a change to a game adds to the leaderboards."""

from fractions import Fraction
from typing import NamedTuple

from bot.game import scorepad
from bot.game.game import Game, Phase
from bot.game.review import review


class BoxResult(NamedTuple):
    number: int
    user_id: int
    score: int
    given_away: Fraction


class GameResult(NamedTuple):
    seat: int
    user_id: int
    won: bool


Result = BoxResult | GameResult


def new_results(before: Game, after: Game) -> list[Result]:
    """The boxes that people have just finished, and their wins and losses if a group game ended."""
    if before.is_over:
        return []
    results: list[Result] = []
    for number in range(max(len(before.boxes) - 1, 0), len(after.boxes)):
        box, user_id = after.boxes[number], after.seats[number % len(after.seats)].user_id
        if box.is_over and box.rolls and user_id is not None:
            results.append(BoxResult(number, user_id, box.score, review(box).choices))
    if after.phase is Phase.FINISHED and after.is_group and (won := scorepad.winners(after)):
        seated = [(n, seat.user_id) for n, seat in enumerate(after.seats) if seat.user_id is not None]
        results += [GameResult(n, user_id, n in won) for n, user_id in seated]
    return results
