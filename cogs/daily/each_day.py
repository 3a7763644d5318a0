"""The lines and buttons that the daily box, the puzzle and the daily post share."""

from discord import ButtonStyle

from bot.game.boards import DailyResult
from bot.ui import text
from bot.ui.buttons import PlayDaily, PlayPuzzle, PuzzleVerb
from bot.ui.layout import Button, button
from bot.ui.words import plural, say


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
