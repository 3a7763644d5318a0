import random
from datetime import UTC, date, datetime
from fractions import Fraction

import pytest

from bot.game.boards import Board, BoardQuery
from bot.game.calendar import Calendar, Period
from bot.game.rules import CLASSIC
from bot.storage import ledger
from bot.storage.erasure import Scope
from tests.commands import rows
from tests.storage.history import add_boxes

NOW = datetime(2026, 6, 1, 12, tzinfo=UTC).timestamp()  # a Monday, and the first of a month
TODAY = date(2026, 6, 1)


@pytest.fixture
async def entries(store):
    """Few distinct scores, so that ties are many and fall across pages."""
    chance, made = random.Random(3), []
    for user in range(1, 61):
        for _ in range(chance.choice([1, 4, 5, 6, 10, 30])):
            at = NOW - chance.uniform(0, 30 * 3600)
            where = (1, user, "classic", at, str(Calendar().date_at(at)))
            made.append(
                ledger.Entry(
                    len(made), "box", 0, *where, chance.choice([0, 6]), chance.choice([0, 500])
                )
            )
            made.append(ledger.Entry(len(made), "game", 0, *where, won=chance.random() < 0.3))
    async with store.database.transaction() as db:
        await ledger.add(db, made)
        await db.executemany(
            "INSERT INTO players (guild_id, user_id, name) VALUES (1, ?, '')",
            {(entry.user_id,) for entry in made},
        )
    return made


def recount(entries, board, since=0):
    """Each listed player's rank and value, the slow and obvious way."""
    values, provisional = {}, set()
    for user in {entry.user_id for entry in entries if entry.at >= since}:
        own = [entry for entry in entries if entry.user_id == user and entry.at >= since]
        boxes = [entry for entry in own if entry.kind == "box"]
        values[user] = {
            Board.AVERAGE: Fraction(sum(box.score for box in boxes), len(boxes)),
            Board.SKILL: Fraction(sum(box.given_away for box in boxes), len(boxes) * 1000),
            Board.WINS: -sum(bool(entry.won) for entry in own),
            Board.SHUTS: -sum(box.score == 0 for box in boxes),
        }[board]
        if len(boxes) < {Board.AVERAGE: 5, Board.SKILL: 10}.get(board, 0):
            provisional.add(user)
    ranked = [value for user, value in values.items() if user not in provisional]
    return {
        user: (
            None if user in provisional else 1 + sum(other < value for other in ranked),
            float(abs(value)),
        )
        for user, value in values.items()
        if value or board in (Board.AVERAGE, Board.SKILL)
    }


async def listing(store, board, period=Period.ALL_TIME):
    question = BoardQuery(1, board, CLASSIC, period, TODAY)
    last = (await store.rankings.page(question, 1, 0)).last
    lines = [
        line
        for n in range(1, last + 1)
        for line in (await store.rankings.page(question, n, 0)).rows
    ]
    assert lines == sorted(lines, key=lambda line: line.rank or 999)
    assert [(await store.rankings.page(question, 1, line.user_id)).own for line in lines] == lines
    return {line.user_id: (line.rank, line.value) for line in lines}


@pytest.mark.parametrize("board", [Board.AVERAGE, Board.WINS, Board.SHUTS, Board.SKILL])
async def test_every_page_matches_a_recount(store, entries, board):
    assert await listing(store, board) == recount(entries, board)


async def test_totals_follow_a_reset_made_in_chunks(store, entries):
    assert len(entries) > 3 * ledger.CHUNK
    await store.erasures.erase(Scope(1, None, before=500))
    assert await listing(store, Board.AVERAGE) == recount(entries[500:], Board.AVERAGE)
    await store.erasures.erase(Scope(1, None, before=len(entries)))
    assert await rows(store.database, "SELECT * FROM totals") == []


async def test_a_rank_takes_more_boxes_once_somebody_visible_is_busy_on_that_board(store):
    async def lines(board, period=Period.ALL_TIME):
        question = BoardQuery(1, board, CLASSIC, period, TODAY)
        listed = (await store.rankings.page(question, 1, 0)).rows
        assert [await store.rankings.row(question, line.user_id) for line in listed] == listed
        return [(line.user_id, line.rank, line.short) for line in listed]

    await add_boxes(store, 1, [20] * 121, day=date(2026, 5, 1))
    await add_boxes(store, 2, [10] * 13, day=TODAY)
    await add_boxes(store, 3, [0] * 6, day=TODAY)
    assert await lines(Board.AVERAGE) == [(2, 1, 0), (1, 2, 0), (3, None, 7)]
    assert await lines(Board.SKILL) == [(1, 1, 0), (2, 1, 0), (3, None, 7)]
    assert await lines(Board.AVERAGE, Period.THIS_MONTH) == [(3, 1, 0), (2, 2, 0)]
    await store.exclusions.add(1, 1, "P1")
    assert await lines(Board.AVERAGE) == [(3, 1, 0), (2, 2, 0)]


async def test_a_players_own_row_has_no_rank_until_someone_else_has_one(store):
    question = BoardQuery(1, Board.SHUTS, CLASSIC, Period.ALL_TIME, TODAY)
    await add_boxes(store, 1, [20] * 121)
    await add_boxes(store, 3, [0] * 6)
    assert [row.rank for row in (await store.rankings.page(question, 1, 0)).rows] == [1]
    assert (await store.rankings.row(question, 3)).rank is None
    await add_boxes(store, 2, [0])
    assert (await store.rankings.row(question, 3)).rank == 1
