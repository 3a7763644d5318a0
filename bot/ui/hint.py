"""The solver's advice during practice."""

from bot.game.box import Box
from bot.game.solver import solve
from bot.ui import text
from bot.ui.layout import Accent, View, card, lines


def hint_card(box: Box) -> View:
    options = sorted(solve(box.mode).options(box.standing, box.open_roll).items(), key=lambda each: each[1])
    (best, least), *others = options
    costs = [
        f"{text.choice(choice)} · {f'costs {text.cost(value - least)}' if value > least else 'just as good'}"
        for choice, value in others
    ]
    return card(
        Accent.FELT,
        lines(
            f"### Best: {text.choice(best)}",
            *costs or ["It is the only move."],
            f"-# With best play from here you average {text.points(least)} points.",
        ),
    )
