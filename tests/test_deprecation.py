"""Deprecated names warn, and a released default gives the right answer."""

import importlib
from datetime import date

import pytest

from bot.game.boards import Board, BoardQuery
from bot.game.calendar import Period
from bot.game.rules import CLASSIC
from bot.storage.dailies import Dailies
from bot.storage.games import Games
from bot.storage.rankings import Rankings
from tests.storage.history import fill


@pytest.mark.parametrize(
    ("module", "old", "new"),
    [
        ("bot.game.boards", "Question", "BoardQuery"),
        ("bot.game.boards", "Line", "BoardLine"),
        ("bot.storage.erasure", "Amount", "ResetSize"),
        ("bot.thinking", "think", "run_solver"),
        ("bot.ui.buttons", "Ranking", "BoardControl"),
        ("cogs.support.drawing", "Drawing", "TableCards"),
    ],
)
def test_an_old_name_warns_and_is_the_new_one(module, old, new):
    module = importlib.import_module(module)
    with pytest.warns(DeprecationWarning, match=new):
        assert getattr(module, old) is getattr(module, new)
    assert not hasattr(module, "Nonsense")


async def test_storage_made_without_its_exclusions_still_leaves_the_excluded_out(store):
    await store.exclusions.add(1, 1, "P1")
    await store.erasure.erase_player(1)
    store.games = Games(store.database)
    *_, daily = await fill(store, 1)
    query = BoardQuery(1, Board.AVERAGE, CLASSIC, Period.ALL_TIME, date(2024, 1, 1))
    assert [line.user_id for line in (await Rankings(store.database).page(query, 1, 2)).lines] == [2]
    assert await Dailies(store.database).place(daily.id) == (None, 0)
