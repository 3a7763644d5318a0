"""This module gathers the facts for a server's daily post."""

from datetime import date

from bot.game.boards import Board, BoardQuery, DailyNews, Title
from bot.game.calendar import DAY, Period
from bot.game.daily import DAILY_GAMES
from cogs.support.app import App

_LEADERS = 3
_NAMES_IN_A_TIE = 2
_WINNERS_NAMED = 8
_MOST_TITLES = {Period.THIS_WEEK: 6, Period.THIS_MONTH: 2}
"""After a longer gap, the post names only the latest winners, or it would be too long to send."""


async def gather_news(app: App, community_id: int, day: date) -> DailyNews:
    """Return what a day's post should say now."""
    store = app.store
    results = {}
    best_yesterday = {}
    for kind in DAILY_GAMES:
        query = BoardQuery.daily(community_id, Board(kind), day)
        results[kind] = await store.rankings.page(query, 1, asker=0)
        if best := await store.posts.best(community_id, day - DAY, kind, _NAMES_IN_A_TIE):
            best_yesterday[kind] = best
    today = store.servers[community_id].calendar.date_at(app.clock())
    return DailyNews(
        day,
        results,
        best_yesterday,
        week_leaders=await store.posts.leaders(
            community_id, Period.THIS_WEEK, day, today, _LEADERS, _NAMES_IN_A_TIE
        ),
        weeks_won=await _new_titles(app, community_id, Period.THIS_WEEK, day, today),
        months_won=await _new_titles(app, community_id, Period.THIS_MONTH, day, today),
        streak=await store.posts.streak(community_id, day),
    )


async def _new_titles(
    app: App, community_id: int, period: Period, day: date, today: date
) -> list[Title]:
    """List the winners of the weeks, or months, that have ended since the post before this
    day's.
    """
    posts = app.store.posts
    last_day = period.first_day(day) - DAY
    since = await posts.last_before(community_id, day) or last_day
    titles: list[Title] = []
    while last_day >= since and len(titles) < _MOST_TITLES[period]:
        # While someone can still finish a game of its last day, nobody has won it yet.
        if all(map(app.tables.has_ended, app.tables.in_play.of_day(community_id, last_day))):
            ties = await posts.leaders(community_id, period, last_day, today, 1, _WINNERS_NAMED)
            titles += [Title(period.first_day(last_day), tie) for tie in ties]
        last_day = period.first_day(last_day) - DAY
    return titles
