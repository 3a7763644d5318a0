"""Splits a finished box's score into par, the player's choices and the dice."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest

from bot.game.box import Box
from bot.game.rules import Roll, Tiles
from bot.game.solver import Choice, solve


@dataclass(frozen=True, slots=True)
class Decision:
    """One choice, beside the one with the least expected score."""

    chosen: Choice
    best: Choice
    cost: Fraction
    """Expected points given away. Nothing, if the choice was made for a target."""
    for_target: int | None = None
    """The score needed, if this was the best way to reach it though not the best on average."""


@dataclass(frozen=True, slots=True)
class Step:
    """One roll. A decision is None where there was only one choice, or none was made."""

    roll: Roll
    flip: Tiles | None
    dice_decision: Decision | None
    flip_decision: Decision | None


@dataclass(frozen=True, slots=True)
class Review:
    """`par + choices + dice` is exactly the box's score."""

    box: Box
    steps: tuple[Step, ...]
    par: Fraction
    choices: Fraction
    dice: Fraction
    abandoning: Fraction
    """The part of `choices` that came from not playing on."""


def review(box: Box) -> Review:
    """Follow the expected score through a finished box, crediting each change to a choice or the dice."""
    solution, standing = solve(box.mode), box.mode.full
    par = expected = solution.value(standing)
    choices = dice = Fraction(0)
    steps = []
    for roll, flip in zip_longest(box.rolls, box.flips):
        dice_decision = _judge(box, standing, None, len(roll))
        flip_decision = _judge(box, standing, roll, flip) if flip else None
        standing -= flip or frozenset()
        before, expected = expected, solution.value(standing, None if flip else roll)
        cost = sum(decision.cost for decision in (dice_decision, flip_decision) if decision)
        choices += cost
        dice += expected - before - cost
        steps.append(Step(roll, flip, dice_decision, flip_decision))
    abandoning = box.score - expected
    return Review(box, tuple(steps), par, choices + abandoning, dice, abandoning)


def _judge(box: Box, standing: Tiles, roll: Roll | None, chosen: Choice) -> Decision | None:
    legal = box.mode.legal_flips(standing, roll) if roll else box.mode.legal_dice(standing)
    if len(legal) == 1:
        return None
    solution = solve(box.mode)
    best = solution.best(standing, roll)
    if chosen in best:
        return Decision(chosen, chosen, Fraction(0))
    for target in box.targets:
        chasing = solve(box.mode, target).best(standing, roll)
        # A target that is safe or out of reach favours no choice, so it excuses none.
        if chosen in chasing and len(chasing) < len(legal):
            return Decision(chosen, best[0], Fraction(0), target)
    options = solution.options(standing, roll)
    return Decision(chosen, best[0], options[chosen] - options[best[0]])
