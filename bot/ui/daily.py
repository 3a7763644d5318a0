"""A finished daily box, the summary that its player can share, and the server's daily post."""

from discord import ButtonStyle

from bot.game.boards import DailyNews, DailyResult
from bot.game.box import Box
from bot.game.table import Table
from bot.ui import text
from bot.ui._names import some_of, told_apart
from bot.ui._words import day_name, plural, say
from bot.ui.buttons import OpenReview, PlayDaily, Share
from bot.ui.emoji import Art
from bot.ui.heading import heading
from bot.ui.layout import Accent, Button, View, button, card, lines, rows, rule
from bot.ui.leaderboard import MEDALS
from bot.ui.result import accent_for, last_turns, total_line


def daily_card(table: Table, art: Art, result: DailyResult) -> View:
    game = table.game
    if result.next_at:
        what_next = say("Next daily box {time}", time=text.relative(result.next_at))
    else:
        what_next = say("That day is over. `/shutbox daily` opens today's.")
    return card(
        accent_for(game),
        lines(
            heading(table),
            total_line(game),
            say("🏅 Rank **{rank}** of {total}", rank=result.rank, total=result.players)
            if result.rank
            else None,
            _streak(result.streak),
            say("🤖 The perfect bot scored **{score}**", score=result.perfect),
            text.small(say("Lower is better.")),
            text.small(what_next),
        ),
        *last_turns(game, art),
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
            text.small(say("A row for each box. Filled squares are tiles flipped. Lower scores are better.")),
        ),
        *rows(_play()),
    )


def daily_post_card(news: DailyNews) -> View:
    """Yesterday's results, and nothing about today's but how many have played."""
    yesterday = [*_groups(news), say("🤖 The perfect bot scored **{score}**", score=news.perfect_yesterday)]
    streak = plural(
        "🔥 This server has played **{n} day** in a row",
        "🔥 This server has played **{n} days** in a row",
        news.streak,
    )
    return card(
        Accent.FELT,
        lines(
            f"-# {say('Daily box')} · {day_name(news.day)}",
            "### " + say("Today's boxes are ready"),
            say("Three boxes, on the same dice as everyone here. One attempt a day."),
            streak if news.streak else None,
            "-# " + say("Played so far today: {count}", count=news.played_today),
        ),
        *rows(_play()),
        rule(),
        lines(
            f"**{say('Yesterday')}**",
            *(yesterday if news.played_yesterday else [say("Nobody played."), yesterday[-1]]),
        ),
    )


def daily_nudge() -> str:
    return "-# " + say("Try `/shutbox daily`: the same dice for everyone, once a day.")


def _groups(news: DailyNews) -> list[str]:
    names = iter(told_apart([player for group in news.best_yesterday for player in group.first]))
    listed, rank = [], 1
    for group in news.best_yesterday:
        known = [text.plain(next(names)) for _ in group.first]
        who = some_of(known + [""] * (group.players - len(known)), len(known))
        listed.append(f"{MEDALS.get(rank, '▫️')} **{group.total}** · {who}")
        rank += group.players
    count = plural("{n} player. Lowest total wins.", "{n} players. Lowest total wins.", news.played_yesterday)
    return [*listed, f"-# {count}"]


def _play() -> Button:
    return button(say("Play"), PlayDaily(), ButtonStyle.success)


def _streak(days: int) -> str | None:
    return plural("🔥 Streak: **{n} day**", "🔥 Streak: **{n} days**", days) if days else None


def _bar(box: Box) -> str:
    if not box.standing:
        return "🟨" * box.mode.size + " 🎉"
    return "🟩" * (box.mode.size - len(box.standing)) + "⬜" * len(box.standing)
