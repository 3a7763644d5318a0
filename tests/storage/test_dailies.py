"""Daily results as the standings and the daily post read them."""

import random
from collections import Counter
from datetime import date, timedelta

import pytest

from bot.game.boards import Board, BoardLine, BoardQuery, ScoreGroup
from bot.game.calendar import DAY, Period, Span
from bot.game.rules import CLASSIC
from tests.storage.history import FIRST_DAY, fill

TODAY = date(2026, 6, 10)
HOUR = 3600


async def finish(store, results, guild=1):
    """Each result is a day, a user and a total, in the order they finished."""
    async with store.database.transaction() as db:
        for day, user, total in results:
            await db.execute(
                "INSERT INTO dailies (guild_id, day, user_id, total) VALUES (?, ?, ?, ?)",
                (guild, str(day), user, total),
            )
            await db.execute(
                "INSERT OR IGNORE INTO players (guild_id, user_id, name) VALUES (?, ?, ?)",
                (guild, user, f"P{user}"),
            )


def recount(results):
    points, days = Counter(), Counter(user for _, user, _ in results)
    for day, user, total in results:
        points[user] += 1 + sum(when == day and other > total for when, _, other in results)
    order = sorted(points, key=lambda user: (-points[user], -days[user], user))
    return [
        BoardLine(
            1 + sum(p > points[user] for p in points.values()), user, f"P{user}", points[user], days[user]
        )
        for user in order
    ]


@pytest.mark.parametrize(("span", "first"), [(Span.WEEK, date(2026, 6, 8)), (Span.MONTH, date(2026, 6, 1))])
async def test_every_page_of_the_standings_matches_a_recount(store, span, first):
    chance = random.Random(5)
    days = [TODAY + timedelta(days=offset) for offset in range(-12, 2)]
    results = [(d, u, chance.randrange(4)) for d in days for u in range(1, 28) if chance.random() < 0.7]
    results.append((TODAY, 99, 0))
    await finish(store, results)
    await finish(store, [(TODAY, 1, 0), (TODAY - DAY, 500, 0)], guild=2)
    expected = recount([result for result in results if first <= result[0] <= TODAY])

    query = BoardQuery(1, Board.DAILY, CLASSIC, Period.ALL_TIME, TODAY, span)
    pages = [await store.rankings.page(query, number, expected[-1].user_id) for number in (1, 2, 3)]
    assert [page.lines for page in pages] == [expected[:10], expected[10:20], expected[20:]]
    assert [(page.number, page.players, page.own) for page in pages] == [
        (number, len(expected), expected[-1]) for number in (1, 2, 3)
    ]
    store.names.see(1, expected[0].user_id, "Renamed")
    page = await store.rankings.page(query, 1, 500)
    assert (page.lines[0].name, page.own) == ("Renamed", None)


async def test_many_servers_standings_stay_apart(store):
    guilds = range(1, 13)
    for guild in guilds:
        await finish(store, [(TODAY - DAY, guild, 0)], guild)
    for guild in [*guilds, *guilds]:
        query = BoardQuery(guild, Board.DAILY, CLASSIC, Period.ALL_TIME, TODAY, Span.MONTH)
        assert (await store.rankings.page(query, 1, 0)).lines == [BoardLine(1, guild, f"P{guild}", 1, 1)]


async def test_an_excluded_player_keeps_their_own_figure_without_a_rank(store):
    await finish(store, [(TODAY, 1, 3), (TODAY, 2, 8)])
    await store.exclusions.add(1, 1, "P1")
    await store.exclusions.add(1, 3, "P3")
    query = BoardQuery(1, Board.DAILY, CLASSIC, Period.ALL_TIME, TODAY)
    assert [await store.rankings.line(query, user) for user in (1, 2, 3)] == [
        BoardLine(None, 1, "P1", 3, 1),
        BoardLine(1, 2, "P2", 8, 1),
        None,
    ]
    assert await store.exclusions.names(1) == [(1, "P1"), (3, "P3")]


async def test_a_post_names_the_first_to_make_each_best_total(store):
    await finish(
        store, [(TODAY, 9, 0), (TODAY, 5, 4), (TODAY, 3, 4), (TODAY, 4, 4), (TODAY, 2, 7), (TODAY, 1, 8)]
    )
    await store.exclusions.add(1, 9, "P9")
    assert await store.posts.players(1, TODAY) == 5
    assert await store.posts.best(1, TODAY, groups=2, names=2) == [
        ScoreGroup(4, 3, [(5, "P5"), (3, "P3")]),
        ScoreGroup(7, 1, [(2, "P2")]),
    ]


async def test_a_servers_streak_counts_days_on_which_anybody_played(store):
    await finish(
        store, [(TODAY - DAY * ago, user, 0) for ago, user in [(-1, 1), (1, 1), (1, 2), (2, 3), (4, 1)]]
    )
    assert await store.posts.streak(1, TODAY) == 2
    await finish(store, [(TODAY, 4, 0)])
    assert await store.posts.streak(1, TODAY) == 3
    assert await store.posts.streak(2, TODAY) == 0


async def test_a_change_of_zone_brings_no_second_post_within_twelve_hours(store):
    await store.posts.record(1, TODAY, "UTC", 0, 7, 8)
    assert not await store.posts.is_owed(1, TODAY + DAY, "Pacific/Auckland", 12 * HOUR - 1)
    assert await store.posts.is_owed(1, TODAY + DAY, "Pacific/Auckland", 12 * HOUR)
    assert not await store.posts.is_owed(1, TODAY, "UTC", 30 * HOUR)


async def test_an_exclusion_outlasts_a_deletion_and_is_lifted_by_one_undo(store):
    await store.exclusions.remove(1, 1)
    await store.exclusions.add(1, 1, "P1")
    await store.erasure.erase_player(1)
    await fill(store, 1)
    assert await store.exclusions.names(1) == [(1, "P1")]
    assert await store.posts.players(1, FIRST_DAY) == 0
    await store.exclusions.remove(1, 1)
    assert await store.exclusions.names(1) == []
    assert await store.posts.players(1, FIRST_DAY) == 1
