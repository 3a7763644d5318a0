"""A finished daily box and its shared summary, with the lines that the puzzle and the post
share.
"""

from discord import ButtonStyle

from bot.game.boards import DailyResult
from bot.game.box import Box
from bot.game.calendar import Period, Span
from bot.game.table import Kind, Table
from bot.ui import text
from bot.ui.buttons import (
    DailyControl,
    OpenReview,
    PlayDaily,
    PlayPuzzle,
    PuzzleVerb,
    Share,
    Switch,
)
from bot.ui.emoji import Art
from bot.ui.layout import Accent, Button, View, button, card, lines, rows, rule
from bot.ui.looks import heading
from bot.ui.names import seat_name
from bot.ui.words import plural, say
from cogs.game.cards.result import accent_for, each_round, total_line


def daily_card(table: Table, art: Art, result: DailyResult) -> View:
    game = table.game
    return card(
        accent_for(game),
        lines(heading(table), total_line(game)),
        lines(*each_round(game, art)),
        rule(),
        lines(*result_lines(result, perfect_line(result.perfect, game.total(0)))),
        *rows(
            button(say("Share"), Share(table.id), ButtonStyle.primary),
            button(say("Review"), OpenReview(table.id)),
            standings_button(),
            *([puzzle_offer()] if result.has_other_to_play else []),
        ),
    )


def shared_card(table: Table, result: DailyResult) -> View:
    """Says how many tiles went down, but not which, and shows no dice."""
    game = table.game
    return card(
        accent_for(game),
        lines(
            heading(table),
            "## " + say("{name} scored {score}", name=seat_name(game, 0), score=game.total(0)),
            *map(_bar, game.boxes),
            text.small(say("Tiles flipped in each round")),
            streak_line(result.streak) if result.streak > 1 else None,
        ),
        *rows(daily_offer(), puzzle_offer()),
    )


def _bar(box: Box) -> str:
    if not box.standing:
        return "🟨" * box.mode.size + " 🎉"
    return "🟩" * (box.mode.size - len(box.standing)) + "⬜" * len(box.standing)


def result_lines(result: DailyResult, note: str | None = None) -> list[str | None]:
    """Where a result of either game stands."""
    place = {"rank": result.rank, "total": result.players}
    if result.next_at:
        rank = say(
            "🏅 Rank **{rank}** of {total} at {time}", time=text.time_of_day(result.at), **place
        )
        points = plural("⭐ **{n} point** so far", "⭐ **{n} points** so far", result.points)
        next_one = say("Next one: {time}", time=text.moment(result.next_at))
    else:
        rank = say("🏅 Rank **{rank}** of {total}", **place)
        points = plural("⭐ **{n} point**", "⭐ **{n} points**", result.points)
        next_one = say("That day is over.")
    return [
        *([rank, points] if result.rank else []),
        streak_line(result.streak),
        note,
        text.small(next_one),
    ]


def perfect_line(perfect: int, total: int) -> str | None:
    """Perfect play is the best on average. Where luck has beaten it, its score tells nothing."""
    return say("🤖 Perfect play scored **{score}**", score=perfect) if perfect <= total else None


def standings_button() -> Button:
    """It has no asker, so whoever presses it gets a copy of their own."""
    return button(
        say("Standings"), DailyControl(0, Switch.PAGE, Span.WEEK, "", Period.THIS_WEEK, 1)
    )


def streak_line(days: int) -> str | None:
    return plural("🔥 Streak: **{n} day**", "🔥 Streak: **{n} days**", days) if days else None


def daily_offer() -> Button:
    return button(say("Daily box"), PlayDaily(), ButtonStyle.success)


def puzzle_offer() -> Button:
    return button(say("Puzzle"), PlayPuzzle(PuzzleVerb.OPEN), ButtonStyle.success)


def unfinished_card(table: Table) -> View:
    """For a box or a puzzle whose day has ended."""
    why = say("It was not finished, so it has no result.")
    today = puzzle_offer() if table.kind is Kind.PUZZLE else daily_offer()
    return card(
        Accent.GREY, lines(heading(table), f"### {say('That day is over.')}", why), *rows(today)
    )
