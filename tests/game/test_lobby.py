import pytest

from bot.game import lobby
from bot.game.game import Absence, Game, Phase, Rules, Seat


@pytest.mark.parametrize(("user", "absence"), [(1, Absence.INVITED), (2, Absence.DECLINED)])
def test_leaving_a_challenge_withdraws_it_or_declines_it(user, absence):
    game = lobby.leave(lobby.challenge(Game(Rules(), (Seat(1, "P1"),)), Seat(2, "P2")), user)
    assert game.phase == Phase.CLOSED
    assert lobby.challenged(game).absence == absence
