"""Released names that the bot itself no longer calls still do what they did."""

from bot.game import lobby, timing
from bot.game.box import Ending
from bot.game.game import Game, Phase, Rules, Seat
from bot.game.table import Kind, Table
from bot.ui import text
from tests.games import end_on, started
from tools.dice import ScriptedDice

LOBBY = Game(Rules(), (Seat(1),))


def table(kind, game, message_id=5):
    return Table(1, kind, 1, 1, game, message_id=message_id)


def test_a_rematch_rolls_for_a_lone_player_and_is_a_lobby_for_a_group():
    solo, pair = end_on(started(1), 9), end_on(end_on(started(2), 9), 8)
    assert lobby.rematch(solo, Seat(1), ScriptedDice((6, 3))).box.rolls == ((6, 3),)
    assert lobby.rematch(pair, Seat(1), ScriptedDice()) == LOBBY


def test_allowance():
    tables = [table(Kind.PRACTICE, started(1)), table(Kind.PUBLIC, LOBBY), table(Kind.PUBLIC, started(2))]
    assert [timing.allowance(each, 90) for each in tables] == [3600, 600, 90]


def test_running_out_scores_only_a_game_that_counts_and_was_seen():
    game = started(1)
    for scored in (table(Kind.PUBLIC, game), table(Kind.DAILY, game, None)):
        assert timing.run_out(scored).boxes[0].ending is Ending.IDLE
    for closed in (table(Kind.PRACTICE, game), table(Kind.PUBLIC, LOBBY), table(Kind.PUBLIC, game, None)):
        assert timing.run_out(closed).phase is Phase.CLOSED


def test_count():
    assert [text.count(1, "game"), text.count(2, "game"), text.count(1000, "box", "boxes")] == [
        "1 game",
        "2 games",
        "1,000 boxes",
    ]
