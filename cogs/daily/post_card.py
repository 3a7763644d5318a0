"""The server's daily post: today's games, yesterday's results and who has won the week or the
month.
"""

from collections.abc import Callable, Mapping, Sequence

from bot.game.boards import DailyNews, ScoreGroup
from bot.game.calendar import DAY
from bot.game.table import Kind
from bot.ui import text
from bot.ui.layout import Accent, Part, View, card, lines, rows, rule
from bot.ui.looks import LOOKS
from bot.ui.names import numbered_player, plain, some_of, told_apart
from bot.ui.words import day_name, month_name, number, plural, say
from cogs.daily.box_cards import daily_offer, perfect_line, puzzle_offer
from cogs.leaderboard.board_card import MEDALS, STANDINGS_RULE, WEEK_RULE


def daily_post_card(news: DailyNews, with_names: bool = True) -> View:
    """The day before's results.

    It stays in the channel, so it gives dates and times, and never "today".
    """
    streak = plural(
        "🔥 Played here **{n} day** in a row", "🔥 Played here **{n} days** in a row", news.streak
    )
    so_far = say(
        "Players by {time}: {count}", time=text.time_of_day(news.at), count=news.played_today
    )
    names = _named(news)
    names = names if with_names else {user: numbered_player(n) for n, user in enumerate(names, 1)}
    return card(
        Accent.GOLD if news.final_standings else Accent.FELT,
        *_crowning(news, names),
        lines(
            f"-# {day_name(news.day)}",
            "## " + say("A new day, new rolls"),
            *(
                _the_games()
                if news.is_first
                else [say("A puzzle and three rounds, the same for everyone here.")]
            ),
            *(_week_won(group, names) for group in news.week_winners),
            *_leaders(news, names),
            text.small(f"{say(STANDINGS_RULE)} {say(WEEK_RULE)}")
            if news.leaders or news.is_first
            else None,
            streak if news.streak else None,
            text.small(so_far) if news.played_today else None,
        ),
        *rows(puzzle_offer(), daily_offer()),
        *_yesterday(news, names),
    )


def _the_games() -> list[str]:
    return [
        f"**{say(LOOKS[kind].title)}**\n{say(LOOKS[kind].intro or '')}"
        for kind in (Kind.PUZZLE, Kind.DAILY)
    ]


def _week_won(group: ScoreGroup, names: Mapping[int, str]) -> str:
    if group.players == 1:
        title = "### " + say("🏆 {name} wins the week!", name=_who(group, names))
    else:
        title = say("🏆 Each of {names} wins the week!", names=_who(group, names))
    return f"{title}\n-# {plural('⭐ **{n} point**', '⭐ **{n} points**', group.total)}"


def role_ping(role_id: int, link: str) -> str:
    return say(
        "{mention} the new daily box and puzzle are ready: {link}",
        mention=f"<@&{role_id}>",
        link=link,
    )


def _named(news: DailyNews) -> dict[int, str]:
    groups = [*news.final_standings, *news.leaders, *news.best_yesterday, *news.fastest_yesterday]
    groups += [*news.week_leaders, *news.week_winners]
    players = dict(player for group in groups for player in group.first)
    return dict(zip(players, map(plain, told_apart(list(players.items()))), strict=True))


def _who(group: ScoreGroup, names: Mapping[int, str]) -> str:
    return some_of([names[user_id] for user_id, _ in group.first], group.players)


def _places(
    groups: Sequence[ScoreGroup], names: Mapping[int, str], written: Callable[[int], str] = number
) -> list[str]:
    listed = []
    rank = 1
    for group, figure in zip(
        groups, text.column([written(each.total) for each in groups]), strict=True
    ):
        who = _who(group, names)
        if group.players > len(group.first):
            who = say("{count} tied: {names}", count=group.players, names=who)
        listed.append(f"{MEDALS.get(rank, '▫️')} {figure} {who}")
        rank += group.players
    return listed


def _crowning(news: DailyNews, names: Mapping[int, str]) -> list[Part]:
    if not (news.ended_month and news.final_standings):
        return []
    best = news.final_standings[0]
    month = month_name(news.ended_month)
    if best.players == 1:
        title = say("{name} is the champion of {month}!", name=_who(best, names), month=month)
    else:
        title = say(
            "{names} share the title of champion of {month}!", names=_who(best, names), month=month
        )
    size = "##" if best.players == 1 else "###"
    places = _places(news.final_standings, names)
    return [lines(f"{size} 👑 {title}", text.small(say("Daily points")), *places), rule()]


def _leaders(news: DailyNews, names: Mapping[int, str]) -> list[str | None]:
    week, month = (
        text.tally((_who(group, names), group.total) for group in groups)
        for groups in (news.week_leaders, news.leaders)
    )
    return [
        week and say("⭐ Week's leaders: {leaders}", leaders=week),
        month and say("📅 {month} leaders: {leaders}", month=month_name(news.day), leaders=month),
    ]


def _yesterday(news: DailyNews, names: Mapping[int, str]) -> list[Part]:
    told: list[str | None] = []
    if fastest := news.fastest_yesterday:
        told += [f"**{say('Daily puzzle')}**", *_places(fastest, names, text.stopwatch)]
    if best := news.best_yesterday:
        count = plural(
            "{n} player. Lowest total wins.",
            "{n} players. Lowest total wins.",
            news.played_yesterday,
        )
        perfect = perfect_line(news.perfect_yesterday, best[0].total)
        told += [
            f"**{say('Daily box')}**",
            *_places(best, names),
            text.small(count),
            text.small(perfect),
        ]
    title = f"### {say('Results of {day}', day=day_name(news.day - DAY))}"
    return [rule(), lines(title, *told)] if told else []
