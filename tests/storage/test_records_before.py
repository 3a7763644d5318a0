import asyncio
from datetime import timedelta

from bot.game.boards import Board, BoardQuery
from bot.game.calendar import Period, Span
from bot.game.results import Record
from bot.game.rules import CLASSIC
from bot.storage.erasure import Scope
from tests.storage.history import FIRST_DAY, fill, finish


async def test_games_that_end_together_each_get_their_own_records(store):
    tables = [*(await fill(store, 6))[:2], *(await fill(store, 7, guild=2, first_id=100))[:2]] * 5
    expected = [
        {1: Record(11, 495, 45)},
        {1: Record(11, 495, 45), 2: Record(5, 225, 45)},
        {1: Record(13, 585, 45)},
        {1: Record(13, 585, 45), 2: Record(6, 270, 45)},
    ]
    assert await asyncio.gather(*map(store.records.before, tables)) == expected * 5


async def test_daily_standings_follow_every_change_to_a_past_day(store):
    month = BoardQuery(
        1, Board.STANDINGS, CLASSIC, Period.ALL_TIME, FIRST_DAY + timedelta(days=2), Span.MONTH
    )

    async def points():
        return [
            (line.user_id, line.value, line.out_of)
            for line in (await store.rankings.page(month, 1, 1)).rows
        ]

    async def finish_late(user, total):
        await store.seasons.settle(lambda _: month.today)
        await finish(store, [(FIRST_DAY, user, total)])

    await fill(store, 3)
    assert await points() == [(1, 3, 3)]
    await finish_late(7, 99)
    assert await points() == [(1, 4, 3), (7, 1, 1)]
    await store.erasures.erase(Scope(1, 7, before=10**9))
    await finish_late(8, 0)
    assert await points() == [(1, 3, 3), (8, 2, 1)]
    await store.exclusions.add(1, 1, "P1")
    assert await points() == [(8, 1, 1)]
