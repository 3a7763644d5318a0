"""The daily puzzle's cards."""

from datetime import date

from discord import ButtonStyle

from bot.game.boards import DailyResult
from bot.game.puzzle import Puzzle
from bot.game.rules import THAI, Mode
from bot.game.table import Table
from bot.ui import modes, text
from bot.ui.buttons import PlayPuzzle, PuzzleFlip, PuzzleVerb, Share, StartOver
from bot.ui.emoji import Art
from bot.ui.layout import Accent, Button, View, button, card, lines, rows, rule
from bot.ui.looks import heading
from bot.ui.names import seat_name
from bot.ui.words import day_name, plural, say
from cogs.daily.box_cards import (
    daily_offer,
    puzzle_offer,
    result_lines,
    standings_button,
    streak_line,
)


def opening_card(day: date, mode: Mode, art: Art) -> View:
    if mode is THAI:
        how = say("You see every roll in advance. Each flips one tile: either die, or their sum.")
    else:
        how = say("You see every roll in advance, and flip tiles that add up to each in turn.")
    start = button(say("Start"), PlayPuzzle(PuzzleVerb.START), ButtonStyle.success)
    return card(
        Accent.WOOD,
        lines(
            _heading(day),
            f"### {say('This box can be shut. Find how.')}",
            art.large_box(mode, mode.full),
            how,
            text.small(say("**Start** shows the rolls and starts your clock. Fastest wins.")),
        ),
        *rows(start, _practice(), _solution()),
    )


def puzzle_card(table: Table, puzzle: Puzzle, art: Art, *, teach: bool, show_clock: bool) -> View:
    box = table.game.box
    roll, *later = (text.in_short(box.mode, each) for each in puzzle.rolls[len(box.flips) :])
    flips = [
        button(
            label, PuzzleFlip(table.id, table.revision, label.replace(" ", "")), ButtonStyle.primary
        )
        for label in map(text.flip, box.legal_flips)
    ]
    if not flips:
        prompt = say("Press **Start over**. Your clock runs on.")
    else:
        prompt = (
            modes.what_to_pick(box.mode, sum(box.rolls[-1])) if teach or box.mode is THAI else ""
        )
    foot = [
        say("Try {number}", number=table.tries) if table.tries > 1 else None,
        say("Started {time}", time=text.relative(table.started_at or 0)),
        say("Ends {time}", time=text.relative(table.deadline)) if show_clock else None,
    ]
    style = ButtonStyle.secondary if flips else ButtonStyle.primary
    return card(
        Accent.FELT if flips else Accent.RED,
        lines(
            heading(table),
            art.large_box(box.mode, box.standing),
            text.small(text.open_tiles(box.standing)),
            text.small(say("Flipped {tiles}", tiles=" · ".join(map(text.flip, box.flips))))
            if box.flips
            else None,
            "🎲 " + say("Rolls: {rolls}", rolls=" · ".join([f"**{roll}**", *later])),
            "### "
            + (say("Now: {roll}", roll=roll) if flips else say("Nothing fits {roll}", roll=roll)),
            prompt,
        ),
        *rows(*flips),
        lines(text.small(" · ".join(filter(None, foot)))),
        *rows(button(say("Start over"), StartOver(table.id, table.revision), style)),
    )


def solved_card(table: Table, art: Art, result: DailyResult) -> View:
    box = table.game.box
    return card(
        Accent.GOLD,
        lines(heading(table), *_time_and_tries(table), art.large_box(box.mode, box.standing)),
        rule(),
        lines(*result_lines(result)),
        *rows(
            button(say("Share"), Share(table.id), ButtonStyle.primary),
            standings_button(),
            *([daily_offer()] if result.has_other_to_play else []),
        ),
        *rows(_practice(), _solution()),
    )


def practised_card(table: Table, art: Art, *, has_daily_to_play: bool) -> View:
    box = table.game.box
    return card(
        Accent.GOLD,
        lines(heading(table), *_time_and_tries(table), art.large_box(box.mode, box.standing)),
        *rows(
            _practice(PuzzleVerb.PRACTICE_AGAIN), *([puzzle_offer()] if has_daily_to_play else [])
        ),
    )


def shared_card(table: Table, result: DailyResult) -> View:
    """It shows no rolls and no tiles."""
    return card(
        Accent.GOLD,
        lines(
            heading(table),
            f"### {seat_name(table.game, 0)}",
            *_time_and_tries(table),
            streak_line(result.streak) if result.streak > 1 else None,
        ),
        *rows(puzzle_offer(), daily_offer()),
    )


def solution_card(day: date, puzzle: Puzzle, art: Art) -> View:
    title = say("Yesterday's solution")
    steps = text.steps(puzzle.solved)
    return card(
        Accent.WOOD,
        lines(_heading(day), f"### {title}", art.large_box(puzzle.mode, puzzle.mode.full), steps),
    )


def _heading(day: date) -> str:
    return f"-# {say('Daily puzzle')} · {day_name(day)}"


def _time_and_tries(table: Table) -> list[str]:
    solved = say("Solved in {time}", time=text.stopwatch(table.seconds_taken))
    return [f"## 🧩 {solved}", plural("**{n}** try", "**{n}** tries", table.tries)]


def _practice(verb: PuzzleVerb = PuzzleVerb.PRACTICE) -> Button:
    return button(say("Practice"), PlayPuzzle(verb))


def _solution() -> Button:
    return button(say("Yesterday's solution"), PlayPuzzle(PuzzleVerb.SOLUTION))
