"""This module draws a server's daily post, which is that day's scoreboard."""

from collections.abc import Mapping, Sequence

from bot.game.boards import DailyNews, Page, Tie, Title
from bot.game.calendar import DAY
from bot.game.daily import DAILY_GAMES, DailyGame
from bot.ui import offers, text
from bot.ui.layout import LONGEST_CARD, Accent, Part, View, card, fitted, lines, rows, rule, spaced
from bot.ui.names import numbered_player, plain, some_of, told_apart
from bot.ui.words import day_name, month_name, plural, say
from cogs.daily.puzzle_cards import solution_button
from cogs.leaderboard.board_card import daily_figure, points_figure

_Names = Mapping[int, str]
_FEW_WINNERS = 2
"""A post with several titles names this many winners of each, so that it fits in one message."""
_LONGEST_NAMES = (32, 16, 8)
"""If a post is still too long to send, its names are cut to each of these lengths in turn."""


def daily_post_card(news: DailyNews, with_names: bool = True) -> View:
    """Draw the post: any new winners, the day's results, yesterday's best and the week's
    leaders.
    """
    for longest in _LONGEST_NAMES:
        names = _names(news, longest)
        if not with_names:
            names = {user_id: numbered_player(n) for n, user_id in enumerate(names, 1)}
        post = _post(news, names)
        if post.content_length() <= LONGEST_CARD:
            break
    return post


def _post(news: DailyNews, names: _Names) -> View:
    parts: list[Part] = []
    if titles := _titles(news, names):
        parts += [lines(*titles), rule()]
    title = "### " + say("Daily games for {date}", date=day_name(news.day))
    games = [_results(DAILY_GAMES[kind], page, names) for kind, page in news.results.items()]
    parts += spaced([title, text.small(say("Everyone here gets the same dice."))], *games)
    parts += [*rows(*offers.daily_games()), rule()]
    parts += spaced(_yesterday(news, names), _week(news, names))
    parts += rows(solution_button(news.day - DAY), offers.standings())
    return card(Accent.GOLD if titles else Accent.FELT, *parts)


def role_ping(role_id: int, link: str) -> str:
    return say(
        "{mention} the new daily box and puzzle are ready: {link}",
        mention=f"<@&{role_id}>",
        link=link,
    )


def _names(news: DailyNews, longest: int) -> dict[int, str]:
    """Name everyone on the post by id, so that two with the same name can be told apart."""
    ties = [title.winners for title in (*news.months_won, *news.weeks_won)]
    ties += [*news.best_yesterday.values(), *news.week_leaders]
    players = dict(player for tie in ties for player in tie.named)
    players |= {row.user_id: row.name for page in news.results.values() for row in page.rows}
    cut = [(user_id, fitted(name, longest)) for user_id, name in players.items()]
    return dict(zip(players, map(plain, told_apart(cut)), strict=True))


def _who(tie: Tie, names: _Names) -> str:
    return some_of([names[user_id] for user_id, _ in tie.named], tie.players)


def _titles(news: DailyNews, names: _Names) -> list[str]:
    def winners(title: Title) -> str:
        tie = title.winners
        if len(news.months_won) + len(news.weeks_won) > 2:
            tie = tie._replace(named=tie.named[:_FEW_WINNERS])
        return _who(tie, names)

    told = []
    for title in news.months_won:
        month = month_name(title.first_day)
        if title.winners.players == 1:
            won = say("{name} is the champion of {month}!", name=winners(title), month=month)
        else:
            won = say("{names} are the champions of {month}!", names=winners(title), month=month)
        told += [f"### 👑 {won}", f"-# {points_figure(title.winners.figure)}"]
    for title in news.weeks_won:
        monday = day_name(title.first_day, with_year=False)
        if title.winners.players == 1:
            won = say("{name} wins the week of {date}!", name=winners(title), date=monday)
        else:
            won = say("{names} share the week of {date}!", names=winners(title), date=monday)
        told += [f"### 🏆 {won}", f"-# {points_figure(title.winners.figure)}"]
    return told


def _results(game: DailyGame, page: Page, names: _Names) -> list[str | None]:
    title = f"**{say(game.title)}** · {say(game.goal)}"
    if not page.rows:
        return [title, text.small(say("Nobody has finished it yet."))]
    ranked = text.ranking(
        [row.rank for row in page.rows],
        [names[row.user_id] for row in page.rows],
        [daily_figure(game, int(row.value)) for row in page.rows],
        medals=True,
    )
    more = None
    if rest := page.players - len(page.rows):
        more = plural("and {n} more player", "and {n} more players", rest)
    return [title, *ranked, text.small(more)]


def _yesterday(news: DailyNews, names: _Names) -> Sequence[str | None]:
    best = [
        f"{say(DAILY_GAMES[kind].title)}: {_who(tie, names)} · "
        f"{daily_figure(DAILY_GAMES[kind], tie.figure)}"
        for kind, tie in news.best_yesterday.items()
    ]
    title = say("Yesterday's best")
    return [f"**{title}**", *best] if best else []


def _week(news: DailyNews, names: _Names) -> Sequence[str | None]:
    told: list[str | None] = []
    if leaders := news.week_leaders:
        ranks = [1 + sum(tie.players for tie in leaders[:n]) for n in range(len(leaders))]
        title = say("This week's leaders")
        told.append(f"**{title}**")
        told += text.ranking(
            ranks,
            [_who(tie, names) for tie in leaders],
            [points_figure(tie.figure) for tie in leaders],
        )
    if news.streak > 1:
        streak = plural(
            "🔥 This server has played {n} day in a row.",
            "🔥 This server has played {n} days in a row.",
            news.streak,
        )
        told.append(text.small(streak))
    return told
