"""A finished daily box and its shared summary, with the lines that the puzzle and the post share."""

from discord import ButtonStyle

from bot.game.boards import DailyResult
from bot.game.box import Box
from bot.game.table import Kind, Table
from bot.ui import text
from bot.ui.buttons import OpenReview, PlayDaily, PlayPuzzle, PuzzleVerb, Share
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
        lines(
            rank_line(result),
            streak_line(result.streak),
            say("🤖 Perfect play scored **{score}**", score=result.perfect),
            text.small(next_one_line(result)),
        ),
        *rows(
            button(say("Share"), Share(table.id), ButtonStyle.primary),
            button(say("Review"), OpenReview(table.id)),
            *[puzzle_offer()] * result.has_other_to_play,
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
        *rows(play_button()),
    )


def _bar(box: Box) -> str:
    if not box.standing:
        return "🟨" * box.mode.size + " 🎉"
    return "🟩" * (box.mode.size - len(box.standing)) + "⬜" * len(box.standing)


def next_one_line(result: DailyResult) -> str:
    if result.next_at:
        return say("Next one {time}", time=text.relative(result.next_at))
    return say("That day is over.")


def rank_line(result: DailyResult) -> str | None:
    if result.rank and result.next_at:
        time = text.time_of_day(result.at)
        return say(
            "🏅 Rank **{rank}** of {total} at {time}", rank=result.rank, total=result.players, time=time
        )
    return (
        say("🏅 Rank **{rank}** of {total}", rank=result.rank, total=result.players) if result.rank else None
    )


def streak_line(days: int) -> str | None:
    return plural("🔥 Streak: **{n} day**", "🔥 Streak: **{n} days**", days) if days else None


def play_button() -> Button:
    return button(say("Play"), PlayDaily(), ButtonStyle.success)


def daily_offer() -> Button:
    return button(say("Daily box"), PlayDaily(), ButtonStyle.success)


def puzzle_offer() -> Button:
    return button(say("Puzzle"), PlayPuzzle(PuzzleVerb.OPEN), ButtonStyle.success)


def unfinished_card(table: Table) -> View:
    """For a box or a puzzle whose day has ended."""
    why = say("It was not finished, so it has no result.")
    today = puzzle_offer() if table.kind is Kind.PUZZLE else daily_offer()
    return card(Accent.GREY, lines(heading(table), f"### {say('That day is over.')}", why), *rows(today))
