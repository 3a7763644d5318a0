from itertools import pairwise

import pytest
from hypothesis import given

from bot.game import errors, lobby, results, scorepad, turns
from bot.game.box import Ending
from bot.game.game import Game, Phase, Rules, Seat
from bot.game.scorepad import Need, Prize
from tests.games import end_on, random_games, started, tiles
from tools.dice import ScriptedDice


def test_the_highest_roll_goes_first_those_tied_roll_again_and_play_goes_round_the_table():
    game = Game(Rules(), tuple(Seat(n) for n in (1, 2, 3, 4)))
    game = lobby.start(game, 1, ScriptedDice((5, 5), (1, 2), (6, 4), (3, 3), (1, 1), (1, 2)))
    assert [seat.user_id for seat in game.seats] == [3, 4, 1, 2]
    assert [len(seat.roll_off) for seat in game.seats] == [2, 1, 2, 1]
    assert not game.box.rolls


def test_a_flip_rolls_again_only_while_two_dice_are_compulsory():
    dice = ScriptedDice((6, 3), (4, 4), (6, 1))
    game = turns.flip(turns.roll(started(), 1, 2, dice), 1, tiles(9), dice)
    assert game.box.open_roll == (4, 4)
    game = turns.flip(turns.flip(game, 1, tiles(8), dice), 1, tiles(7), dice)
    assert game.box.open_roll is None
    assert game.box.legal_dice == (2, 1)


def test_after_eleven_the_second_player_needs_ten():
    assert scorepad.need(started()) is None
    assert scorepad.need(end_on(started(), 2, 4, 5)) == Need(10, Prize.WIN)
    assert scorepad.need(end_on(started(3), 2, 4, 5)) == Need(10, Prize.LEAD)


def test_the_score_needed_follows_the_running_totals():
    game = end_on(end_on(started(rounds=2), 9, 8), 5)
    assert scorepad.need(game) is None
    assert scorepad.need(end_on(game, 3)) == Need(14, Prize.WIN)
    assert scorepad.need(end_on(end_on(end_on(started(rounds=2), 1), 9), 1)) is None


def test_after_a_shut_box_everyone_still_plays_and_can_tie():
    game = end_on(started())
    assert scorepad.need(game) == Need(0, Prize.TIE)
    assert scorepad.winners(end_on(game)) == [0, 1]


def test_instant_win_ends_the_game_whatever_the_totals():
    game = end_on(end_on(end_on(started(rounds=5, instant_win=True), 9, 8, 7), 1))
    assert game.phase == Phase.FINISHED
    assert scorepad.winners(game) == [0]


def test_ties_are_placed_one_one_three():
    game = end_on(end_on(end_on(started(3), 9), 4), 1, 3)
    assert scorepad.ranking(game) == [(1, 1), (1, 2), (3, 0)]


def test_an_idle_player_is_skipped_at_full_value():
    game = end_on(end_on(turns.time_out(started(rounds=2)), 9), 9)
    assert [box.ending for box in game.boxes_of(0)] == [Ending.IDLE, Ending.SKIPPED]
    assert game.total(0) == 90
    assert scorepad.winners(game) == [1]


def test_leaving_early_forfeits_and_changes_the_score_to_beat():
    game = turns.leave(end_on(end_on(started(3, rounds=2), 1), 9), 1)
    assert scorepad.need(game) == Need(8, Prize.LEAD)
    assert game.box.targets == (0, 8)
    game = turns.give_up(turns.give_up(end_on(game, 9, 8), 2), 3)
    assert game.total(0) == 46
    assert game.total(1) == 54
    assert scorepad.winners(game) == [1]


def test_leaving_after_your_last_box_keeps_your_place():
    assert scorepad.winners(end_on(turns.leave(end_on(started(), 1), 1), 9)) == [0]


@pytest.mark.parametrize(
    "ending", [turns.give_up, turns.leave, lambda game, _: turns.time_out(game)]
)
def test_whoever_stayed_longest_beats_a_leaver(ending):
    game = turns.leave(turns.roll(started(), 1, 2, ScriptedDice()), 1)
    assert scorepad.winners(ending(game, 2)) == [1]


def test_nobody_wins_without_a_roll():
    game = turns.give_up(turns.give_up(started(), 1), 2)
    assert game.phase == Phase.FINISHED
    assert scorepad.winners(game) == []
    assert results.new_results(started(), game) == []


@pytest.mark.parametrize(
    ("game", "user", "refusal"),
    [
        (started(), 2, errors.NotYourTurn),
        (started(), 9, errors.NotSeated),
        (turns.leave(started(3), 3), 3, errors.NotSeated),
        (turns.time_out(started()), 1, errors.Refused),
        (end_on(started(1), 1), 1, errors.GameOver),
    ],
)
def test_only_the_current_player_moves(game, user, refusal):
    with pytest.raises(refusal):
        turns.roll(game, user, 2, ScriptedDice())


@pytest.mark.parametrize("rounds", [0, 11])
def test_rounds_are_one_to_ten(rounds):
    with pytest.raises(errors.Refused, match="rounds"):
        Rules(rounds=rounds)


@given(random_games)
def test_any_game_keeps_its_tiles_and_its_history(states):
    for before, after in pairwise(states):
        assert after.boxes[: max(len(before.boxes) - 1, 0)] == before.boxes[:-1]
    game = states[-1]
    for box in game.boxes:
        flipped = [tile for flip in box.flips for tile in flip]
        assert sorted([*flipped, *box.standing]) == sorted(game.rules.mode.full)
        assert box.is_over
    if game.phase is Phase.FINISHED and not game.rules.instant_win:
        assert len(game.boxes) == game.rules.rounds * len(game.seats)


@given(random_games)
def test_any_game_counts_each_rolled_box_of_a_person_once(states):
    counted = [result for pair in pairwise(states) for result in results.new_results(*pair)]
    game = states[-1]
    boxes = [(r.number, r.score) for r in counted if isinstance(r, results.BoxResult)]
    seats = game.seats * game.rules.rounds
    assert boxes == [
        (n, box.score) for n, box in enumerate(game.boxes) if box.rolls and not seats[n].level
    ]
    winners = [r.seat for r in counted if isinstance(r, results.GameResult) and r.won]
    assert winners == [
        n for n in scorepad.winners(game) if game.is_group and not game.seats[n].level
    ]
