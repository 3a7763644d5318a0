from dataclasses import replace

import pytest

from bot.game import scorepad, turns
from tests.games import end_on, started


@pytest.mark.parametrize(("rivals_last", "decided"), [((1,), None), ((2,), 0)])
def test_a_game_is_decided_once_the_leaders_worst_beats_the_rivals_best(rivals_last, decided):
    game = started(2, rounds=3)
    for standing in [(1,), range(1, 10), (), rivals_last]:
        game = end_on(game, *standing)
    assert scorepad.decided_for(game) == decided
    assert scorepad.decided_for(replace(game, rules=replace(game.rules, instant_win=True))) is None


def test_the_last_player_left_has_won_even_if_a_shut_box_wins_at_once():
    assert scorepad.decided_for(turns.leave(started(2, instant_win=True), 2)) == 0
