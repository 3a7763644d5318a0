"""These actions take someone out of a game in any phase: by `/shutbox stop`, or by a deletion."""

from dataclasses import replace

from bot.game import lobby, scorepad, turns
from bot.game.errors import GameOver, NotSeated
from bot.game.game import Absence, Game, Phase


def is_playing(game: Game, user_id: int) -> bool:
    seat = game.seat_of(user_id)
    return seat is not None and not game.seats[seat].has_left


def stop(game: Game, user_id: int, *, moderator: bool) -> Game:
    """Do what `/shutbox stop` means for this person.

    A host closes their lobby, any other player leaves, and a moderator with no seat ends the game.
    A seated moderator leaves first, so that they cannot void their own bad box.
    """
    if game.is_over:
        raise GameOver
    if not is_playing(game, user_id):
        if not moderator:
            raise NotSeated
        return turns.close(game) if game.phase is Phase.LOBBY else turns.stop(game)
    if game.phase is Phase.LOBBY and lobby.host(game).user_id == user_id:
        return turns.close(game)
    return _leave(game, user_id)


def vanish(game: Game, user_id: int) -> Game:
    """Forfeit, and take one's id and name off the seat. A game with nobody else in it is wiped."""
    was_on = game.phase is Phase.PLAYING
    if len(game.people) == 1 and game.seat_of(user_id) is not None:
        game = turns.close(game)
    elif not game.is_over and is_playing(game, user_id):
        game = _leave(game, user_id)
    if (seat := game.seat_of(user_id)) is None:
        return game
    nameless = replace(game.seats[seat], user_id=None, name="")
    if was_on and set(scorepad.contenders(game)) - {seat}:
        nameless = replace(nameless, absence=Absence.FORFEITED)
    return game.with_seat(seat, nameless)


def _leave(game: Game, user_id: int) -> Game:
    return lobby.leave(game, user_id) if game.phase is Phase.LOBBY else turns.leave(game, user_id)
