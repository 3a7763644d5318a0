"""A finished daily box, the summary that its player can share, and the server's daily post."""

from discord import ButtonStyle

from bot.game.boards import DailyNews, DailyResult
from bot.game.box import Box
from bot.game.calendar import DAY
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
    game, what_next = table.game, say("Next one {time}", time=text.relative(result.next_at or 0))
    return card(
        accent_for(game),
        lines(heading(table), total_line(game)),
        *last_turns(game, art),
        rule(),
        lines(
            _rank(result),
            _streak(result.streak),
            say("🤖 Perfect play scored **{score}**", score=result.perfect),
            text.small(what_next if result.next_at else say("That day is over.")),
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
            "## " + say("{name} scored {score}", name=text.seat_name(game, 0), score=game.total(0)),
            *map(_bar, game.boxes),
            text.small(say("Tiles flipped in each round")),
            _streak(result.streak) if result.streak > 1 else None,
        ),
        *rows(_play()),
    )


def daily_post_card(news: DailyNews) -> View:
    """The day before's results. It stays in the channel, so it gives dates and times, and never "today"."""
    perfect = say("🤖 Perfect play scored **{score}**", score=news.perfect_yesterday)
    streak = plural(
        "🔥 Played here **{n} day** in a row", "🔥 Played here **{n} days** in a row", news.streak
    )
    so_far = say("Players by {time}: {count}", time=text.time_of_day(news.at), count=news.played_today)
    return card(
        Accent.FELT,
        lines(
            f"-# {say('Daily box')} · {day_name(news.day)}",
            "## " + say("A new day, new rolls"),
            say("Everyone here gets the same rolls, and one attempt."),
            streak if news.streak else None,
            text.small(so_far) if news.played_today else None,
        ),
        *rows(_play()),
        rule(),
        lines(
            f"### {say('Results of {day}', day=day_name(news.day - DAY))}",
            *(_groups(news) if news.played_yesterday else [say("Nobody played.")]),
            perfect,
        ),
    )


def daily_nudge() -> str:
    return "-# " + say("Try `/shutbox daily`: the same rolls for everyone, once a day.")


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


def _rank(result: DailyResult) -> str | None:
    if result.rank and result.next_at:
        time = text.time_of_day(result.at)
        return say(
            "🏅 Rank **{rank}** of {total} at {time}", rank=result.rank, total=result.players, time=time
        )
    return (
        say("🏅 Rank **{rank}** of {total}", rank=result.rank, total=result.players) if result.rank else None
    )


def _play() -> Button:
    return button(say("Play"), PlayDaily(), ButtonStyle.success)


def _streak(days: int) -> str | None:
    return plural("🔥 Streak: **{n} day**", "🔥 Streak: **{n} days**", days) if days else None


def _bar(box: Box) -> str:
    if not box.standing:
        return "🟨" * box.mode.size + " 🎉"
    return "🟩" * (box.mode.size - len(box.standing)) + "⬜" * len(box.standing)
