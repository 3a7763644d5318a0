"""The solver's advice during practice."""

from bot.game.box import Box
from bot.game.solver import solve
from bot.ui import text
from bot.ui.words import say


def hint_lines(box: Box) -> list[str]:
    options = sorted(solve(box.mode).options(box.standing, box.open_roll).items(), key=lambda each: each[1])
    (best, least), *others = options
    costs = [
        say(
            "{choice} adds {points} points on average",
            choice=text.choice(choice),
            points=text.cost(value - least),
        )
        if value > least
        else say("{choice} is just as good", choice=text.choice(choice))
        for choice, value in others
    ]
    average = say("Perfect play from here averages {score}.", score=text.points(least))
    notes = [average, *(costs or [say("It is the only move.")])]
    return [f"💡 **{say('Best: {choice}', choice=text.choice(best))}**", *(f"-# {note}" for note in notes)]


def slip_line(box: Box) -> str | None:
    """What the last flip added to the expected score, if another would have added less."""
    if not box.flips:
        return None
    flip, roll = box.flips[-1], box.rolls[len(box.flips) - 1]
    options = solve(box.mode).options(box.standing | flip, roll)
    best = min(options, key=options.__getitem__)
    if not (cost := options[flip] - options[best]):
        return None
    sentence = say(
        "⚠️ {choice} added {points} points on average. {best} was better.",
        choice=text.flip(flip),
        points=text.cost(cost),
        best=text.choice(best),
    )
    return text.small(sentence)
