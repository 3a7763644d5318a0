"""These are a puzzle's cards: its cover, the puzzle in play, and the solved puzzle."""

from datetime import date

from discord import ButtonStyle

from bot.game import puzzle_moves
from bot.game.boards import DailyResult
from bot.game.box import Box
from bot.game.calendar import DAY
from bot.game.daily import DAILY_PUZZLE
from bot.game.puzzle import HINT_SECONDS, Puzzle
from bot.game.puzzle_making import level_of
from bot.game.rules import THAI, Mode
from bot.game.table import Kind, Table
from bot.ui import modes, offers, text
from bot.ui.buttons import (
    ChooseLevel,
    PlayPuzzle,
    PuzzleFlip,
    PuzzleHint,
    PuzzleVerb,
    Share,
    ShowSolution,
    StartOver,
    Undo,
)
from bot.ui.emoji import Art
from bot.ui.layout import Accent, Button, Part, View, button, card, gap, lines, menu, rows, rule
from bot.ui.names import seat_name
from bot.ui.words import plural, say
from cogs.daily.result_lines import company, streak_line
from cogs.daily.solution_cards import DIFFICULTIES, hint_lines, puzzle_heading

_EXAMPLE = (2, 5)


def cover_card(day: date, mode: Mode, level: int | None, art: Art) -> View:
    """Draw the day's puzzle before it is started. It shows none of the rolls."""
    if mode is THAI:
        how = [
            say(
                "You see all nine rolls in advance. In the puzzle, each roll flips **just one "
                "tile**."
            ),
            f"{art.dice(_EXAMPLE)} "
            + say("A roll of 2+5 can flip the **2**, the **5** or their sum, the **7**."),
            say("Only one way flips them all. Can you find it?"),
        ]
    else:
        how = [say("You see every roll in advance. For each, flip tiles that add up to it.")]
    clock = say(
        "**Start** shows the rolls and starts your timer. The fastest player wins. You can undo "
        "flips, and each hint adds {seconds} seconds.",
        seconds=HINT_SECONDS,
    )
    start = button(say("Start"), PlayPuzzle(PuzzleVerb.START, day.toordinal()), ButtonStyle.success)
    return card(
        Accent.WOOD,
        lines(
            puzzle_heading(day, level),
            f"### {say('Flip all the tiles')}",
            art.large_box(mode, mode.full),
            *how,
        ),
        gap(),
        lines(text.small(clock)),
        *rows(start, _practice(), solution_button(day - DAY)),
    )


def puzzle_card(
    table: Table, puzzle: Puzzle, art: Art, *, show_deadline: bool, offer_levels: bool
) -> View:
    """Draw a puzzle in play, with its hint if the player has asked for one."""
    box = table.game.box
    is_daily = table.kind is Kind.PUZZLE
    level = level_of(puzzle)
    roll, *later = (text.in_short(box.mode, each) for each in puzzle.rolls[len(box.flips) :])
    flips = [
        button(
            label, PuzzleFlip(table.id, table.revision, label.replace(" ", "")), ButtonStyle.primary
        )
        for label in map(text.flip, box.legal_flips)
    ]
    parts = [
        lines(
            puzzle_heading(table.day if is_daily else None, level),
            art.large_box(box.mode, box.standing),
            text.small(text.open_tiles(box.standing)),
            _flipped(box),
            "🎲 " + say("Rolls: {rolls}", rolls=" · ".join([f"**{roll}**", *later])),
            *_prompt(box, roll),
        ),
        *rows(*flips),
    ]
    if puzzle_moves.has_hint(table):
        parts += [gap(), lines(*hint_lines(puzzle, box.flips))]
    if is_daily:
        parts.append(lines(*_timer(table, show_deadline)))
    else:
        parts.append(lines(text.small(say("This is practice, so hints are free."))))
    undo_style = ButtonStyle.secondary if flips else ButtonStyle.primary
    parts += rows(
        button(say("Undo"), Undo(table.id, table.revision), undo_style, disabled=not box.flips),
        button(say("Start over"), StartOver(table.id, table.revision)),
        button(say("Hint"), PuzzleHint(table.id, table.revision)),
    )
    if not is_daily:
        parts += rows(button(say("Show the solution"), ShowSolution(table.id)))
        if offer_levels and not box.flips:
            parts.append(_level_menu(level))
    return card(Accent.FELT if flips else Accent.RED, *parts)


def solved_card(table: Table, art: Art, result: DailyResult, *, teach: bool) -> View:
    """Draw the day's puzzle once it is solved, beside everyone else's times."""
    return card(
        Accent.GOLD,
        _solved(table, art),
        rule(),
        *company(table, DAILY_PUZZLE, result, teach=teach),
        *rows(
            button(say("Share"), Share(table.id), ButtonStyle.primary),
            offers.standings(),
            *map(offers.daily_game, result.still_to_play),
        ),
        *rows(_practice(), solution_button((table.day or date.max) - DAY)),
    )


def practised_card(table: Table, art: Art, *, has_daily_to_play: bool) -> View:
    """Draw a solved practice puzzle, with the way to another."""
    level = level_of(Puzzle.solved_by(table.game.box))
    buttons = [_practice(PuzzleVerb.PRACTICE_AGAIN, level or 0)]
    told = [say("Press **Practice** for another like it, or choose a level.")]
    if has_daily_to_play:
        buttons.append(offers.daily_game(Kind.PUZZLE))
        told.append(say("Press **Puzzle** to play today's puzzle, which earns points."))
    return card(
        Accent.GOLD,
        _solved(table, art),
        lines(*map(text.small, told)),
        *rows(*buttons),
        _level_menu(None),
    )


def closed_practice_card() -> View:
    return card(
        Accent.GREY,
        lines(puzzle_heading(None, None), f"### {say('This practice puzzle has closed')}"),
        *rows(_practice(PuzzleVerb.PRACTICE_AGAIN)),
    )


def shared_card(table: Table, streak: int) -> View:
    """Draw a solved puzzle for the channel. It shows no rolls and no tiles."""
    level = level_of(Puzzle.solved_by(table.game.box))
    return card(
        Accent.GOLD,
        lines(
            puzzle_heading(table.day, level),
            f"### {seat_name(table.game, 0)}",
            *_time_and_help(table),
            streak_line(streak),
        ),
        *rows(*offers.daily_games()),
    )


def solution_button(day: date) -> Button:
    """Return the button for this day's solution, to go on a card of the day after."""
    return button(say("Yesterday's solution"), PlayPuzzle(PuzzleVerb.SOLUTION, day.toordinal()))


def _flipped(box: Box) -> str | None:
    if not box.flips:
        return None
    return text.small(
        plural(
            "You have flipped tile {tiles}.",
            "You have flipped tiles {tiles}.",
            len(box.flips),
            tiles=", ".join(map(text.flip, box.flips)),
        )
    )


def _prompt(box: Box, roll: str) -> list[str]:
    if not box.legal_flips:
        return [
            "### " + say("Dead end: nothing fits {roll}", roll=roll),
            say("Press **Undo** to take back a flip, or **Start over**."),
        ]
    return ["### " + say("This roll: {roll}", roll=roll), modes.what_to_flip(box)]


def _timer(table: Table, show_deadline: bool) -> list[str | None]:
    started = say(
        "Your timer started {relative_time}.", relative_time=text.relative(table.started_at or 0)
    )
    cost = say("Each hint adds {seconds} seconds.", seconds=HINT_SECONDS)
    told = [started, cost]
    if table.hints:
        told.append(plural("You have had {n} hint.", "You have had {n} hints.", len(table.hints)))
    if show_deadline:
        told.append(say("Finish by {clock_time}.", clock_time=text.time_of_day(table.deadline)))
    return [text.small(each) for each in told]


def _solved(table: Table, art: Art) -> Part:
    box = table.game.box
    day = table.day if table.kind is Kind.PUZZLE else None
    heading = puzzle_heading(day, level_of(Puzzle.solved_by(box)))
    return lines(heading, *_time_and_help(table), art.large_box(box.mode, box.standing))


def _time_and_help(table: Table) -> list[str | None]:
    solved = "## 🧩 " + say("Solved in {stopwatch}", stopwatch=text.stopwatch(table.seconds_taken))
    if puzzle_moves.is_flawless(table):
        return [
            solved,
            "💎 " + say("**Flawless!**"),
            text.small(say("No undo, restart or hint was used.")),
        ]
    used = []
    if table.undos:
        used.append(plural("{n} undo", "{n} undos", table.undos))
    if table.tries > 1:
        used.append(plural("{n} restart", "{n} restarts", table.tries - 1))
    if hints := len(table.hints):
        added = text.stopwatch(hints * HINT_SECONDS)
        if table.kind is Kind.PUZZLE:
            used.append(
                plural(
                    "{n} hint, which added {stopwatch}",
                    "{n} hints, which added {stopwatch}",
                    hints,
                    stopwatch=added,
                )
            )
        else:
            used.append(plural("{n} hint", "{n} hints", hints))
    return [solved, text.small(" · ".join(used))]


def _practice(verb: PuzzleVerb = PuzzleVerb.PRACTICE, level: int = 0) -> Button:
    return button(say("Practice"), PlayPuzzle(verb, level))


def _level_menu(chosen: int | None) -> Part:
    labels = {
        str(level): say("Level {level}: {difficulty}", level=level, difficulty=say(words))
        for level, words in DIFFICULTIES.items()
    }
    return menu(ChooseLevel(), labels, str(chosen), say("Choose a level"), slot=1 if chosen else 2)
