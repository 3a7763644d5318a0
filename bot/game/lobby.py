"""These actions seat the players before a game. Each returns a new game or raises a refusal."""

from dataclasses import replace

from bot.game import turns
from bot.game.errors import (
    AlreadyStarted,
    GameOver,
    NotChallenged,
    NotHost,
    NotSeated,
    Refused,
)
from bot.game.game import MAX_SEATS, Absence, Game, Level, Phase, Seat
from bot.game.rules import Dice, Roll


def host(game: Game) -> Seat:
    """The person who has been seated longest."""
    return game.people[0]


def challenged(game: Game) -> Seat | None:
    """If the lobby is a challenge, the one person who may answer it."""
    return next(
        (seat for seat in game.seats if seat.absence in (Absence.INVITED, Absence.DECLINED)), None
    )


def challenge(game: Game, opponent: Seat) -> Game:
    if game.seat_of(opponent.user_id or 0) is not None:
        raise Refused("You cannot challenge yourself. Leave out `opponent` to play alone.")
    return join(game, replace(opponent, absence=Absence.INVITED))


def accept(game: Game, seat: Seat, dice: Dice) -> Game:
    number = _require_challenged(game, seat.user_id)
    return deal(game.with_seat(number, seat), dice)


def decline(game: Game, user_id: int) -> Game:
    number = _require_challenged(game, user_id)
    return turns.close(
        game.with_seat(number, replace(game.seats[number], absence=Absence.DECLINED))
    )


def withdraw(game: Game, user_id: int) -> Game:
    _require_lobby(game)
    if host(game).user_id != user_id:
        raise Refused(
            "Only the challenger can withdraw. If you were challenged, press **Decline**."
        )
    return turns.close(game)


def lapse(game: Game) -> Game:
    """Close a lobby whose time has run out."""
    return turns.close(
        game.with_seat(game.seats.index(host(game)), replace(host(game), absence=Absence.IDLE))
    )


def has_lapsed(game: Game) -> bool:
    return game.phase is Phase.CLOSED and any(seat.absence is Absence.IDLE for seat in game.seats)


def join(game: Game, seat: Seat) -> Game:
    _require_lobby(game)
    if challenged(game):
        raise NotChallenged
    if seat.user_id is not None and game.seat_of(seat.user_id) is not None:
        raise Refused("You have already joined. The game begins when the host presses **Start**.")
    if len(game.seats) == MAX_SEATS:
        raise Refused(
            "This game is full, with {seats} players. "
            "Wait for the next game, or start one in a thread.",
            seats=MAX_SEATS,
        )
    return replace(game, seats=(*game.seats, seat))


def leave(game: Game, user_id: int) -> Game:
    """Give up a seat. The lobby closes behind the last person."""
    _require_lobby(game)
    if game.seat_of(user_id) is None:
        raise NotSeated
    if challenged(game):
        return withdraw(game, user_id) if host(game).user_id == user_id else decline(game, user_id)
    game = replace(game, seats=tuple(seat for seat in game.seats if seat.user_id != user_id))
    return game if game.people else turns.close(game)


def add_bot(game: Game, user_id: int) -> Game:
    require_host(game, user_id)
    return join(game, Seat(level=Level.STEADY))


def start(game: Game, user_id: int, dice: Dice) -> Game:
    """Begin play: with a roll-off, or for a lone player with their first roll."""
    require_host(game, user_id)
    game = deal(game, dice)
    return turns.roll(game, user_id, 2, dice) if len(game.seats) == 1 else game


def start_without_host(game: Game, user_id: int, dice: Dice) -> Game:
    """Start the game for any seated player. Call it once the host has been away for a while."""
    _require_lobby(game)
    if game.seat_of(user_id) is None:
        raise NotSeated
    return start(game, host(game).user_id or 0, dice)


def deal(game: Game, dice: Dice) -> Game:
    """Hand out the first box, after a roll-off if there are several seats.

    Nobody has rolled for it yet.
    """
    if challenged(game):
        raise NotChallenged
    return turns.begin(
        game if len(game.seats) == 1 else replace(game, seats=_roll_off(game.seats, dice))
    )


def lone_player(game: Game) -> int | None:
    """The id of the one person in a game that has begun. None for a lobby or a group."""
    return game.people[0].user_id if game.boxes and len(game.people) == 1 else None


def played_alone(game: Game, user_id: int | None) -> bool:
    return user_id is not None and lone_player(game) == user_id


def again(game: Game, seat: Seat, dice: Dice) -> Game:
    """Return a new game with the same rules and bots.

    Whoever played the last one alone is dealt a box at once. Anyone else gets a lobby to host.
    """
    fresh = Game(
        game.rules, (seat, *(Seat(level=other.level) for other in game.seats if other.level))
    )
    return deal(fresh, dice) if played_alone(game, seat.user_id) else fresh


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


def require_host(game: Game, user_id: int) -> None:
    _require_lobby(game)
    if host(game).user_id != user_id:
        raise NotHost


def _require_challenged(game: Game, user_id: int | None) -> int:
    _require_lobby(game)
    if (seat := challenged(game)) is None or seat.user_id != user_id:
        raise NotChallenged
    return game.seats.index(seat)
