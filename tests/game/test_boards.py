from datetime import date

import pytest

from bot.game.boards import Board, BoardQuery
from bot.game.calendar import Span


@pytest.mark.parametrize(
    ("busiest", "average", "skill"),
    [
        (0, 5, 10),
        (50, 5, 10),
        (51, 6, 10),
        (100, 10, 10),
        (101, 11, 11),
        (290, 29, 29),
        (9999, 30, 30),
    ],
)
def test_a_rank_takes_a_tenth_of_the_busiest_players_boxes_up_to_thirty(busiest, average, skill):
    needed = {board: count for board in Board if (count := board.boxes_needed(busiest))}
    assert needed == {Board.AVERAGE: average, Board.SKILL: skill}


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ((Board.DAILY, Span.YESTERDAY), (Board.DAILY, Span.YESTERDAY)),
        ((Board.DAILY, Span.LAST_WEEK), (Board.STANDINGS, Span.LAST_WEEK)),
        ((Board.PUZZLE, Span.ALL_TIME), (Board.STANDINGS, Span.ALL_TIME)),
        ((Board.STANDINGS, Span.TODAY), (Board.STANDINGS, Span.WEEK)),
        ((Board.STANDINGS, Span.ALL_TIME), (Board.STANDINGS, Span.ALL_TIME)),
        ((Board.WINS, Span.MONTH), (Board.WINS, Span.MONTH)),
    ],
)
def test_a_daily_board_covers_one_day_and_the_standings_any_longer_span(asked, given):
    board, span = asked
    query = BoardQuery.daily(1, board, date(2026, 1, 1)).over(span)
    assert (query.board, query.span) == given
