from datetime import date, timedelta
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

from bot.game import puzzle
from bot.game.errors import IllegalMove, Refusal
from bot.game.game import Phase, Seat
from bot.game.puzzle import Puzzle
from bot.game.rules import CLASSIC, MODES
from tests.games import tiles

MONDAY = date(2026, 1, 5)
EXAMPLE = Puzzle(CLASSIC, (11, 7, 9, 3, 3, 12))


@cache
def choices(standing, roll):
    """In the order of the buttons: fewest tiles first, then lowest first."""
    return [pick for size in range(1, 5) for pick in combinations(standing, size) if sum(pick) == roll]


def every_play(standing, rolls):
    """Each way of tapping to the end: whether it shuts the box, its odds at random, and its habits."""
    if not rolls or not (picks := choices(standing, rolls[0])):
        yield not standing and not rolls, 1, {"first", "last", "highest"}
        return
    top = max(map(max, picks))
    for pick in picks:
        fits = {"first": pick == picks[0], "last": pick == picks[-1], "highest": top in pick}
        left = tuple(tile for tile in standing if tile not in pick)
        for is_shut, odds, habits in every_play(left, rolls[1:]):
            yield is_shut, odds * len(picks), {habit for habit in habits if fits[habit]}


def assert_takes_thought(made):
    full = tuple(range(1, made.mode.size + 1))
    wins = [(odds, habits) for is_shut, odds, habits in every_play(full, made.rolls) if is_shut]
    assert all(2 <= roll <= 12 for roll in made.rolls)
    assert 0 < sum(Fraction(1, odds) for odds, _ in wins) <= Fraction(1, 20), made
    assert not any(habits for _, habits in wins), made


def test_ten_years_of_puzzles_against_brute_force(monkeypatch):
    monkeypatch.setattr(puzzle, "_flips", cache(puzzle._flips))  # only for speed
    last_met = {}
    for number in range(3653):
        day = MONDAY + timedelta(days=number)
        made = puzzle.make(b"secret", 1, day)
        assert made.mode.size == (9, 9, 10, 10, 10, 12, 12)[number % 7]
        assert_takes_thought(made)
        solution = made.solution
        assert tuple(map(sum, solution)) == made.rolls
        assert sorted(tile for flip in solution for tile in flip) == sorted(made.mode.full)
        rolls = tuple(sorted(made.rolls))
        assert number - last_met.get(rolls, -99) > 31
        last_met[rolls] = number


@pytest.mark.parametrize("mode", ["classic", "ten", "twelve"])
def test_the_brute_force_solver_sees_the_buttons_in_the_cards_order(mode):
    mode = MODES[mode]
    for roll in range(2, 13):
        offered = mode.legal_flips(mode.full, (roll // 2, roll - roll // 2))
        assert offered == [tiles(*pick) for pick in choices(tuple(sorted(mode.full)), roll)]


@pytest.mark.parametrize(("mode", "count"), [("classic", 371), ("ten", 529), ("twelve", 636)])
def test_how_many_sets_of_rolls_can_shut_each_box(mode, count):
    sets = puzzle.sets_that_shut(MODES[mode])
    assert len(sets) == len(set(sets)) == count


@pytest.mark.parametrize("weekday", [0, 2, 5])
def test_every_deck_yields_a_puzzle_within_a_few_hundred_shuffles(weekday, monkeypatch):
    monkeypatch.setattr(puzzle, "count", lambda: range(500))
    decks = set()
    for week in range(puzzle._DECKS):
        made = puzzle.make(b"secret", 1, MONDAY + timedelta(days=weekday, weeks=week))
        decks.add(puzzle.sets_that_shut(made.mode).index(tuple(sorted(made.rolls))) % puzzle._DECKS)
    assert decks == set(range(puzzle._DECKS))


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
def test_no_release_may_change_a_days_puzzle(community, day, rolls):
    assert puzzle.make(b"golden", community, day).rolls == rolls
    assert puzzle.make(b"another secret", community, day).rolls != rolls


def test_no_release_may_change_a_ticket():
    assert puzzle.ticket_for(b"t").hex().startswith("867bf3e05ceaa68716b53368df033e5e")


def played(*flips):
    game = EXAMPLE.begin(Seat(1, "Ada"))
    for flip in flips:
        game = EXAMPLE.flip(game, 1, tiles(*flip))
    return game


def test_the_rolls_come_in_order_until_the_box_is_shut():
    game = played((5, 6), (7,), (9,), (3,), (1, 2), (4, 8))
    assert (game.phase, game.box.standing) == (Phase.FINISHED, tiles())
    assert tuple(map(sum, game.box.rolls)) == EXAMPLE.rolls
    assert all(1 <= die <= 6 for roll in game.box.rolls for die in roll)


def test_a_stuck_box_stays_in_play_to_be_started_over():
    game = played((2, 9), (7,), (1, 3, 5))
    assert (game.phase, game.box.legal_flips) == (Phase.PLAYING, [])
    assert EXAMPLE.start_over(game, 1) == played()


def test_a_wrong_flip_and_another_player_are_refused():
    with pytest.raises(IllegalMove):
        played((9,))
    with pytest.raises(Refusal):
        EXAMPLE.flip(played(), 2, tiles(5, 6))
    with pytest.raises(Refusal):
        EXAMPLE.start_over(played((5, 6)), 2)
