"""What has happened since a person last had the dice: the roll-off, a box's end, and bots' turns."""

from bot.game.box import Box, Ending
from bot.game.game import Game
from bot.ui import text
from bot.ui.emoji import Art
from bot.ui.names import seat_name
from bot.ui.words import say, translatable

_OUTCOMES = {
    Ending.SHUT: translatable("🎉 {name} shut the box!"),
    Ending.GAVE_UP: translatable("{name} gave up and scored {score}"),
    Ending.IDLE: translatable("{name} ran out of time and scored {score}"),
    Ending.LEFT: translatable("{name} left and scored {score}"),
}


def recap(game: Game, art: Art) -> list[str]:
    """The last box that a person finished, or else the roll-off, and then each bot's turn since."""
    bots: list[str] = []
    for number in reversed(range(len(game.boxes))):
        box, seat = game.boxes[number], number % len(game.seats)
        if box.ending in (None, Ending.SKIPPED):
            continue
        if not game.seats[seat].level:
            return [_persons_box(seat_name(game, seat), box, art), *bots]
        if len(bots) < len(game.seats) - len(game.people):  # one lap, should bots play on alone
            bots.insert(0, _bots_box(seat_name(game, seat), box))
    return [*_roll_off(game, art), *bots]


def last_move(box: Box, art: Art) -> str | None:
    """How the box came to its end."""
    if box.ending is Ending.SHUT:
        return f"{art.dice(box.rolls[-1])} {_last_roll(box)}"
    return f"{art.dice(box.open_roll)} {_last_roll(box)}" if box.open_roll else None


def outcome(name: str, box: Box) -> str:
    return say(
        _OUTCOMES.get(box.ending or Ending.STUCK, translatable("{name} scored {score}")),
        name=name,
        score=box.score,
    )


def _last_roll(box: Box) -> str:
    if box.ending is Ending.STUCK:
        return say("Rolled {roll}: nothing fits", roll=text.roll(box.rolls[-1]))
    return say("Rolled {roll}", roll=text.roll(box.rolls[-1]))


def _persons_box(name: str, box: Box, art: Art) -> str:
    said = f"### {outcome(name, box)}" if box.ending is Ending.SHUT else f"**{outcome(name, box)}**"
    notes = [text.open_tiles(box.standing) if box.standing else None, last_move(box, art)]
    return "\n".join([said, art.box(box.mode, box.standing), *(f"-# {note}" for note in notes if note)])


def _bots_box(name: str, box: Box) -> str:
    return f"**{outcome(name, box)}**" + (f"\n-# {text.open_tiles(box.standing)}" if box.standing else "")


def _roll_off(game: Game, art: Art) -> list[str]:
    if not game.seats[0].roll_off:
        return []
    rolls = [
        f"-# {art.dice(seat.roll_off[0])} {seat_name(game, number)} · "
        + ", ".join(str(sum(roll)) for roll in seat.roll_off[:4])
        + (f" … {sum(seat.roll_off[-1])}" if len(seat.roll_off) > 4 else "")
        for number, seat in enumerate(game.seats)
    ]
    first = say("{name} goes first", name=seat_name(game, 0))
    return ["\n".join([f"**{first}**", *rolls])]
