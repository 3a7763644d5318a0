"""These lines set a daily result among the day's others. Every daily game's card has them."""

from bot.game.boards import BoardRow, DailyResult
from bot.game.daily import DailyGame
from bot.game.table import Table
from bot.ui import offers, text
from bot.ui.layout import Accent, Part, View, card, lines, rows, spaced
from bot.ui.looks import heading
from bot.ui.names import plain, told_apart
from bot.ui.words import day_name, plural, say
from cogs.leaderboard.board_card import POINTS_RULE, WEEK_RULE, daily_figure

_BEST = 5


def company(table: Table, game: DailyGame, result: DailyResult, *, teach: bool) -> list[Part]:
    """Return the day's best five with the player's own rank, and then their week and streak."""
    week = [_week(result), text.small(f"{say(POINTS_RULE)} {say(WEEK_RULE)}") if teach else None]
    next_day = None
    if result.next_at:
        next_day = say("New games at {clock_time}", clock_time=text.time_of_day(result.next_at))
    blocks = [_best(table, game, result), [*week, streak_line(result.streak), text.small(next_day)]]
    return spaced(*blocks)


def streak_line(days: int) -> str | None:
    if days < 2:
        return None
    return plural("🔥 Streak: **{n} day** in a row", "🔥 Streak: **{n} days** in a row", days)


def unfinished_card(table: Table) -> View:
    """Draw a daily game whose time ran out before it was finished."""
    return card(
        Accent.GREY,
        lines(
            heading(table),
            f"### {say('That day is over')}",
            say(
                "You did not finish this game in time, so it has no result. "
                "You can play today's game now."
            ),
        ),
        *rows(offers.daily_game(table.kind)),
    )


def _best(table: Table, game: DailyGame, result: DailyResult) -> list[str | None]:
    page = result.day
    if page.own and page.players == 1:
        return [say("🏅 You are the first to finish today!")] if result.next_at else []
    listed = page.rows[:_BEST]
    if page.own and page.own not in listed:
        listed.append(page.own)
    if not listed:
        return []
    names = told_apart([(row.user_id, row.name) for row in listed])
    ranked = text.ranking(
        [row.rank for row in listed],
        [_named(row, name, page.own) for row, name in zip(listed, names, strict=True)],
        [daily_figure(game, int(row.value)) for row in listed],
        medals=True,
    )
    if result.next_at or not table.day:
        title = say("Today's best")
    else:
        title = say("Best on {date}", date=day_name(table.day))
    count = plural(
        "{n} player so far (as of {clock_time})",
        "{n} players so far (as of {clock_time})",
        page.players,
        clock_time=text.time_of_day(result.at),
    )
    return [f"**{title}**", *ranked, text.small(count)]


def _named(row: BoardRow, name: str, own: BoardRow | None) -> str:
    return f"**{say('You')}**" if row == own else plain(name)


def _week(result: DailyResult) -> str | None:
    if not (own := result.week.own):
        return None
    points = int(own.value)
    if result.week.players == 1:
        return plural(
            "⭐ You have **{n} point** for the week.",
            "⭐ You have **{n} points** for the week.",
            points,
        )
    return plural(
        "⭐ In the week's standings, you rank **{rank}** of {players}, with **{n} point**.",
        "⭐ In the week's standings, you rank **{rank}** of {players}, with **{n} points**.",
        points,
        rank=own.rank,
        players=result.week.players,
    )
