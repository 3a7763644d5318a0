"""These actions play a game: rolls, flips and handovers. Each returns a new game or refuses."""

from dataclasses import replace

from bot.game import scorepad
from bot.game.box import Box, Ending
from bot.game.errors import GameOver, IllegalMove, NotSeated, NotYourTurn, Refused
from bot.game.game import Absence, Game, Phase
from bot.game.rules import Dice, Tiles


def begin(game: Game) -> Game:
    """Hand the first seat its box."""
    return _next_box(replace(game, phase=Phase.PLAYING))


def roll(game: Game, user_id: int, count: int, dice: Dice) -> Game:
    require_turn(game, user_id)
    if count not in game.box.legal_dice:
        raise IllegalMove
    return play(game, game.box.roll(dice.throw()[:count]))


def flip(game: Game, user_id: int, tiles: Tiles, dice: Dice) -> Game:
    """Flip tiles, and roll again at once if there is no choice of dice to make."""
    require_turn(game, user_id)
    box = game.box.flip(tiles)
    return play(game, box.roll(dice.throw()) if box.legal_dice == (2,) else box)


def give_up(game: Game, user_id: int) -> Game:
    """End the current box as it stands."""
    require_turn(game, user_id)
    return play(game, game.box.abandon(Ending.GAVE_UP))


def time_out(game: Game) -> Game:
    """End the current box as it stands, and skip that player's later turns."""
    return _excuse(game, game.turn, Absence.IDLE)


def come_back(game: Game, user_id: int) -> Game:
    """Play on from one's next turn, after letting one run out. Boxes already missed stand."""
    seat = _require_seat(game, user_id)
    if not may_come_back(game, seat):
        raise Refused(
            "That button is for a player whose time ran out, and who still has a round to play."
        )
    return _note_target(game.with_seat(seat, replace(game.seats[seat], absence=None)))


def may_come_back(game: Game, seat: int) -> bool:
    return game.seats[seat].absence is Absence.IDLE and len(game.boxes_of(seat)) < game.rules.rounds


def leave(game: Game, user_id: int) -> Game:
    """Take a player out. Their box scores as it stands, and the game goes on."""
    seat = _require_seat(game, user_id)
    has_finished = game.round == game.rules.rounds and seat < game.turn
    is_last = all(other.absence for other in game.people if other.user_id != user_id)
    return _excuse(game, seat, Absence.DONE if has_finished or is_last else Absence.FORFEITED)


def stop(game: Game) -> Game:
    """End the game with no winner, dropping the box in play."""
    return replace(game, phase=Phase.STOPPED, boxes=game.boxes[:-1])


def abandon(game: Game) -> Game:
    """End the game with no winner, dropping a box whose player was never shown it."""
    return replace(game, phase=Phase.ABANDONED, boxes=game.boxes[:-1])


def close(game: Game) -> Game:
    """Clear away a lobby, or a game that counts for nothing."""
    return replace(game, phase=Phase.CLOSED, boxes=())


def play(game: Game, box: Box) -> Game:
    """Put a move on the table, and hand over if it ended the box."""
    game = game.with_box(box)
    if not box.ending:
        return game
    if scorepad.is_instant_win(game) or len(game.boxes) == game.rules.rounds * len(game.seats):
        return replace(game, phase=Phase.FINISHED)
    return _next_box(game)


def require_turn(game: Game, user_id: int) -> None:
    seat = _require_seat(game, user_id)
    if seat != game.turn:
        if game.seats[seat].absence:
            raise Refused(
                "Your time ran out. If you have a round left, press **I'm back** to play it."
            )
        raise NotYourTurn


def _require_seat(game: Game, user_id: int) -> int:
    if game.phase is not Phase.PLAYING:
        raise GameOver if game.is_over else IllegalMove
    seat = game.seat_of(user_id)
    if seat is None or game.seats[seat].has_left:
        raise NotSeated
    return seat


def _excuse(game: Game, seat: int, absence: Absence) -> Game:
    game = game.with_seat(seat, replace(game.seats[seat], absence=absence))
    ending = Ending.IDLE if absence is Absence.IDLE else Ending.LEFT
    return play(game, game.box.abandon(ending)) if seat == game.turn else _note_target(game)


def _next_box(game: Game) -> Game:
    game = replace(game, boxes=(*game.boxes, Box.fresh(game.rules.mode)))
    return (
        play(game, game.box.abandon(Ending.SKIPPED)) if game.player.absence else _note_target(game)
    )


def _note_target(game: Game) -> Game:
    need = scorepad.need(game)
    return game if need is None else chasing(game, need.score)


def chasing(game: Game, target: int) -> Game:
    """Note on the box in play that its player was shown this score to beat."""
    if target in game.box.targets:
        return game
    return game.with_box(replace(game.box, targets=(*game.box.targets, target)))
