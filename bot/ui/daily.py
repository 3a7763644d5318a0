"""A finished daily box, and the summary that its player can share."""

from discord import ButtonStyle

from bot.game.boards import DailyResult
from bot.game.box import Box
from bot.game.table import Table
from bot.ui import text
from bot.ui._words import plural, say
from bot.ui.buttons import OpenReview, Share
from bot.ui.emoji import Art
from bot.ui.heading import heading
from bot.ui.layout import View, button, card, lines, rows, rule
from bot.ui.recap import recap
from bot.ui.result import accent_for, total_line


def daily_card(table: Table, art: Art, result: DailyResult) -> View:
    game = table.game
    if result.next_at:
        what_next = say("Next daily box {time}", time=text.relative(result.next_at))
    else:
        what_next = say("That day is over. `/shutbox daily` opens today's.")
    return card(
        accent_for(game),
        lines(heading(table), *recap(game, art)),
        rule(),
        lines(
            total_line(game),
            say("🏅 Rank **{rank}** of {total}", rank=result.rank, total=result.players)
            if result.rank
            else None,
            _streak(result.streak),
            say("🤖 The perfect bot scored **{score}**", score=result.perfect),
            text.small(say("Lower is better.")),
            text.small(what_next),
        ),
        *rows(
            button(say("Share"), Share(table.id), ButtonStyle.primary),
            button(say("Review"), OpenReview(table.id)),
        ),
    )


def shared_card(table: Table, result: DailyResult) -> View:
    """Says how many tiles went down, but not which, and shows no dice."""
    game = table.game
    return card(
        accent_for(game),
        lines(
            heading(table),
            "### " + say("{name} scored {score}", name=text.seat_name(game, 0), score=game.total(0)),
            *map(_bar, game.boxes),
            _streak(result.streak) if result.streak > 1 else None,
        ),
    )


def _streak(days: int) -> str | None:
    return plural("🔥 Streak: **{n} day**", "🔥 Streak: **{n} days**", days) if days else None


def _bar(box: Box) -> str:
    if not box.standing:
        return "🟨" * box.mode.size + " 🎉"
    return "🟩" * (box.mode.size - len(box.standing)) + "⬜" * len(box.standing)
