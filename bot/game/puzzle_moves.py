"""These actions play a puzzle. Each returns a new table or raises a refusal."""

from bot.game import turns
from bot.game.errors import UnknownButton
from bot.game.puzzle import Flips, Puzzle
from bot.game.rules import Tiles
from bot.game.table import Table


def flip(table: Table, user_id: int, tiles: Tiles) -> Table:
    puzzle = _require_in_play(table, user_id)
    flips = table.game.box.flip(tiles).flips
    return table._replace(game=puzzle.with_flips(table.game, flips))


def undo(table: Table, user_id: int) -> Table:
    """Take back the last flip."""
    puzzle = _require_in_play(table, user_id)
    if not (flips := table.game.box.flips):
        return table
    return table._replace(game=puzzle.with_flips(table.game, flips[:-1]), undos=table.undos + 1)


def start_over(table: Table, user_id: int) -> Table:
    """Take back every flip."""
    puzzle = _require_in_play(table, user_id)
    if not table.game.box.flips:
        return table
    return table._replace(game=puzzle.with_flips(table.game, ()), tries=table.tries + 1)


def take_hint(table: Table, user_id: int) -> Table:
    """Note a hint for this position, unless the player has had that very hint already."""
    puzzle = _require_in_play(table, user_id)
    if has_hint(table):
        return table
    position = _written(puzzle.right_so_far(table.game.box.flips))
    return table._replace(hints=(*table.hints, position))


def has_hint(table: Table) -> bool:
    """Whether the player has had the hint that this position would give.

    A hint is about the roll after the last right flip, so wrong flips after that lead to no new
    one.
    """
    if not (table.hints and table.puzzle):
        return False
    return _written(table.puzzle.right_so_far(table.game.box.flips)) in table.hints


def is_flawless(table: Table) -> bool:
    """Whether the puzzle was played with no undo, restart or hint."""
    return table.tries == 1 and not table.undos and not table.hints


def _require_in_play(table: Table, user_id: int) -> Puzzle:
    turns.require_turn(table.game, user_id)
    if table.puzzle is None:
        raise UnknownButton
    return table.puzzle


def _written(flips: Flips) -> str:
    return " ".join("+".join(map(str, sorted(each))) for each in flips)
