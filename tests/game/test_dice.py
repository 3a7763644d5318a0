from collections import Counter
from datetime import date
from itertools import product

from bot import dice
from bot.game import daily, opponents
from bot.game.box import Box
from bot.game.rules import CLASSIC
from bot.game.table import Kind
from tools.dice import ScriptedDice

SEED = daily.seed_for(b"secret", 1, date(2026, 3, 1))
# As the release with format 1 throws them. An upgrade at noon must not change that day's dice.
KNOWN = [
    [(1, 3), (1, 3), (2, 5), (6, 6), (6, 1), (1, 2), (5, 3), (3, 5), (4, 1)],
    [(1, 1), (1, 6), (3, 1), (1, 3), (5, 6), (6, 6), (3, 1), (6, 1), (2, 3)],
    [(6, 4), (1, 1), (3, 3), (1, 6), (2, 1), (4, 4), (6, 5), (5, 6), (2, 6)],
]


def test_each_of_the_systems_36_numbers_is_a_different_throw(monkeypatch):
    drawn = Counter()

    def in_turn(limit):
        drawn[limit] += 1
        return drawn[limit] % limit

    monkeypatch.setattr(dice.secrets, "randbelow", in_turn)
    assert sorted(dice.HonestDice().throw() for _ in range(36)) == list(
        product(range(1, 7), repeat=2)
    )


def test_the_daily_dice_and_ticket_are_as_released():
    for box, throws in enumerate(KNOWN):
        thrower = daily.DailyDice(SEED, box)
        assert [thrower.throw() for _ in throws] == throws
        assert daily.DailyDice(SEED, box, thrown=3).throw() == throws[3]
    ticket = daily.ticket_for(b"secret", Kind.DAILY, 1, date(2026, 3, 1), 7)
    assert ticket.hex()[:16] == "107208b62028d430"


def test_the_perfect_bot_plays_each_daily_box_on_that_boxs_dice():
    scores = [
        opponents.play_out(Box.fresh(CLASSIC), opponents.perfect, ScriptedDice(*t)).score
        for t in KNOWN
    ]
    assert daily.perfect_total(SEED) == sum(scores) != 3 * scores[0]
