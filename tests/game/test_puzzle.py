from datetime import date

import pytest

from bot.game import daily
from bot.game.errors import IllegalMove, Refused
from bot.game.game import Phase, Seat
from bot.game.puzzle import Puzzle
from bot.game.rules import CLASSIC
from bot.game.table import Kind
from tests.games import tiles

EXAMPLE = Puzzle(CLASSIC, ((6, 5), (4, 3), (5, 4), (2, 1), (2, 1), (6, 6)))


def test_no_release_may_change_a_ticket():
    ticket = daily.ticket_for(b"secret", Kind.PUZZLE, 1, date(2026, 3, 1), 7)
    assert ticket.hex()[:16] == "bb8ea513ba3b9965"


def played(*flips):
    game = EXAMPLE.begin(Seat(1, "Ada"))
    for flip in flips:
        game = EXAMPLE.flip(game, 1, tiles(*flip))
    return game


def test_the_rolls_come_in_order_until_the_box_is_shut():
    game = played((5, 6), (7,), (9,), (3,), (1, 2), (4, 8))
    assert game.phase == Phase.FINISHED
    assert game.box.standing == tiles()
    assert game.box.rolls == EXAMPLE.rolls


def test_a_stuck_box_stays_in_play_to_be_started_over():
    game = played((2, 9), (7,), (1, 3, 5))
    assert game.phase == Phase.PLAYING
    assert game.box.legal_flips == []
    assert EXAMPLE.start_over(game, 1) == played()


def test_a_wrong_flip_and_another_player_are_refused():
    with pytest.raises(IllegalMove):
        played((9,))
    with pytest.raises(Refused):
        EXAMPLE.flip(played(), 2, tiles(5, 6))
    with pytest.raises(Refused):
        EXAMPLE.start_over(played((5, 6)), 2)
