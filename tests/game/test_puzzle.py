from datetime import date

import pytest

from bot.game import daily, puzzle_moves
from bot.game.errors import IllegalMove, Refused, UnknownButton
from bot.game.game import Phase, Seat
from bot.game.puzzle import Puzzle
from bot.game.rules import CLASSIC
from bot.game.table import Kind, Table
from tests.games import tiles
from tests.puzzles import EXAMPLES

ADA, BOB = 1, 2
THAI_PUZZLE = EXAMPLES[2]
SOLUTION = (4, 3, 1, 8, 7, 6, 2, 5, 9)
DEAD_END = (1, 2, 5, 4, 6)
SUMS_PUZZLE = Puzzle(
    CLASSIC,
    ((6, 5), (4, 3), (5, 4), (2, 1), (2, 1), (6, 6)),
    (tiles(5, 6), tiles(7), tiles(9), tiles(3), tiles(1, 2), tiles(4, 8)),
)


def test_no_release_may_change_a_ticket():
    ticket = daily.ticket_for(b"secret", Kind.PUZZLE, 1, date(2026, 3, 1), 7)
    assert ticket.hex()[:16] == "bb8ea513ba3b9965"


def begun(puzzle=THAI_PUZZLE, kind=Kind.PUZZLE):
    return Table(1, kind, 1, 1, puzzle.begin(Seat(ADA, "Ada")), puzzle=puzzle)


def played(*flips, table=None):
    table = table or begun()
    for tile in flips:
        table = puzzle_moves.flip(table, ADA, tiles(tile))
    return table


def test_the_rolls_come_in_order_until_the_box_is_shut():
    assert played(*SOLUTION[:-1]).game.phase == Phase.PLAYING
    game = played(*SOLUTION).game
    assert game.phase == Phase.FINISHED
    assert game.box == THAI_PUZZLE.solved
    assert Puzzle.solved_by(game.box) == THAI_PUZZLE


def test_a_puzzle_of_sums_from_an_older_version_plays_just_the_same():
    table = begun(SUMS_PUZZLE)
    for flip in SUMS_PUZZLE.solution:
        table = puzzle_moves.flip(table, ADA, flip)
    assert table.game.phase == Phase.FINISHED


def test_a_flip_that_leads_to_another_solution_of_sums_is_not_called_wrong():
    other_way = (tiles(5, 6), tiles(7), tiles(9), tiles(1, 2))
    assert SUMS_PUZZLE.right_so_far(other_way) == other_way


def test_a_dead_end_stays_in_play():
    game = played(*DEAD_END).game
    assert game.phase == Phase.PLAYING
    assert game.box.legal_flips == []


def test_undo_takes_back_only_the_last_flip():
    table = puzzle_moves.undo(played(*DEAD_END), ADA)
    assert table.game == played(*DEAD_END[:-1]).game
    assert (table.undos, table.tries) == (1, 1)


def test_start_over_takes_back_every_flip():
    table = puzzle_moves.start_over(played(*DEAD_END), ADA)
    assert table.game == begun().game
    assert (table.undos, table.tries) == (0, 2)


@pytest.mark.parametrize("move", [puzzle_moves.undo, puzzle_moves.start_over])
def test_with_nothing_to_take_back_nothing_is_counted(move):
    table = begun()
    assert move(table, ADA) is table


@pytest.mark.parametrize("flip", [tiles(9), tiles(1, 4), tiles()])
def test_only_one_tile_that_the_roll_allows_can_be_flipped(flip):
    with pytest.raises(IllegalMove):
        puzzle_moves.flip(begun(), ADA, flip)


HELP = [puzzle_moves.undo, puzzle_moves.start_over, puzzle_moves.take_hint]
MOVES = [*HELP, lambda table, user: puzzle_moves.flip(table, user, tiles(3))]


@pytest.mark.parametrize("move", MOVES)
def test_another_player_is_refused(move):
    with pytest.raises(Refused):
        move(played(4), BOB)


@pytest.mark.parametrize("move", MOVES)
def test_a_solved_puzzle_takes_no_more_moves(move):
    with pytest.raises(Refused):
        move(played(*SOLUTION), ADA)


@pytest.mark.parametrize("move", MOVES)
def test_a_game_that_is_no_puzzle_takes_none(move):
    with pytest.raises(UnknownButton):
        move(played(4)._replace(puzzle=None), ADA)


def test_a_solve_with_no_help_is_flawless():
    assert puzzle_moves.is_flawless(played(*SOLUTION))


@pytest.mark.parametrize("move", HELP)
def test_an_undo_a_restart_or_a_hint_is_a_flaw(move):
    assert not puzzle_moves.is_flawless(move(played(4), ADA))


@pytest.mark.parametrize(
    ("flips", "right"), [((), 0), ((4, 3), 2), (DEAD_END, 0), ((4, 3, 5, 8), 2), (SOLUTION, 9)]
)
def test_the_first_wrong_flip_is_found_however_many_follow_it(flips, right):
    made = tuple(map(tiles, flips))
    assert THAI_PUZZLE.right_so_far(made) == made[:right]


def test_a_hint_is_had_once_for_a_position_however_the_player_returns_to_it():
    hinted = puzzle_moves.take_hint(played(4), ADA)
    assert puzzle_moves.take_hint(hinted, ADA) is hinted
    again = played(4, table=puzzle_moves.start_over(hinted, ADA))
    assert puzzle_moves.take_hint(again, ADA) is again


def test_a_hint_covers_wrong_flips_that_follow_it_but_not_the_next_right_one():
    hinted = puzzle_moves.take_hint(begun(), ADA)
    assert puzzle_moves.has_hint(played(*DEAD_END, table=hinted))
    assert not puzzle_moves.has_hint(played(4, table=hinted))


@pytest.mark.parametrize(("kind", "seconds"), [(Kind.PUZZLE, 102), (Kind.PRACTICE_PUZZLE, 42)])
def test_each_hint_adds_30_seconds_to_a_daily_puzzle_only(kind, seconds):
    table = puzzle_moves.take_hint(begun(kind=kind), ADA)
    table = puzzle_moves.take_hint(played(4, table=table), ADA)
    assert table._replace(started_at=100, deadline=142.9).seconds_taken == seconds
