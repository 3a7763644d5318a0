from datetime import date, timedelta
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

from bot.game import recipes
from bot.game.puzzle import Puzzle
from bot.game.recipes import WEEK, Series
from bot.game.rules import MODES, THAI
from tests.games import tiles

MONDAY = date(2026, 1, 5)
SERIES = Series(b"secret", 1)
MOST = [Fraction(1, odds) for odds in (3, 5, 3, 5, 3, 10, 10)]


@cache
def choices(standing, roll, is_thai=False):
    """In the order of the buttons: fewest tiles first, then lowest first."""
    if is_thai:
        return [(tile,) for tile in standing if tile in (*roll, sum(roll))]
    return [
        pick
        for size in range(1, 5)
        for pick in combinations(standing, size)
        if sum(pick) == sum(roll)
    ]


def knowing(picks, later, is_thai):
    if is_thai:
        return [
            pick for pick in picks if not any(choices(pick, roll, True) for roll in later)
        ] or picks
    singles = [pick for pick in picks if len(pick) == 1]
    return (
        singles
        or [pick for pick in picks if not {sum(roll) for roll in later} & set(pick)]
        or picks
    )


def wins(standing, rolls, is_thai):
    """Each way to shut the box: its chance at random, its chance when knowing, and the habits it
    fits.
    """
    if not rolls:
        yield Fraction(1), Fraction(1), {"first", "last", "highest"}
        return
    picks = choices(standing, rolls[0], is_thai)
    for pick in picks:
        for luck, knack, habits in wins(
            tuple(t for t in standing if t not in pick), rolls[1:], is_thai
        ):
            fits = {
                "first": pick == picks[0],
                "last": pick == picks[-1],
                "highest": max(map(max, picks)) in pick,
            }
            known = knowing(picks, rolls[1:], is_thai)
            yield (
                luck / len(picks),
                knack * (pick in known) / len(known),
                {h for h in habits if fits[h]},
            )


def assert_takes_thought(made, most):
    ways = list(wins(tuple(sorted(made.mode.full)), made.rolls, made.mode is THAI))
    assert all(1 <= die <= 6 for roll in made.rolls for die in roll)
    assert 0 < sum(luck for luck, _, _ in ways) <= Fraction(1, 20), made
    assert sum(knack for _, knack, _ in ways) <= most, made
    assert not any(habits for _, _, habits in ways), made
    assert made.mode is not THAI or len(ways) == 1


@pytest.mark.parametrize("last_old_day", [date.min, MONDAY + timedelta(days=45)])
def test_most_of_a_year_of_puzzles_against_brute_force(last_old_day):
    """In 37 weeks, each weekday meets every deck."""
    series, last_met = SERIES._replace(last_old_day=last_old_day), {}
    for number in range(37 * 7 if last_old_day == date.min else 84):
        made = series.on(day := MONDAY + timedelta(days=number))
        if day > last_old_day:
            assert (
                made.mode.name
                == ("classic", "thai", "ten", "thai", "twelve", "thai", "thai")[number % 7]
            )
        assert_takes_thought(made, MOST[number % 7] if day > last_old_day else 1)
        assert sorted(tile for flip in made.solved.flips for tile in flip) == sorted(made.mode.full)
        rolls = tuple(sorted(made.rolls))
        assert number - last_met.get(rolls, -99) > 31
        last_met[rolls] = number


def test_no_set_of_rolls_comes_back_across_the_changeover():
    for community in range(40):
        series = Series(b"secret", community, MONDAY + timedelta(days=20))
        days = [MONDAY + timedelta(days=n) for n in (0, 1, 7, 8, 14, 15, 21, 28)]
        assert len({tuple(sorted(series.on(day).rolls)) for day in days}) == len(days)


def test_practice_is_as_hard_as_the_day_and_never_its_rolls():
    made = [SERIES.practice(MONDAY, game_id) for game_id in range(200)]
    assert sorted(SERIES.on(MONDAY).rolls) not in [sorted(each.rolls) for each in made]
    assert len(set(made)) > 150
    for weekday, most in enumerate(MOST):
        assert_takes_thought(SERIES.practice(MONDAY + timedelta(days=weekday), 1), most)


def test_a_worked_thai_puzzle():
    rolls = ((1, 6), (1, 4), (2, 5), (5, 6), (5, 5), (2, 6), (3, 3), (4, 6), (4, 5))
    assert [min(flip) for flip in Puzzle(THAI, rolls).solved.flips] == [7, 1, 2, 6, 5, 8, 3, 4, 9]
    assert recipes._takes_thought(Puzzle(THAI, rolls), WEEK[1])


@pytest.mark.parametrize("mode", ["classic", "ten", "twelve"])
def test_the_brute_force_solver_sees_the_buttons_in_the_cards_order(mode):
    mode = MODES[mode]
    for roll in ((total // 2, total - total // 2) for total in range(2, 13)):
        offered = mode.legal_flips(mode.full, roll)
        assert offered == [tiles(*pick) for pick in choices(tuple(sorted(mode.full)), roll)]


@pytest.mark.parametrize(("mode", "count"), [("classic", 371), ("ten", 529), ("twelve", 636)])
def test_how_many_sets_of_rolls_can_shut_each_box(mode, count):
    (sets,) = recipes.parts(MODES[mode])
    assert len(sets) == len(set(sets)) == count


@pytest.mark.parametrize(
    ("community", "day", "rolls"),
    [
        (1, date(2026, 1, 5), (5, 6, 11, 8, 3, 9, 3)),
        (1, date(2026, 1, 6), (8, 9, 2, 7, 9, 3, 7)),
        (1, date(2026, 1, 7), (6, 8, 8, 7, 11, 4, 11)),
        (1, date(2026, 1, 10), (11, 5, 12, 11, 6, 7, 12, 3, 11)),
        (2, date(2026, 1, 10), (5, 8, 3, 9, 12, 8, 10, 4, 12, 7)),
        (1234567890123456789, date(2028, 2, 29), (7, 12, 6, 3, 6, 2, 9)),
        (1234567890123456789, date(2035, 12, 30), (11, 12, 11, 7, 12, 3, 11, 11)),
    ],
)
def test_no_release_may_change_a_puzzle_of_the_old_week(community, day, rolls):
    assert tuple(map(sum, Series(b"golden", community, day).on(day).rolls)) == rolls
    assert tuple(map(sum, Series(b"another secret", community, day).on(day).rolls)) != rolls


def test_no_release_may_change_a_days_puzzle():
    week = [Series(b"golden", 1).on(MONDAY + timedelta(days=n)) for n in range(7)]
    assert [" ".join(f"{low}{high}" for low, high in each.rolls) for each in week] == [
        "65 43 54 21 66 21",
        "23 11 56 22 15 16 45 44 55",
        "33 43 65 43 55 22 55",
        "22 23 45 11 55 16 66 33 44",
        "65 55 65 66 11 55 55 66",
        "14 46 34 56 45 13 11 55 26",
        "56 45 25 23 34 26 55 13 33",
    ]
