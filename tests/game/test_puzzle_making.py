"""The puzzles that are made, and the reasoning about them, are checked by brute force."""

from datetime import date, timedelta
from functools import cache
from itertools import combinations

import pytest

from bot.dice import SeededDice
from bot.game import puzzle_making, reasoning
from bot.game.puzzle import Puzzle
from bot.game.puzzle_making import LEVELS, level_of, level_on
from bot.game.rules import CLASSIC, THAI
from tests.conftest import SEED
from tests.puzzles import EXAMPLES

MONDAY = date(2026, 1, 5)
TILES = frozenset(range(1, 10))


def make(level, name, others=()):
    return puzzle_making.make(level, SeededDice(f"{SEED}:{name}".encode()), others)


@cache
def some_of(level):
    return [make(level, number) for number in range(25)]


def solution_of(puzzle):
    return [tile for (tile,) in puzzle.solution]


def choices(roll, standing):
    return sorted(standing & {*roll, sum(roll)})


def solutions(rolls, standing=TILES):
    if not rolls:
        return [[]]
    return [
        [tile, *rest]
        for tile in choices(rolls[0], standing)
        for rest in solutions(rolls[1:], standing - {tile})
    ]


def reasons(puzzle, number, known):
    """Return whether a roll has one tile left, and whether its tile has one roll left.

    `known` holds the numbers of the rolls that have been played or worked out.
    """
    solution = solution_of(puzzle)
    standing = TILES - {solution[each] for each in known}
    takers = [
        each
        for each, roll in enumerate(puzzle.rolls)
        if each not in known and solution[number] in choices(roll, standing)
    ]
    return len(choices(puzzle.rolls[number], standing)) == 1, takers == [number]


def can_be_worked_out(puzzle, numbers, known):
    while numbers:
        if not (forced := {each for each in numbers if any(reasons(puzzle, each, known))}):
            return False
        numbers, known = numbers - forced, known | forced
    return True


def look_ahead(puzzle, number):
    """Try every set of later rolls, smallest first, until one forces this roll's flip."""
    played = set(range(number))
    return next(
        size
        for size in range(9)
        for later in map(set, combinations(range(number + 1, 9), size))
        if can_be_worked_out(puzzle, later, played) and any(reasons(puzzle, number, played | later))
    )


def assert_sound(puzzle, steps, known):
    """Each step must follow from those before it, for the reason that it gives."""
    for step in steps:
        assert step.number not in known
        assert step.roll == puzzle.rolls[step.number]
        assert step.tile == solution_of(puzzle)[step.number]
        assert reasons(puzzle, step.number, known)[step.is_only_roll]
        assert step.is_plain == reasons(puzzle, step.number, set())[step.is_only_roll]
        known = known | {step.number}


@pytest.mark.parametrize("level", EXAMPLES)
def test_a_worked_example_has_its_level_and_one_solution(level):
    puzzle = EXAMPLES[level]
    assert level_of(puzzle) == level
    assert max(look_ahead(puzzle, number) for number in range(9)) == level
    assert solutions(puzzle.rolls) == [solution_of(puzzle)]


def test_a_puzzle_of_sums_has_no_level():
    assert level_of(Puzzle(CLASSIC, (), ())) is None


def test_the_level_rises_through_the_week():
    assert [level_on(MONDAY + timedelta(days)) for days in range(8)] == [1, 2, 2, 3, 3, 4, 4, 1]


@pytest.mark.parametrize("level", LEVELS)
def test_a_puzzle_has_nine_real_rolls_and_one_solution_by_the_thai_rule(level):
    for puzzle in some_of(level):
        assert puzzle.mode is THAI
        assert list(map(len, puzzle.rolls)) == [2] * 9
        assert {die for roll in puzzle.rolls for die in roll} <= set(range(1, 7))
        assert solutions(puzzle.rolls) == [solution_of(puzzle)]


@pytest.mark.parametrize("level", LEVELS)
def test_a_puzzle_has_the_level_that_was_asked_for(level):
    for puzzle in some_of(level):
        assert min(max(look_ahead(puzzle, number) for number in range(9)), 4) == level
        assert level_of(puzzle) == level


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("button", [0, -1], ids=["first", "last"])
def test_always_pressing_the_same_button_does_not_solve_it(level, button):
    for puzzle in some_of(level):
        box = puzzle.box_after(())
        while box.legal_flips:
            box = puzzle.box_after((*box.flips, box.legal_flips[button]))
        assert box.standing


def test_the_same_dice_make_the_same_puzzle_and_other_dice_another():
    assert make(2, 0) == some_of(2)[0]
    assert len(set(some_of(2))) == len(some_of(2))


def test_a_set_of_rolls_that_was_used_does_not_return_in_any_order():
    first = make(1, "same")
    reordered = first._replace(rolls=tuple(roll[::-1] for roll in reversed(first.rolls)))
    assert set(make(1, "same", [reordered]).rolls) != set(first.rolls)


def test_two_months_of_the_hardest_puzzles_do_not_use_up_the_sets_of_rolls():
    made = []
    for number in range(63):
        made.append(make(4, f"hard {number}", made))
    assert len({frozenset(each.rolls) for each in made}) == len(made)


@pytest.mark.parametrize("level", LEVELS)
def test_a_solution_is_told_in_an_order_in_which_it_can_be_worked_out(level):
    for puzzle in [EXAMPLES[level], *some_of(level)]:
        steps = reasoning.in_working_order(puzzle.rolls)
        assert len(steps) == 9
        assert_sound(puzzle, steps, set())


@pytest.mark.parametrize("level", LEVELS)
def test_a_hint_reasons_its_way_to_the_next_flip_in_the_fewest_steps(level):
    for puzzle in [EXAMPLES[level], *some_of(level)]:
        for number in range(9):
            steps = reasoning.steps_to_next_flip(puzzle.rolls, solution_of(puzzle)[:number])
            assert steps[-1].number == number
            assert len(steps) - 1 == look_ahead(puzzle, number)
            assert_sound(puzzle, steps, set(range(number)))


def test_rolls_with_two_solutions_cannot_be_reasoned_out():
    rolls = ((1, 2), (1, 2), (3, 3), (2, 2), (5, 5), (6, 6), (1, 6), (4, 4), (4, 5))
    assert len(solutions(rolls)) == 2
    assert len(reasoning.in_working_order(rolls)) == 7
    with pytest.raises(ValueError, match="just one solution"):
        reasoning.steps_to_next_flip(rolls, [])
