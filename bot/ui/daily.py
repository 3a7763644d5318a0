"""A finished daily box, and the summary that its player can share."""

from discord import ButtonStyle

from bot.game.boards import DailyResult
from bot.game.box import Box
from bot.game.table import Table
from bot.ui import text
from bot.ui.buttons import OpenReview, Share
from bot.ui.emoji import Art
from bot.ui.heading import heading
from bot.ui.layout import View, button, card, lines, rows, rule
from bot.ui.recap import recap
from bot.ui.result import accent_for, total_line

_NEW_DAY = "-# That day is over. `/shutbox daily` opens today's."


def daily_card(table: Table, art: Art, result: DailyResult) -> View:
    game = table.game
    return card(
        accent_for(game),
        lines(heading(table), *recap(game, art)),
        rule(),
        lines(
            total_line(game),
            f"🏅 Rank **{result.rank}** of {result.players}" if result.rank else None,
            f"🔥 Streak: **{text.count(result.streak, 'day')}**" if result.streak else None,
            f"🎯 Perfect play here: **{result.perfect}**",
            f"-# Next daily box {text.relative(result.next_at)}" if result.next_at else _NEW_DAY,
        ),
        *rows(button("Share", Share(table.id), ButtonStyle.primary), button("Review", OpenReview(table.id))),
    )


def shared_card(table: Table, result: DailyResult) -> View:
    """Says how many tiles went down, but not which, and shows no dice."""
    game = table.game
    return card(
        accent_for(game),
        lines(
            heading(table),
            f"### {text.seat_name(game, 0)} scored {game.total(0)}",
            *map(_bar, game.boxes),
            f"🔥 {result.streak} days in a row" if result.streak > 1 else None,
            "-# Same dice for all: `/shutbox daily`",
        ),
    )


def _bar(box: Box) -> str:
    if not box.standing:
        return "🟨" * box.mode.size + " 🎉"
    return "🟩" * (box.mode.size - len(box.standing)) + "⬜" * len(box.standing)
