"""The table while a turn is being played."""

from discord import ButtonStyle

from bot.game.box import Box
from bot.game.game import Game
from bot.game.scorepad import Need, need
from bot.game.solver import SHUT, solve
from bot.game.table import Kind, Table
from bot.ui import scorepad, text
from bot.ui.buttons import Hint, Move, Verb
from bot.ui.emoji import Art
from bot.ui.heading import heading
from bot.ui.layout import Accent, Button, View, button, card, lines, rows, rule
from bot.ui.recap import recap


def odds_target(game: Game) -> int:
    """The score that the odds line is about: the one still needed, or else a shut box."""
    needed = need(game)
    return needed.score if needed and game.box.score > needed.score else SHUT


def turn_card(table: Table, art: Art) -> View:
    """Solve for `odds_target` first, or this may be slow."""
    game, box = table.game, table.game.box
    needed, roll = need(game), box.open_roll
    position = [
        f"### {text.seat_name(game, game.turn)}'s turn",
        art.box(box.mode, box.standing, "# "),
        f"-# Open: {text.tiles(box.standing)} · {_points(box)}",
        f"Flipped {text.flip(box.flips[-1])}" if box.flips else None,
        f"### {art.dice(roll)} Rolled {text.roll(roll)}" if roll else None,
        "**One die or two?**" if len(box.legal_dice) > 1 else None,
    ]
    pad = scorepad.running(game, needed)
    story = [] if box.rolls else recap(game, art)
    top = (
        [lines(heading(table), *story), rule(), lines(*position)]
        if story
        else [lines(heading(table), *position)]
    )
    extras = [button("Give up", Move(table.id, table.revision, Verb.GIVE_UP))]
    if table.kind is Kind.PRACTICE:
        extras.insert(0, button("Hint", Hint(table.id, table.revision), ButtonStyle.success))
    return card(
        Accent.FELT,
        *top,
        *rows(*_moves(table, box)),
        *([rule()] if pad else []),
        lines(*pad, _odds(game, needed), _time_left(table)),
        *rows(*extras),
    )


def _points(box: Box) -> str:
    if len(box.standing) > 10:  # the long word would wrap on a phone
        return f"{box.score} pts"
    return f"{box.score} point{'s' * (box.score != 1)}"


def _moves(table: Table, box: Box) -> list[Button]:
    offers = [(Verb.FLIP, text.flip(flip), text.flip(flip).replace(" ", "")) for flip in box.legal_flips]
    offers += [(Verb.ROLL, text.choice(count), str(count)) for count in box.legal_dice]
    return [
        button(label, Move(table.id, table.revision, verb, detail), ButtonStyle.primary)
        for verb, label, detail in offers
    ]


def _odds(game: Game, needed: Need | None) -> str:
    target, box = odds_target(game), game.box
    chance = text.percent(solve(box.mode, target).value(box.standing, box.open_roll))
    goal = scorepad.prize_word(needed) if needed and needed.score == target else "shut the box"
    return f"-# Best play: {chance} to {goal}"


def _time_left(table: Table) -> str | None:
    if table.kind is Kind.PRACTICE:
        return None
    return f"-# {'The day' if table.day else 'Turn'} ends {text.relative(table.deadline)}"
