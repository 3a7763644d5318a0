"""This module works out what a move adds to the leaderboards, and what is notable about a game."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from bot.game import scorepad
from bot.game.game import Game, Phase
from bot.game.review import review


class BoxResult(NamedTuple):
    """This is one box that a person finished. `given_away` is what their mistakes added."""

    number: int
    user_id: int
    score: int
    given_away: Fraction


class GameResult(NamedTuple):
    """This is one person's win or loss in a game with other people."""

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
        box = after.boxes[number]
        user_id = after.seats[number % len(after.seats)].user_id
        if box.is_over and box.rolls and user_id is not None:
            results.append(BoxResult(number, user_id, box.score, review(box).choices))
    if after.phase is Phase.FINISHED and after.is_group and (won := scorepad.winners(after)):
        seated = [
            (n, seat.user_id) for n, seat in enumerate(after.seats) if seat.user_id is not None
        ]
        results += [GameResult(n, user_id, n in won) for n, user_id in seated]
    return results


class Feat(StrEnum):
    """A feat is worth a mention on a result. If there are several, the first listed is told."""

    FIRST_SHUT = "first_shut"
    PERSONAL_BEST = "personal_best"


class Highlight(NamedTuple):
    """A highlight is the one feat that a game's result mentions, and whose it is."""

    feat: Feat
    seat: int


class Record(NamedTuple):
    """A record sums up a player's boxes in one mode, before the game that has just ended."""

    boxes: int = 0
    total: int = 0
    best: int | None = None


def highlight(game: Game, before: Mapping[int, Record]) -> Highlight | None:
    """Pick the best feat in a finished game, given each player's earlier record by user id."""
    found = []
    for number, seat in enumerate(game.seats):
        scores = [box.score for box in game.boxes_of(number) if box.rolls]
        if seat.user_id is None or not scores:
            continue
        best = before.get(seat.user_id, Record()).best
        if min(scores) == 0 and best != 0:
            found.append(Highlight(Feat.FIRST_SHUT, number))
        elif best is not None and min(scores) < best:
            found.append(Highlight(Feat.PERSONAL_BEST, number))
    return min(found, key=lambda each: list(Feat).index(each.feat), default=None)
