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
from bot.ui.names import seat_name
from bot.ui.words import say
from cogs.daily.each_day import next_one_line, play_button, puzzle_offer, rank_line, streak_line
from cogs.game.cards.result import accent_for, last_turns, total_line


def daily_card(table: Table, art: Art, result: DailyResult) -> View:
    game = table.game
    return card(
        accent_for(game),
        lines(heading(table), total_line(game)),
        *last_turns(game, art),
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


def daily_nudge() -> str:
    return "-# " + say("Try `/shutbox daily`: the same rolls for everyone, once a day.")


def _bar(box: Box) -> str:
    if not box.standing:
        return "🟨" * box.mode.size + " 🎉"
    return "🟩" * (box.mode.size - len(box.standing)) + "⬜" * len(box.standing)
