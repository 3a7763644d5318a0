"""This module holds the game's time limits, and says what restarts a clock."""

from collections.abc import Callable

from bot.game import lobby
from bot.game.box import Ending
from bot.game.game import Game, Phase

Clock = Callable[[], float]
"""Wall time, in Unix seconds."""

LOBBY_SECONDS = 10 * 60
PRACTICE_SECONDS = 60 * 60
PING_SECONDS = 20
SOLO_SECONDS = 60 * 60
RELAXED_SECONDS = 24 * 60 * 60
AFTER_MIDNIGHT_SECONDS = 60 * 60
"""A daily game that was begun may be finished this long after its day has ended."""
HOST_AWAY_SECONDS = 60
MOVE_SECONDS = 60
"""Time enough to notice that the bot is back, and make a move."""


def after_downtime(deadline: float, lost: float, now: float, allowance: float) -> float:
    """A deadline with the lost seconds given back: at least time for a move, at most the whole
    allowance.

    `lost` is negative if the system clock was set back.
    """
    return min(max(deadline + lost, now + MOVE_SECONDS), now + allowance)


def restarts_clock(before: Game, after: Game) -> bool:
    """Whether a change gives the game a fresh time limit.

    Every change does, except that other people come and go in a lobby or during someone's turn.
    """
    if before.phase is after.phase is Phase.LOBBY:
        return before.people == after.people or before.people[0] != after.people[0]
    if before.phase is not Phase.PLAYING or after.phase is not Phase.PLAYING:
        return True
    old = before.boxes[-1]
    new = after.boxes[-1]
    return old.flips != new.flips or old.rolls != new.rolls or len(before.boxes) != len(after.boxes)


def awaits_first_roll(game: Game) -> bool:
    """Whether a player in a group has been handed a box and may not know it."""
    return game.phase is Phase.PLAYING and not game.box.rolls and game.is_group


def awaited(game: Game) -> int | None:
    """Who may not know that a game is waiting for them: someone just challenged, or just handed the
    box.
    """
    if game.phase is Phase.LOBBY and (opponent := lobby.challenged(game)):
        return opponent.user_id
    return game.player.user_id if awaits_first_roll(game) else None


def awaiting_the_result(game: Game) -> list[int]:
    """Return the ids of the people who may not know that a game has ended.

    That is everyone still in it, apart from the person whose own move ended it.
    """
    if not game.is_group or game.phase is Phase.CLOSED:
        return []
    last_mover = None
    for number, box in enumerate(game.boxes):
        seat = game.seats[number % len(game.seats)]
        if not seat.level and box.ending is not Ending.SKIPPED:
            last_mover = None if box.ending in (Ending.IDLE, Ending.LEFT) else seat
    if game.phase is not Phase.FINISHED:
        last_mover = None
    return [
        seat.user_id
        for seat in game.seats
        if seat.user_id and not seat.absence and seat != last_mover
    ]
