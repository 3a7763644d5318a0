import pytest

from bot.game.boards import Board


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
