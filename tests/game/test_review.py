from dataclasses import replace

import pytest
from hypothesis import given

from bot.game import opponents
from bot.game.box import Box, Ending
from bot.game.review import Chase, review, with_chases
from bot.game.rules import CLASSIC
from bot.game.solver import SHUT, solve
from tests.games import random_games, tiles
from tools.dice import ScriptedDice


@given(random_games)
def test_par_choices_and_dice_add_up_to_the_score_exactly(states):
    for box in states[-1].boxes:
        seen = review(box)
        assert seen.par + seen.choices + seen.dice == box.score
        decisions = [
            each for step in seen.steps for each in (step.dice_decision, step.flip_decision) if each
        ]
        assert seen.choices == seen.abandoning + sum(each.cost for each in decisions)
        for each in decisions:
            assert each.cost >= 0
        assert (seen.abandoning > 0) == (box.ending not in (None, Ending.SHUT, Ending.STUCK))


@pytest.mark.parametrize("target", [None, SHUT, 4, 10, 30])
def test_perfect_play_gives_nothing_away_whatever_it_chases(target):
    dice, fresh = (
        ScriptedDice(),
        replace(Box.fresh(CLASSIC), targets=() if target is None else (target,)),
    )
    boxes = [
        opponents.play_out(fresh, lambda box: opponents.perfect(box, target), dice)
        for _ in range(200)
    ]
    assert {review(box).choices for box in boxes} == {0}


def test_a_mistake_costs_its_gap_to_the_best_flip():
    box = Box.fresh(CLASSIC).roll((5, 5)).flip(tiles(4, 6)).abandon(Ending.GAVE_UP)
    decision, value = review(box).steps[0].flip_decision, solve(CLASSIC).value
    assert decision.best == tiles(1, 9)
    assert decision.cost == value(CLASSIC.full - {4, 6}) - value(CLASSIC.full - {1, 9})


def two_dice_on_1_2_4(targets):
    box = replace(Box.fresh(CLASSIC), targets=targets)
    for roll, flip in [
        ((4, 5), {9}),
        ((4, 4), {8}),
        ((3, 4), {7}),
        ((3, 3), {6}),
        ((4, 4), {3, 5}),
    ]:
        box = box.roll(roll).flip(frozenset(flip))
    return review(box.roll((6, 6))).steps[-1].dice_decision


def test_the_best_way_to_the_score_needed_is_no_mistake():
    assert two_dice_on_1_2_4(()).cost > 0
    assert two_dice_on_1_2_4((SHUT,))[2:] == (0, SHUT)


def test_a_target_already_reached_excuses_nothing():
    assert two_dice_on_1_2_4((20,)) == two_dice_on_1_2_4(())


def chasing(target, *moves):
    box = replace(Box.fresh(CLASSIC), targets=(target,))
    for roll, flip in moves:
        box = box.roll(roll).flip(frozenset(flip))
    return box


def test_a_review_names_the_flip_with_a_better_chance_of_the_score_needed():
    chances = solve(CLASSIC, SHUT).options(CLASSIC.full, (4, 5))
    chosen, best = frozenset({4, 5}), frozenset({9})
    seen = with_chases(review(chasing(SHUT, ((4, 5), chosen)).abandon(Ending.GAVE_UP)))
    assert seen.steps[0].flip_chase == Chase(SHUT, chosen, chances[chosen], best, chances[best])
    seen = with_chases(review(chasing(SHUT, ((4, 5), best)).abandon(Ending.GAVE_UP)))
    assert seen.steps[0].flip_chase is None


def test_a_review_names_the_dice_with_a_better_chance_of_the_score_needed():
    to_1_2_4 = [((4, 5), {9}), ((4, 4), {8}), ((3, 4), {7}), ((3, 3), {6}), ((4, 4), {3, 5})]
    box = chasing(SHUT, *to_1_2_4).roll((1,)).flip(frozenset({1})).abandon(Ending.GAVE_UP)
    chase = with_chases(review(box)).steps[-1].dice_chase
    assert chase.chosen == 1
    assert chase.best == 2
    assert chase.chance < chase.best_chance


def test_the_best_flip_for_the_score_needed_may_not_be_the_best_on_average():
    box = chasing(7, ((4, 5), {9}), ((4, 4), {8}), ((3, 4), {7}), ((6, 6), {2, 4, 6}))
    step = with_chases(review(box.abandon(Ending.GAVE_UP))).steps[-1]
    assert step.flip_decision.best == {3, 4, 5}
    assert step.flip_chase.best == {1, 5, 6}


@pytest.mark.parametrize(("target", "best"), [(3, {4, 8}), (22, {5, 7})])
def test_the_flip_that_a_review_names_follows_the_score_needed(target, best):
    box = chasing(target, ((6, 6), {1, 2, 4, 5})).abandon(Ending.GAVE_UP)
    assert with_chases(review(box)).steps[0].flip_chase.best == best
