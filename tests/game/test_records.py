from datetime import date

import pytest

from bot.game.calendar import best_streak
from bot.game.rules import MODES
from bot.game.solver import perfect_spread, solve


@pytest.mark.parametrize("name", ["classic", "thai", "digital"])
def test_perfect_plays_spread_adds_up_to_par(name):
    spread = perfect_spread(mode := MODES[name])
    assert sum(spread.values()) == pytest.approx(1)
    assert sum(score * chance for score, chance in spread.items()) == pytest.approx(
        solve(mode).value(mode.full)
    )


@pytest.mark.parametrize(
    ("played", "excused", "best"),
    [([], [3], 0), ([1, 2, 4, 5, 6, 9], [], 3), ([1, 2, 4, 7], [3], 3)],
)
def test_best_streak(played, excused, best):
    assert (
        best_streak(*({date(2026, 3, day) for day in days} for days in (played, excused))) == best
    )
