"""This module puts a puzzle's reasoning into words, for its hints and its solution."""

from datetime import date

from bot.game import reasoning
from bot.game.daily import DAILY_PUZZLE
from bot.game.errors import translatable
from bot.game.puzzle import Flips, Puzzle
from bot.game.puzzle_making import level_of
from bot.game.reasoning import Step
from bot.game.rules import THAI
from bot.ui import text
from bot.ui.emoji import Art
from bot.ui.layout import Accent, View, card, lines, rule
from bot.ui.words import day_name, plural, say

DIFFICULTIES = {
    1: translatable("easy"),
    2: translatable("medium"),
    3: translatable("hard"),
    4: translatable("very hard"),
}


def puzzle_heading(day: date | None, level: int | None) -> str:
    """Return the small line on top of a puzzle's card. With no day, it is a practice puzzle."""
    parts = [say(DAILY_PUZZLE.title), day_name(day)] if day else [say("Practice puzzle")]
    if level:
        parts.append(
            text.unbroken(
                say(
                    "level {level} ({difficulty})", level=level, difficulty=say(DIFFICULTIES[level])
                )
            )
        )
    return f"-# {' · '.join(parts)}"


def solution_card(puzzle: Puzzle, art: Art, day: date | None = None) -> View:
    """Tell a solution one step to a line, in the order in which it can be worked out."""
    rolls = [text.in_short(puzzle.mode, roll) for roll in puzzle.rolls]
    top = lines(
        puzzle_heading(day, level_of(puzzle)),
        f"### {say('The solution')}",
        art.large_box(puzzle.mode, puzzle.mode.full),
        "🎲 " + say("Rolls: {rolls}", rolls=" · ".join(rolls)),
    )
    if puzzle.mode is THAI:
        steps = [f"- {_reason(step)}" for step in reasoning.in_working_order(puzzle.rolls)]
    else:
        steps = [
            "- " + say("For {roll}, flip **{tiles}**.", roll=roll, tiles=text.flip(flip))
            for roll, flip in zip(rolls, puzzle.solution, strict=True)
        ]
    order = ", ".join(map(text.flip, puzzle.solution))
    return card(
        Accent.WOOD,
        top,
        rule(),
        lines(say("Work it out like this:"), *steps),
        lines(say("In the order of the rolls, the flips are **{tiles}**.", tiles=order)),
    )


def hint_lines(puzzle: Puzzle, flips: Flips) -> list[str | None]:
    """Name the next right flip and give the reasoning. If a flip was wrong, say which first."""
    right = puzzle.right_so_far(flips)
    best = next(puzzle.ways_on(right))[len(right)]
    told: list[str | None] = []
    if wrong := flips[len(right) :]:
        told.append(
            plural(
                "⚠️ Flipping {tiles} with {roll} was a mistake. "
                "Press **Undo** once, and flip {best} instead.",
                "⚠️ Flipping {tiles} with {roll} was a mistake. "
                "Press **Undo** {n} times, and flip {best} instead.",
                len(wrong),
                best=text.flip(best),
                tiles=text.flip(wrong[0]),
                roll=text.in_short(puzzle.mode, puzzle.rolls[len(right)]),
            )
        )
    told.append(f"💡 **{say('Best: {choice}', choice=text.flip(best))}**")
    if puzzle.mode is THAI:
        steps = reasoning.steps_to_next_flip(puzzle.rolls, [min(flip) for flip in right])
        told += [f"- {_reason(step)}" for step in steps]
    return told


def _reason(step: Step) -> str:
    values = {"roll": text.in_short(THAI, step.roll), "tile": step.tile}
    if step.is_only_roll and step.is_plain:
        return say("Only {roll} can flip the {tile}.", **values)
    if step.is_only_roll:
        return say("Now only {roll} can flip the {tile}.", **values)
    if step.is_plain:
        return say("{roll} can only flip the {tile}.", **values)
    return say("That leaves {roll} with only the {tile} to flip.", **values)
