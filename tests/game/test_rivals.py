"""Whom a player is up against, and what they should have done about it."""

from dataclasses import replace

import pytest

from bot.game import exits, lobby, scorepad, turns
from bot.game.box import Box, Ending
from bot.game.game import Absence, Game, Phase, Rules, Seat
from bot.game.highlights import Feat, Highlight, Record, highlight
from bot.game.review import Chase, review, with_chases
from bot.game.rules import CLASSIC
from bot.game.solver import SHUT, solve
from tests.games import end_on, started


def test_the_rival_is_the_best_of_those_who_have_played_and_stayed():
    game = started(4, rounds=2)
    assert scorepad.rival(game) is None
    game = end_on(end_on(end_on(game, 9), 2), 5)
    assert scorepad.rival(game) == 1
    assert scorepad.rival(turns.leave(game, 2)) == 2


@pytest.mark.parametrize(("rivals_last", "decided"), [((1,), None), ((2,), 0)])
def test_a_game_is_decided_once_the_leaders_worst_beats_the_rivals_best(rivals_last, decided):
    game = started(2, rounds=3)
    for standing in [(1,), range(1, 10), (), rivals_last]:
        game = end_on(game, *standing)
    assert scorepad.decided_for(game) == decided
    assert scorepad.decided_for(replace(game, rules=replace(game.rules, instant_win=True))) is None


@pytest.mark.parametrize(("user", "absence"), [(1, Absence.INVITED), (2, Absence.DECLINED)])
def test_leaving_a_challenge_withdraws_it_or_declines_it(user, absence):
    game = lobby.leave(lobby.challenge(Game(Rules(), (Seat(1, "P1"),)), Seat(2, "P2")), user)
    assert (game.phase, lobby.challenged(game).absence) == (Phase.CLOSED, absence)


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
    assert (chase.chosen, chase.best) == (1, 2)
    assert chase.chance < chase.best_chance


def test_the_best_flip_for_the_score_needed_may_not_be_the_best_on_average():
    box = chasing(7, ((4, 5), {9}), ((4, 4), {8}), ((3, 4), {7}), ((6, 6), {2, 4, 6}))
    step = with_chases(review(box.abandon(Ending.GAVE_UP))).steps[-1]
    assert (step.flip_decision.best, step.flip_chase.best) == ({3, 4, 5}, {1, 5, 6})


def test_the_last_player_left_has_won_even_if_a_shut_box_wins_at_once():
    assert scorepad.decided_for(turns.leave(started(2, instant_win=True), 2)) == 0


def test_a_moderator_closes_a_lobby_and_stops_a_game():
    games = Game(Rules(), (Seat(1, "P1"),)), started(2)
    assert [exits.stop(game, 9, moderator=True).phase for game in games] == [Phase.CLOSED, Phase.STOPPED]


def test_a_first_shut_box_is_mentioned_before_taking_first_place():
    before = {1: Record(5, 50, 3), 2: Record(5, 49, 3)}
    assert highlight(end_on(started(1)), before) == Highlight(Feat.FIRST_SHUT, 0)
    assert highlight(end_on(started(1), 1), before) == Highlight(Feat.FIRST_PLACE, 0)


@pytest.mark.parametrize(("target", "best"), [(3, {4, 8}), (22, {5, 7})])
def test_the_flip_that_a_review_names_follows_the_score_needed(target, best):
    box = chasing(target, ((6, 6), {1, 2, 4, 5})).abandon(Ending.GAVE_UP)
    assert with_chases(review(box)).steps[0].flip_chase.best == best
