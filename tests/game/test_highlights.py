from bot.game.results import Feat, Highlight, Record, highlight
from tests.games import end_on, started


def test_a_first_shut_box_is_mentioned_before_taking_first_place():
    before = {1: Record(5, 50, 3), 2: Record(5, 49, 3)}
    assert highlight(end_on(started(1)), before) == Highlight(Feat.FIRST_SHUT, 0)
    assert highlight(end_on(started(1), 1), before) == Highlight(Feat.FIRST_PLACE, 0)
