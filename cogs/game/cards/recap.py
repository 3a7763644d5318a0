"""These lines tell what has happened since a person last had the dice.

That is the roll for who goes first, the end of the last person's round, and the bots' rounds.
"""

from bot.game.box import Box, Ending
from bot.game.errors import translatable
from bot.game.game import Game
from bot.game.table import Table
from bot.ui import text
from bot.ui.emoji import Art
from bot.ui.names import seat_name
from bot.ui.words import say

_OUTCOMES = {
    Ending.STUCK: translatable("{name} scored {score}"),
    Ending.SHUT: translatable("🎉 {name} shut the box!"),
    Ending.GAVE_UP: translatable("{name} gave up and scored {score}"),
    Ending.IDLE: translatable("{name} ran out of time and scored {score}"),
    Ending.LEFT: translatable("{name} left and scored {score}"),
}
_OWN_OUTCOMES = {
    Ending.STUCK: translatable("You scored {score}"),
    Ending.SHUT: translatable("🎉 You shut the box!"),
    Ending.GAVE_UP: translatable("You gave up and scored {score}"),
    Ending.IDLE: translatable("You ran out of time and scored {score}"),
    Ending.LEFT: translatable("You left and scored {score}"),
}
_MOST_ROLLS_SHOWN = 4


def unwatched(game: Game) -> list[tuple[int, Box]]:
    """List, as (seat, box), the last box that a person finished and each bot's box since.

    No card has shown how these ended.
    """
    ended: list[tuple[int, Box]] = []
    for number in reversed(range(len(game.boxes))):
        box = game.boxes[number]
        seat = number % len(game.seats)
        # If bots have played on alone for several rounds, only the last is told.
        if box.ending in (None, Ending.SKIPPED) or seat in dict(ended):
            continue
        ended.insert(0, (seat, box))
        if not game.seats[seat].level:
            break
    return ended


def recap(table: Table, art: Art) -> list[str | None]:
    """Tell the unwatched boxes, after the roll-off if no person has played yet."""
    game = table.game
    ended = unwatched(game)
    told = _roll_off(game, art) if all(game.seats[seat].level for seat, _ in ended) else []
    needs_key = True
    for seat, box in ended:
        said = outcome(table, seat, box)
        if len(game.seats) == 1:
            said = say("Round {round}: {outcome}", round=game.round - 1, outcome=said)
        told.append(f"### {said}" if box.ending is Ending.SHUT else f"**{said}**")
        if not game.seats[seat].level:
            told += [art.box(box.mode, box.standing), still_open(box), *last_moves(box, art)]
            continue
        told += [text.steps_key() if needs_key else None, *text.steps(box)]
        needs_key = False
    return told


def still_open(box: Box) -> str | None:
    return text.small(text.open_tiles(box.standing)) if box.standing else None


def last_moves(box: Box, art: Art) -> list[str | None]:
    """Tell how a person's box came to its end."""
    told = [text.small(text.last_move(box))]
    if roll := box.open_roll:
        if box.ending is Ending.STUCK:
            rolled = say("Rolled {roll}, and nothing fits", roll=text.roll(roll))
        else:
            rolled = say("Rolled {roll}", roll=text.roll(roll))
        told.append(f"-# {art.dice(roll)} {rolled}")
    return told


def outcome(table: Table, seat: int, box: Box) -> str:
    """Say what a box scored. A private card says it to its player."""
    sentences = _OUTCOMES if table.kind.is_public else _OWN_OUTCOMES
    sentence = sentences.get(box.ending or Ending.STUCK, sentences[Ending.STUCK])
    return say(sentence, name=seat_name(table.game, seat), score=box.score)


def _roll_off(game: Game, art: Art) -> list[str | None]:
    if not game.seats[0].roll_off:
        return []
    told: list[str | None] = [
        "**" + say("{name} rolled highest, and goes first", name=seat_name(game, 0)) + "**"
    ]
    for number, seat in enumerate(game.seats):
        sums = [str(sum(roll)) for roll in seat.roll_off]
        if len(sums) > _MOST_ROLLS_SHOWN:
            sums = [*sums[: _MOST_ROLLS_SHOWN - 1], "…", sums[-1]]
        name = seat_name(game, number)
        if len(sums) == 1:
            threw = say("{name} threw {sum}", name=name, sum=sums[0])
        else:
            threw = say(
                "{name} tied on {sum}, then threw {sums}",
                name=name,
                sum=sums[0],
                sums=", ".join(sums[1:]),
            )
        told.append(f"-# {art.dice(seat.roll_off[0])} {threw}")
    return told
