from itertools import product

import pytest

from bot.game.box import Box, Ending
from bot.game.errors import IllegalMove
from bot.game.rules import CLASSIC, MODES
from tests.games import box_with, tiles

ROLLS = [*product(range(1, 7)), *product(range(1, 7), repeat=2)]


def flips(box, roll):
    return ["+".join(map(str, sorted(flip))) for flip in box.roll(roll).legal_flips]


def test_a_full_box_offers_every_way_to_make_the_roll_fewest_tiles_first():
    assert flips(Box.fresh(CLASSIC), (4, 4)) == ["8", "1+7", "2+6", "3+5", "1+2+5", "1+3+4"]
    assert flips(Box.fresh(CLASSIC), (4, 5)) == [
        "9",
        "1+8",
        "2+7",
        "3+6",
        "4+5",
        "1+2+6",
        "1+3+5",
        "2+3+4",
    ]


def test_four_six_seven_nine():
    box = box_with(4, 6, 7, 9)
    assert flips(box, (6, 5)) == ["4+7"]
    assert flips(box, (5, 5)) == ["4+6"]
    assert box.roll((6, 6)).ending == Ending.STUCK
    assert box.roll((6, 6)).score == 26


@pytest.mark.parametrize(
    ("mode", "score"), [("classic", 12), ("thai", 12), ("missionary", 3), ("digital", 129)]
)
def test_scores(mode, score):
    assert box_with(9, 1, 2, mode=MODES[mode]).score == score
    assert box_with(mode=MODES[mode]).score == 0


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_legal_flips_match_brute_force_for_every_box_and_roll(mode):
    every_set = [
        frozenset(n + 1 for n in range(mode.size) if bits >> n & 1)
        for bits in range(1 << mode.size)
    ]
    for roll in ROLLS:
        if mode.name == "thai":
            fitting = [
                s for s in every_set if len(s) == 1 and (s <= set(roll) or sum(s) == sum(roll))
            ]
        else:
            fitting = [s for s in every_set if sum(s) == sum(roll)]
        for standing in every_set:
            offered = mode.legal_flips(standing, roll)
            assert len(offered) == len(set(offered))
            assert set(offered) == {flip for flip in fitting if flip <= standing}


def test_one_die_is_a_choice_only_with_no_tile_above_six():
    assert box_with(7).legal_dice == (2,)
    assert box_with(1, 2, 3, 4, 5, 6).legal_dice == (2, 1)
    assert box_with(1, mode=MODES["thai"]).legal_dice == (2,)


def test_flipping_the_last_tile_shuts_the_box():
    box = box_with(2, 3).roll((5,)).flip(tiles(2, 3))
    assert box.ending == Ending.SHUT
    assert box.score == 0


@pytest.mark.parametrize(
    "move",
    [
        lambda: Box.fresh(CLASSIC).roll((4,)),
        lambda: Box.fresh(CLASSIC).flip(tiles(9)),
        lambda: Box.fresh(CLASSIC).roll((4, 5)).roll((4, 5)),
        lambda: Box.fresh(CLASSIC).roll((4, 5)).flip(tiles(4, 1, 4)),
        lambda: box_with(4, 5).roll((4, 5)).flip(tiles(9)),
        lambda: box_with(9).roll((1, 1)).roll((4, 5)),
        lambda: box_with(9).roll((4, 5)).abandon(Ending.GAVE_UP).flip(tiles(9)),
    ],
)
def test_illegal_moves_are_refused(move):
    with pytest.raises(IllegalMove):
        move()
