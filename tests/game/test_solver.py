from fractions import Fraction
from itertools import combinations, product
from statistics import fmean, stdev

import pytest

from bot.game import opponents, solver
from bot.game.box import Box
from bot.game.game import Game, Level, Rules, Seat
from bot.game.rules import CLASSIC, MODES
from bot.game.solver import SHUT, solve
from bot.game.turns import begin
from tests.games import box_with, end_on, tiles
from tools.dice import ScriptedDice


@pytest.mark.parametrize(
    ("name", "par", "shut"),
    [
        ("classic", "11.009209", "9.7614%"),
        ("ten", "16.572899", "5.3825%"),
        ("twelve", "35.075480", "0.4750%"),
        ("thai", "13.760077", "7.9987%"),
        ("missionary", "2.153386", "9.7614%"),
        ("digital", "14761.332", "9.7614%"),
    ],
)
def test_known_figures(name, par, shut):
    mode = MODES[name]
    assert f"{float(solve(mode).value(mode.full)):.{len(par.split('.')[1])}f}" == par
    assert f"{float(solve(mode, SHUT).value(mode.full)):.4%}" == shut


def test_known_classic_answers():
    assert solve(CLASSIC, SHUT).value(CLASSIC.full) == Fraction(956177159, 9795520512)
    assert f"{float(solve(CLASSIC, 10).value(CLASSIC.full)):.4%}" == "52.1194%"
    assert solve(CLASSIC).best(tiles(1, 2, 4)) == [1]
    for roll, low in [((5, 5), 1), ((5, 6), 2), ((6, 6), 3)]:
        assert solve(CLASSIC).best(CLASSIC.full, roll) == [tiles(low, 9)]


def search(box, worth, pick):
    """Try every throw and every flip through the live rules, remembering nothing."""
    if box.is_over:
        return Fraction(worth(box.score))
    if box.legal_flips:
        return pick(search(box.flip(flip), worth, pick) for flip in box.legal_flips)
    throws = [list(product(range(1, 7), repeat=count)) for count in box.legal_dice]
    return pick(
        sum(search(box.roll(roll), worth, pick) for roll in rolls) / len(rolls) for rolls in throws
    )


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_small_boxes_match_a_brute_force_search(mode):
    for standing in [*combinations((1, 3, 6, 8), 2), (1, 2, 4), (2, 5, mode.size)]:
        box = box_with(*standing, mode=mode)
        assert solve(mode).value(box.standing) == search(box, int, min)
        for target in (SHUT, 2):
            assert solve(mode, target).value(box.standing) == search(box, target.__ge__, max)


def scores(mode, level, target=None):
    dice = ScriptedDice(seed=7)
    return [
        opponents.play_out(Box.fresh(mode), opponents.strategy(level, dice, target), dice).score
        for _ in range(3000)
    ]


def assert_mean_is(values, expected):
    assert abs(fmean(values) - expected) < 3.5 * stdev(values) / len(values) ** 0.5


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_simulated_perfect_play_averages_par(mode):
    assert_mean_is(scores(mode, Level.PERFECT), solve(mode).value(mode.full))


def test_simulated_play_reaches_a_target_as_often_as_promised():
    assert_mean_is([score <= 10 for score in scores(CLASSIC, Level.PERFECT, 10)], 0.521194)


@pytest.mark.parametrize(("level", "mean"), [(Level.EASY, 20.4), (Level.STEADY, 11.3)])
def test_the_weaker_opponents(level, mean):
    assert_mean_is(scores(CLASSIC, level), mean)


@pytest.mark.parametrize(("rounds", "dice_thrown"), [(1, 2), (2, 1)])
def test_the_perfect_bot_plays_to_win_only_when_it_plays_last(rounds, dice_thrown):
    assert solve(CLASSIC).best(tiles(1, 2, 4)) == [1]
    assert solve(CLASSIC, SHUT).best(tiles(1, 2, 4)) == [2]
    game = end_on(begin(Game(Rules(rounds=rounds), (Seat(1), Seat(level=Level.PERFECT)))), 1)
    game = opponents.play_bots(game.with_box(box_with(1, 2, 4)), ScriptedDice())
    assert len(game.boxes[1].rolls[0]) == dice_thrown


def test_the_cache_is_bounded():
    digital, targets = MODES["digital"], range(solver.KEPT_SOLUTIONS + 5)
    for target in targets:
        solve(digital, target)
    assert sum(solver.is_solved(digital, target) for target in targets) == solver.KEPT_SOLUTIONS
