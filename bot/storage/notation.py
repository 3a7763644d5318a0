"""This module writes a game's moves as text for the database, and reads them back.

A game is a line per box, and a line is `moves|ending|targets`. A move is a roll and its flip:

    6+3:1+8 4+4:2+6 1+1|stuck|10

Reading a line replays it through the rules, so a stored game is always a legal one.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from itertools import starmap, zip_longest
from typing import TypeVar

from bot.game.box import Box, Ending
from bot.game.puzzle import Puzzle
from bot.game.rules import HIGHEST_FACE, Mode, Roll, Tiles

_T = TypeVar("_T")


def write_boxes(boxes: Iterable[Box]) -> str:
    return "\n".join(map(_write_box, boxes))


def read_boxes(mode: Mode, text: str) -> tuple[Box, ...]:
    """Raises `ValueError` for any text that `write_boxes` would not write."""
    boxes = tuple(_read_box(mode, line) for line in text.splitlines())
    return _as_written(boxes, write_boxes, text)


def write_puzzle(puzzle: Puzzle) -> str:
    """Write a puzzle as the box that solves it, which holds all of its rolls."""
    return _write_box(puzzle.solved)


def read_puzzle(mode: Mode, text: str) -> Puzzle:
    (box,) = read_boxes(mode, text)
    if box.ending is not Ending.SHUT:
        raise ValueError(f"not a solved puzzle: {text!r}")
    return Puzzle.solved_by(box)


def write_rolls(rolls: Iterable[Roll]) -> str:
    return " ".join(_write_move(roll, None) for roll in rolls)


def read_rolls(text: str) -> tuple[Roll, ...]:
    return _as_written(tuple(map(_read_roll, text.split())), write_rolls, text)


def _write_box(box: Box) -> str:
    moves = " ".join(starmap(_write_move, zip_longest(box.rolls, box.flips)))
    return f"{moves}|{box.ending or ''}|{' '.join(map(str, box.targets))}"


@cache  # a few hundred moves exist
def _write_move(roll: Roll, flip: Tiles | None) -> str:
    dice = "+".join(map(str, roll))
    return f"{dice}:{'+'.join(map(str, sorted(flip)))}" if flip else dice


def _read_box(mode: Mode, line: str) -> Box:
    moves, ending, targets = line.split("|")
    box = Box.fresh(mode)
    for move in moves.split():
        roll, _, flip = move.partition(":")
        box = box.roll(_read_roll(roll))
        if flip:
            box = box.flip(frozenset(_numbers(flip)))
    if ending and not box.is_over and ending not in (Ending.SHUT, Ending.STUCK):
        box = box.abandon(Ending(ending))
    return replace(box, targets=tuple(map(int, targets.split()))) if targets else box


def _read_roll(text: str) -> Roll:
    roll = _numbers(text)
    if len(roll) > 2 or not all(1 <= face <= HIGHEST_FACE for face in roll):
        raise ValueError(f"not a roll: {text!r}")
    return roll


def _as_written(value: _T, write: Callable[[_T], str], text: str) -> _T:
    if write(value) != text:
        raise ValueError(f"not in the stored notation: {text!r}")
    return value


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split("+")))
