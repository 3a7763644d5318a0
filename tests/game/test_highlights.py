from bot.game.results import Feat, Highlight, Record, highlight
from tests.games import end_on, started


def test_a_first_shut_box_is_mentioned_before_an_earlier_seats_personal_best():
    before = {1: Record(5, 50, 3), 2: Record(5, 49, 3)}
    after_a_best = end_on(started(2), 1)
    assert highlight(end_on(after_a_best), before) == Highlight(Feat.FIRST_SHUT, 1)
    assert highlight(end_on(after_a_best, 9), before) == Highlight(Feat.PERSONAL_BEST, 0)
