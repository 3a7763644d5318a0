from bot.game import exits
from bot.game.game import Game, Phase, Rules, Seat
from tests.games import started


def test_a_moderator_closes_a_lobby_and_stops_a_game():
    games = Game(Rules(), (Seat(1, "P1"),)), started(2)
    assert [exits.stop(game, 9, moderator=True).phase for game in games] == [
        Phase.CLOSED,
        Phase.STOPPED,
    ]
