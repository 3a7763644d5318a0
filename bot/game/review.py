"""A review splits a box's score into perfect play's average, the player's choices and the dice."""

from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from bot.game.box import Box
from bot.game.rules import Roll, Tiles
from bot.game.solver import Choice, solve

NOTHING = Fraction(0)


class Decision(NamedTuple):
    """A decision is one choice, beside the choice with the least expected score."""

    chosen: Choice
    best: Choice
    cost: Fraction = NOTHING
    """What it added to the expected score. It is nothing if the choice was best for a target."""
    for_target: int | None = None
    """The score needed, if this was the best way to reach it though not the best on average."""


class Chase(NamedTuple):
    """A chase notes a choice that was not the best one for reaching the score to beat."""

    target: int
    chosen: Choice
    chance: Fraction
    best: Choice
    best_chance: Fraction


class Step(NamedTuple):
    """A step is one roll and its flip. A decision is None where there was nothing to choose."""

    roll: Roll
    flip: Tiles | None
    dice_decision: Decision | None
    flip_decision: Decision | None
    dice_chase: Chase | None = None
    flip_chase: Chase | None = None


class Review(NamedTuple):
    """A review of one box. `par + choices + dice` is exactly the box's score."""

    box: Box
    steps: tuple[Step, ...]
    par: Fraction
    choices: Fraction
    dice: Fraction
    abandoning: Fraction
    """The part of `choices` that came from not playing on."""


def review(box: Box) -> Review:
    """Follow the expected score through a finished box, crediting each change to a choice or the
    dice.
    """
    solution = solve(box.mode)
    standing = box.mode.full
    par = expected = solution.cost(standing)
    choices = dice = 0
    steps = []
    for roll, flip in zip_longest(box.rolls, box.flips):
        has_choice = len(box.mode.legal_dice(standing)) > 1
        dice_decision, dice_cost = (
            _judge(box, standing, None, len(roll)) if has_choice else (None, 0)
        )
        flip_decision, flip_cost = _judge(box, standing, roll, flip) if flip else (None, 0)
        standing = standing - flip if flip else standing
        before = expected
        expected = solution.cost(standing, None if flip else roll)
        choices += dice_cost + flip_cost
        dice += expected - before - dice_cost - flip_cost
        steps.append(Step(roll, flip, dice_decision, flip_decision))
    abandoning = box.score * solution.scale - expected
    parts = (par, choices + abandoning, dice, abandoning)
    return Review(box, tuple(steps), *[Fraction(part, solution.scale) for part in parts])


def with_chases(seen: Review) -> Review:
    """Add what was best for the score needed, where there was one. It changes no cost."""
    box = seen.box
    standing = seen.box.mode.full
    steps = []
    for step in seen.steps:
        dice_chase = _chase(box, standing, None, step.dice_decision)
        flip_chase = _chase(box, standing, step.roll, step.flip_decision)
        steps.append(step._replace(dice_chase=dice_chase, flip_chase=flip_chase))
        standing -= step.flip or frozenset()
    return seen._replace(steps=tuple(steps))


def _chase(box: Box, standing: Tiles, roll: Roll | None, decision: Decision | None) -> Chase | None:
    if decision is None or decision.for_target is not None or not box.targets:
        return None
    chances = solve(box.mode, target := box.targets[-1]).options(standing, roll)
    scores = solve(box.mode).costs(standing, roll)
    best = max(chances, key=lambda choice: (chances[choice], -scores[choice]))
    chance = chances[decision.chosen]
    return (
        Chase(target, decision.chosen, chance, best, chances[best])
        if chance < chances[best]
        else None
    )


def _judge(
    box: Box, standing: Tiles, roll: Roll | None, chosen: Choice
) -> tuple[Decision | None, int]:
    """The decision, and its cost in the solver's whole numbers."""
    solution = solve(box.mode)
    costs = solution.costs(standing, roll)
    if len(costs) == 1:
        return None, 0
    best = min(costs, key=costs.__getitem__)
    if not (cost := costs[chosen] - costs[best]):
        return Decision(chosen, chosen), 0
    for target in box.targets:
        chasing = solve(box.mode, target).best(standing, roll)
        # A target that is safe or out of reach favours no choice, so it excuses none.
        if chosen in chasing and len(chasing) < len(costs):
            return Decision(chosen, best, for_target=target), 0
    return Decision(chosen, best, Fraction(cost, solution.scale)), cost
