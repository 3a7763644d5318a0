"""What has happened since a person last had the dice: the roll-off, a box's end, and bots'
turns.
"""

from bot.game.box import Box, Ending
from bot.game.errors import translatable
from bot.game.game import Game
from bot.ui import text
from bot.ui.emoji import Art
from bot.ui.names import seat_name
from bot.ui.words import say

LAST_STEPS = 1

_OUTCOMES = {
    Ending.SHUT: translatable("🎉 {name} shut the box!"),
    Ending.GAVE_UP: translatable("{name} gave up and scored {score}"),
    Ending.IDLE: translatable("{name} ran out of time and scored {score}"),
    Ending.LEFT: translatable("{name} left and scored {score}"),
}


def unwatched(game: Game) -> list[tuple[int, Box]]:
    """By seat, the last turn that a person finished, and each bot's since.

    No card has shown their ends.
    """
    turns: list[tuple[int, Box]] = []
    for number in reversed(range(len(game.boxes))):
        box = game.boxes[number]
        seat = number % len(game.seats)
        if box.ending in (None, Ending.SKIPPED) or seat in dict(
            turns
        ):  # one lap, should bots play on alone
            continue
        turns.insert(0, (seat, box))
        if not game.seats[seat].level:
            break
    return turns


def recap(game: Game, art: Art) -> list[str | None]:
    """The unwatched turns, after the roll-off if no person has had one."""
    turns = unwatched(game)
    told = _roll_off(game, art) if all(game.seats[seat].level for seat, _ in turns) else []
    for seat, box in turns:
        said = outcome(seat_name(game, seat), box)
        told.append(f"### {said}" if box.ending is Ending.SHUT else f"**{said}**")
        if game.seats[seat].level:
            told.append(text.small(text.steps(box)))
        else:
            told += [art.box(box.mode, box.standing), still_open(box), *last_moves(box, art)]
    return told


def still_open(box: Box) -> str | None:
    return text.small(text.open_tiles(box.standing)) if box.standing else None


def last_moves(box: Box, art: Art) -> list[str | None]:
    """How a person's box came to its end."""
    flips = text.small(text.steps(box, LAST_STEPS))
    if not (roll := box.open_roll):
        return [flips]
    is_stuck = box.ending is Ending.STUCK
    rolled = (
        translatable("Rolled {roll}: nothing fits") if is_stuck else translatable("Rolled {roll}")
    )
    return [flips, f"-# {art.dice(roll)} {say(rolled, roll=text.roll(roll))}"]


def outcome(name: str, box: Box) -> str:
    return say(
        _OUTCOMES.get(box.ending or Ending.STUCK, translatable("{name} scored {score}")),
        name=name,
        score=box.score,
    )


def _roll_off(game: Game, art: Art) -> list[str | None]:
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
