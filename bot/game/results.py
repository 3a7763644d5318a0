"""What a change to a game adds to the leaderboards, and the one thing worth saying about its end."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from bot.game import scorepad
from bot.game.boards import Board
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


class Feat(StrEnum):
    """In the order in which they are worth a mention."""

    FIRST_SHUT = "first_shut"
    FIRST_PLACE = "first_place"
    PERSONAL_BEST = "personal_best"


class Highlight(NamedTuple):
    feat: Feat
    seat: int


class Record(NamedTuple):
    """A player's boxes in one mode, before this game."""

    boxes: int = 0
    points: int = 0
    best: int | None = None


def highlight(game: Game, before: dict[int, Record]) -> Highlight | None:
    """`before` holds, by user, the records of the players, and of the busiest and best-ranked outsiders."""
    after = dict(before)
    found = []
    for number, seat in enumerate(game.seats):
        scores = [box.score for box in game.boxes_of(number) if box.rolls]
        if seat.user_id is None or not scores:
            continue
        record = before.get(seat.user_id, Record())
        after[seat.user_id] = Record(record.boxes + len(scores), record.points + sum(scores))
        if min(scores) == 0 and record.best != 0:
            found.append(Highlight(Feat.FIRST_SHUT, number))
        elif record.best is not None and min(scores) < record.best:
            found.append(Highlight(Feat.PERSONAL_BEST, number))
    leader = _sole_leader(after)
    has_rival = len(_ranked(after)) > 1
    if has_rival and leader is not None and leader != _sole_leader(before):
        leaders_seat = game.seat_of(leader)
        if leaders_seat is not None:
            found.append(Highlight(Feat.FIRST_PLACE, leaders_seat))
    return min(found, key=lambda each: list(Feat).index(each.feat), default=None)


def _ranked(records: Mapping[int, Record]) -> list[tuple[float, int]]:
    enough = Board.AVERAGE.boxes_needed(max((each.boxes for each in records.values()), default=0))
    return sorted((each.points / each.boxes, user) for user, each in records.items() if each.boxes >= enough)


def _sole_leader(records: Mapping[int, Record]) -> int | None:
    means = _ranked(records)
    if not means or (len(means) > 1 and means[0][0] == means[1][0]):
        return None
    return means[0][1]
