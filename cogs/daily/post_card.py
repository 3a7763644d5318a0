"""The server's daily post: today's games, yesterday's results and the month's champion."""

from collections.abc import Callable, Mapping, Sequence

from bot.game.boards import DailyNews, ScoreGroup
from bot.game.calendar import DAY
from bot.ui import text
from bot.ui.layout import Accent, Part, View, card, lines, rows, rule
from bot.ui.names import numbered_player, plain, some_of, told_apart
from bot.ui.words import day_name, month_name, number, plural, say
from cogs.daily.box_cards import play_button, puzzle_offer
from cogs.leaderboard.board_card import MEDALS, STANDINGS_RULE


def daily_post_card(news: DailyNews, with_names: bool = True) -> View:
    """The day before's results. It stays in the channel, so it gives dates and times, and never "today"."""
    streak = plural(
        "🔥 Played here **{n} day** in a row", "🔥 Played here **{n} days** in a row", news.streak
    )
    so_far = say("Players by {time}: {count}", time=text.time_of_day(news.at), count=news.played_today)
    names = _named(news)
    names = names if with_names else {user: numbered_player(n) for n, user in enumerate(names, 1)}
    return card(
        Accent.GOLD if news.final_standings else Accent.FELT,
        *_crowning(news, names),
        lines(
            f"-# {day_name(news.day)}",
            "## " + say("A new day, new rolls"),
            say("Three rounds and a puzzle, the same for everyone here."),
            _leaders(news, names),
            text.small(say(STANDINGS_RULE)) if news.leaders else None,
            streak if news.streak else None,
            text.small(so_far) if news.played_today else None,
        ),
        *rows(play_button(), puzzle_offer()),
        rule(),
        lines(f"### {say('Results of {day}', day=day_name(news.day - DAY))}", *_yesterday(news, names)),
    )


def role_ping(role_id: int, link: str) -> str:
    return say(
        "{mention} the new daily box and puzzle are ready: {link}", mention=f"<@&{role_id}>", link=link
    )


def _named(news: DailyNews) -> dict[int, str]:
    groups = [*news.final_standings, *news.leaders, *news.best_yesterday, *news.fastest_yesterday]
    players = dict(player for group in groups for player in group.first)
    return dict(zip(players, map(plain, told_apart(list(players.items()))), strict=True))


def _who(group: ScoreGroup, names: Mapping[int, str]) -> str:
    return some_of([names[user_id] for user_id, _ in group.first], group.players)


def _places(
    groups: Sequence[ScoreGroup], names: Mapping[int, str], written: Callable[[int], str] = number
) -> list[str]:
    listed, rank = [], 1
    for group, figure in zip(groups, text.column([written(each.total) for each in groups]), strict=True):
        who = _who(group, names)
        if group.players > len(group.first):
            who = say("{count} tied: {names}", count=group.players, names=who)
        listed.append(f"{MEDALS.get(rank, '▫️')} {figure} {who}")
        rank += group.players
    return listed


def _crowning(news: DailyNews, names: Mapping[int, str]) -> list[Part]:
    if not (news.ended_month and news.final_standings):
        return []
    best, month = news.final_standings[0], month_name(news.ended_month)
    if best.players == 1:
        title = say("{name} is the champion of {month}!", name=_who(best, names), month=month)
    else:
        title = say("{names} share the title of champion of {month}!", names=_who(best, names), month=month)
    size = "##" if best.players == 1 else "###"
    places = _places(news.final_standings, names)
    return [lines(f"{size} 👑 {title}", text.small(say("Daily points")), *places), rule()]


def _leaders(news: DailyNews, names: Mapping[int, str]) -> str:
    leaders = text.tally((_who(group, names), group.total) for group in news.leaders)
    if not leaders:
        return say("📅 {month}: nobody has points yet", month=month_name(news.day))
    return say("📅 {month} leaders: {leaders}", month=month_name(news.day), leaders=leaders)


def _yesterday(news: DailyNews, names: Mapping[int, str]) -> list[str | None]:
    count = plural("{n} player. Lowest total wins.", "{n} players. Lowest total wins.", news.played_yesterday)
    box = [*_places(news.best_yesterday, names), text.small(count)] if news.played_yesterday else []
    fastest = _places(news.fastest_yesterday, names, text.stopwatch)
    return [
        f"**{say('Daily box')}**",
        *(box or [say("Nobody played.")]),
        text.small(say("🤖 Perfect play scored **{score}**", score=news.perfect_yesterday)),
        *([f"**{say('Daily puzzle')}**", *fastest] if fastest else []),
    ]
