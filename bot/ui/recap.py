"""What has happened since a person last had the dice: the roll-off, a box's end, and bots' turns."""

from itertools import zip_longest

from bot.game.box import Box, Ending
from bot.game.game import Game
from bot.ui import text
from bot.ui.emoji import Art

_ENDINGS = {
    Ending.STUCK: "is stuck on",
    Ending.GAVE_UP: "gave up on",
    Ending.IDLE: "ran out of time on",
    Ending.LEFT: "left on",
}


def recap(game: Game, art: Art) -> list[str]:
    """The last box that a person finished, or else the roll-off, and then each bot's turn since."""
    bots: list[str] = []
    for number in reversed(range(len(game.boxes))):
        box, seat = game.boxes[number], number % len(game.seats)
        if box.ending in (None, Ending.SKIPPED):
            continue
        if not game.seats[seat].level:
            return [_persons_box(text.seat_name(game, seat), box, art), *bots]
        if len(bots) < len(game.seats) - len(game.people):  # one lap, should bots play on alone
            bots.insert(0, _bots_box(text.seat_name(game, seat), box))
    return [*_roll_off(game, art), *bots]


def last_move(box: Box, art: Art) -> str | None:
    """How the box came to its end."""
    if box.ending is Ending.SHUT:
        roll = box.rolls[-1]
        return f"{art.dice(roll)} Rolled {text.roll(roll)}\nFlipped {text.flip(box.flips[-1])}"
    if box.open_roll:
        outcome = ": nothing fits" if box.ending is Ending.STUCK else ""
        return f"{art.dice(box.open_roll)} Rolled {text.roll(box.open_roll)}{outcome}"
    return None


def outcome(name: str, box: Box) -> str:
    if box.ending is Ending.SHUT:
        return f"🎉 {name} shut the box!"
    return f"{name} {_ENDINGS[box.ending or Ending.STUCK]} {box.score}"


def _persons_box(name: str, box: Box, art: Art) -> str:
    said = f"### {outcome(name, box)}" if box.ending is Ending.SHUT else f"**{outcome(name, box)}**"
    left = f"-# Left standing: {text.tiles(box.standing)}" if box.standing else None
    return "\n".join(filter(None, [said, art.box(box.mode, box.standing), last_move(box, art), left]))


def _bots_box(name: str, box: Box) -> str:
    moves = [
        f"{'+'.join(map(str, roll))}→{'+'.join(map(str, sorted(flip))) if flip else 'stuck'}"
        for roll, flip in zip_longest(box.rolls, box.flips)
    ]
    left = f"\n-# Left standing: {text.tiles(box.standing)}" if box.standing else ""
    return f"\n**{outcome(name, box)}**\n-# {' · '.join(moves)}{left}"


def _roll_off(game: Game, art: Art) -> list[str]:
    if not game.seats[0].roll_off:
        return []
    rolls = [
        f"{art.dice(seat.roll_off[0])} {text.seat_name(game, number)} · "
        + ", then ".join(str(sum(roll)) for roll in seat.roll_off[:4])
        + (f" … {sum(seat.roll_off[-1])}" if len(seat.roll_off) > 4 else "")
        for number, seat in enumerate(game.seats)
    ]
    return ["\n".join([f"**Roll-off: {text.seat_name(game, 0)} goes first**", *rolls])]
