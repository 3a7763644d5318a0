"""Taking seats before a game. Each action returns a new game or raises a refusal."""

from dataclasses import replace

from bot.game import turns
from bot.game.chance import Dice
from bot.game.errors import (
    AlreadySeated,
    AlreadyStarted,
    GameOver,
    IllegalMove,
    NotHost,
    NotSeated,
    TableFull,
)
from bot.game.game import MAX_SEATS, Game, Level, Phase, Seat
from bot.game.rules import Roll


def host(game: Game) -> Seat:
    """The person who has been seated longest."""
    return game.people[0]


def newest_bot(game: Game) -> int | None:
    return max((n for n, seat in enumerate(game.seats) if seat.level), default=None)


def join(game: Game, seat: Seat) -> Game:
    _require_lobby(game)
    if seat.user_id is not None and game.seat_of(seat.user_id) is not None:
        raise AlreadySeated
    if len(game.seats) == MAX_SEATS:
        raise TableFull
    return replace(game, seats=(*game.seats, seat))


def leave(game: Game, user_id: int) -> Game:
    """Give up a seat. The lobby closes behind the last person."""
    _require_lobby(game)
    if game.seat_of(user_id) is None:
        raise NotSeated
    game = replace(game, seats=tuple(seat for seat in game.seats if seat.user_id != user_id))
    return game if game.people else turns.close(game)


def add_bot(game: Game, user_id: int) -> Game:
    _require_host(game, user_id)
    return join(game, Seat(level=Level.STEADY))


def set_level(game: Game, user_id: int, level: Level) -> Game:
    """Change how well the newest bot plays."""
    return game.with_seat(_require_bot(game, user_id), Seat(level=level))


def remove_bot(game: Game, user_id: int) -> Game:
    """Remove the newest bot."""
    number = _require_bot(game, user_id)
    return replace(game, seats=game.seats[:number] + game.seats[number + 1 :])


def start(game: Game, user_id: int, dice: Dice) -> Game:
    """Begin play: with a roll-off, or for a lone player with their first roll."""
    _require_host(game, user_id)
    if len(game.seats) == 1:
        return turns.roll(turns.begin(game), user_id, 2, dice)
    return turns.begin(replace(game, seats=_roll_off(game.seats, dice)))


def rematch(game: Game, seat: Seat, dice: Dice) -> Game:
    """The same rules and bots again. Whoever played alone starts at once; anyone else hosts a lobby."""
    again = Game(game.rules, (seat, *(Seat(level=other.level) for other in game.seats if other.level)))
    was_alone = bool(game.boxes) and [person.user_id for person in game.people] == [seat.user_id]
    if was_alone and seat.user_id is not None:
        return start(again, seat.user_id, dice)
    return again


def _roll_off(seats: tuple[Seat, ...], dice: Dice) -> tuple[Seat, ...]:
    """The seats in playing order: the highest roll, then on round the table."""
    rolls: list[list[Roll]] = [[] for _ in seats]
    tied = list(range(len(seats)))
    while len(tied) > 1:
        for number in tied:
            rolls[number].append(dice.throw())
        highest = max(sum(rolls[number][-1]) for number in tied)
        tied = [number for number in tied if sum(rolls[number][-1]) == highest]
    rolled = [replace(seat, roll_off=tuple(own)) for seat, own in zip(seats, rolls, strict=True)]
    return (*rolled[tied[0] :], *rolled[: tied[0]])


def _require_lobby(game: Game) -> None:
    if game.phase is not Phase.LOBBY:
        raise GameOver if game.is_over else AlreadyStarted


def _require_host(game: Game, user_id: int) -> None:
    _require_lobby(game)
    if host(game).user_id != user_id:
        raise NotHost


def _require_bot(game: Game, user_id: int) -> int:
    _require_host(game, user_id)
    if (number := newest_bot(game)) is None:
        raise IllegalMove
    return number
