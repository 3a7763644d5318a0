"""Daily results as the standings and the daily post read them."""

import random
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import pytest

from bot.game.boards import Board, BoardQuery, BoardRow, Tie
from bot.game.calendar import DAY, Calendar, Period, Span
from bot.game.rules import CLASSIC
from bot.game.table import Kind
from bot.storage.erasure import Scope
from bot.storage.posts import SentPost
from bot.storage.sql import first_id_at
from tests.storage.history import FIRST_DAY, fill, finish

TODAY = date(2026, 6, 10)
HOUR = 3600
MIDNIGHT = Calendar().start_of(TODAY)


def recount(results):
    points, days = Counter(), Counter(user for _, user, _ in results)
    for day, user, total in results:
        points[user] += 1 + sum(when == day and other > total for when, _, other in results)
    order = sorted(points, key=lambda user: (-points[user], -days[user], user))
    return [
        BoardRow(
            1 + sum(p > points[user] for p in points.values()),
            user,
            f"P{user}",
            points[user],
            days[user],
        )
        for user in order
    ]


@pytest.mark.parametrize(
    ("span", "first"), [(Span.WEEK, date(2026, 6, 8)), (Span.MONTH, date(2026, 6, 1))]
)
async def test_every_page_of_the_standings_matches_a_recount(store, span, first):
    chance = random.Random(5)
    days = [TODAY + timedelta(days=offset) for offset in range(-12, 2)]
    results = [
        (d, u, chance.randrange(4)) for d in days for u in range(1, 28) if chance.random() < 0.7
    ]
    results.append((TODAY, 99, 0))
    await finish(store, results)
    await finish(store, [(TODAY, 1, 0), (TODAY - DAY, 500, 0)], guild=2)
    expected = recount([result for result in results if first <= result[0] <= TODAY])

    query = BoardQuery(1, Board.STANDINGS, CLASSIC, Period.ALL_TIME, TODAY, span)
    pages = [await store.rankings.page(query, number, expected[-1].user_id) for number in (1, 2, 3)]
    assert [page.rows for page in pages] == [expected[:10], expected[10:20], expected[20:]]
    assert [(page.number, page.players, page.own) for page in pages] == [
        (number, len(expected), expected[-1]) for number in (1, 2, 3)
    ]
    store.names.see(1, expected[0].user_id, "Renamed")
    page = await store.rankings.page(query, 1, 500)
    assert page.rows[0].name == "Renamed"
    assert page.own is None


async def test_many_servers_standings_stay_apart(store):
    guilds = range(1, 13)
    for guild in guilds:
        await finish(store, [(TODAY - DAY, guild, 0)], guild)
    for guild in [*guilds, *guilds]:
        query = BoardQuery(guild, Board.STANDINGS, CLASSIC, Period.ALL_TIME, TODAY, Span.MONTH)
        assert (await store.rankings.page(query, 1, 0)).rows == [
            BoardRow(1, guild, f"P{guild}", 1, 1)
        ]


async def test_an_excluded_player_keeps_their_own_figure_without_a_rank(store):
    await finish(store, [(TODAY, 1, 3), (TODAY, 2, 8)])
    await finish(store, [(TODAY, 4, 9)])
    await store.exclusions.add(1, 1, "P1")
    await store.exclusions.add(1, 3, "P3")
    query = BoardQuery(1, Board.DAILY, CLASSIC, Period.ALL_TIME, TODAY)
    assert [await store.rankings.row(query, user) for user in (1, 2, 3)] == [
        BoardRow(None, 1, "P1", 3, 1),
        BoardRow(1, 2, "P2", 8, 1),
        None,
    ]
    assert await store.exclusions.names(1) == [(1, "P1"), (3, "P3")]


async def test_a_post_names_some_of_those_who_made_the_best_total(store):
    await finish(
        store,
        [(TODAY, 9, 0), (TODAY, 5, 4), (TODAY, 3, 4), (TODAY, 4, 4), (TODAY, 2, 7), (TODAY, 1, 8)],
    )
    await store.exclusions.add(1, 9, "P9")
    tied = await store.posts.best(1, TODAY, Kind.DAILY, names=2)
    assert tied.figure == 4
    assert tied.players == 3
    assert len(tied.named) == 2
    assert set(tied.named) < {(3, "P3"), (4, "P4"), (5, "P5")}
    assert await store.posts.best(1, TODAY, Kind.PUZZLE, names=2) is None


async def test_the_leaders_are_the_ties_that_hold_the_top_ranks(store):
    await finish(store, [(TODAY, user, total) for user, total in enumerate([0, 4, 4, 4, 7], 1)])
    first, second = await store.posts.leaders(1, Period.THIS_WEEK, TODAY, TODAY, ranks=3, names=2)
    assert first == Tie(5, 1, [(1, "P1")])
    assert (second.figure, second.players) == (2, 3)


async def test_a_servers_streak_counts_days_on_which_anybody_played(store):
    await finish(
        store,
        [(TODAY - DAY * ago, user, 0) for ago, user in [(-1, 1), (1, 1), (1, 2), (2, 3), (4, 1)]],
    )
    assert await store.posts.streak(1, TODAY) == 2
    await finish(store, [(TODAY, 4, 0)])
    assert await store.posts.streak(1, TODAY) == 3
    assert await store.posts.streak(2, TODAY) == 0


async def test_a_change_of_zone_brings_no_second_post_within_twelve_hours(store):
    await store.posts.record(1, TODAY, "UTC", 0, SentPost(7, 8, None))
    assert not await store.posts.is_owed(1, TODAY + DAY, "Pacific/Auckland", 12 * HOUR - 1)
    assert await store.posts.is_owed(1, TODAY + DAY, "Pacific/Auckland", 12 * HOUR)
    assert not await store.posts.is_owed(1, TODAY, "UTC", 30 * HOUR)


async def test_an_exclusion_outlasts_a_deletion_and_is_lifted_by_one_undo(store):
    await store.exclusions.remove(1, 1)
    await store.exclusions.add(1, 1, "P1")
    await store.erasures.erase(Scope(user_id=1))
    await fill(store, 1)
    assert await store.exclusions.names(1) == [(1, "P1")]
    assert await store.posts.best(1, FIRST_DAY, Kind.DAILY, names=1) is None
    await store.exclusions.remove(1, 1)
    assert await store.exclusions.names(1) == []
    assert await store.posts.best(1, FIRST_DAY, Kind.DAILY, names=1) == Tie(45, 1, [(1, "P1")])


async def test_which_of_those_who_tie_are_named_changes_by_the_day_and_not_by_the_edit(store):
    users, days = [10**18 + 7919 * n**3 for n in range(12)], [TODAY + n * DAY for n in range(20)]
    await finish(store, [(day, user, 11) for day in days for user in users])
    named = []
    for day in days * 2:
        group = await store.posts.best(1, day, Kind.DAILY, names=3)
        assert group.players == 12
        named.append(frozenset(user for user, _ in group.named))
    assert named[:20] == named[20:]
    assert len(set(named)) > 15
    assert frozenset.union(*named) == set(users)


@pytest.mark.parametrize(
    ("zone", "hours", "excused"),
    [
        ("UTC", (0, 24), [0]),
        ("UTC", (1, 47), [0, 1]),
        ("UTC", (-1, 49), [0, 1]),
        ("UTC", (13, 35), []),
        ("Asia/Tokyo", (-1, 25), [0]),
        ("Asia/Tokyo", (14, 40), [1]),
        ("America/New_York", (3, 29), [0]),
    ],
)
async def test_an_absence_excuses_only_the_days_that_it_mostly_takes_in_the_servers_zone(
    store, zone, hours, excused
):
    await store.servers.change(
        1, lambda old: replace(old, calendar=Calendar(zone)), MIDNIGHT - 200 * HOUR
    )
    await store.absences.note_absence(*(MIDNIGHT + each * HOUR for each in hours))
    assert (
        sorted(
            (day - TODAY).days for day in await store.absences.excused_days(1) if day >= TODAY - DAY
        )
        == excused
    )


async def test_a_change_of_zone_breaks_no_streak_that_an_absence_had_spared(store):
    await finish(store, [(TODAY + n * DAY, 1, 0) for n in (-1, 1, 2)])
    await store.absences.note_absence(MIDNIGHT - HOUR, MIDNIGHT + 25 * HOUR)
    assert (await store.dailies.record(1, 1, TODAY + 2 * DAY)).streak == 3
    await store.servers.change(
        1, lambda old: replace(old, calendar=Calendar("Asia/Tokyo")), MIDNIGHT + 50 * HOUR
    )
    assert (await store.dailies.record(1, 1, TODAY + 2 * DAY)).streak == 3


async def test_absences_in_one_day_add_up(store):
    for hours in ((1, 7), (9, 15), (20, 21)):
        assert await store.absences.excused_days(1) == set()
        await store.absences.note_absence(*(MIDNIGHT + each * HOUR for each in hours))
    assert await store.absences.excused_days(1) == {TODAY}


async def test_a_change_of_zone_excuses_no_day_that_a_fast_clock_only_skipped(store):
    await store.absences.note_absence(MIDNIGHT, MIDNIGHT + 240 * HOUR)
    await store.servers.change(
        1, lambda old: replace(old, calendar=Calendar("America/Chicago")), MIDNIGHT + HOUR
    )
    await store.absences.note_presence(MIDNIGHT, MIDNIGHT + 240 * HOUR)
    assert await store.absences.excused_days(1) == set()


async def test_time_that_a_slow_clock_lives_again_takes_only_itself_out_of_an_absence(store):
    await store.absences.note_absence(MIDNIGHT, MIDNIGHT + 72 * HOUR)
    await store.absences.note_presence(MIDNIGHT + 25 * HOUR, MIDNIGHT + 47 * HOUR)
    assert await store.absences.excused_days(1) == {TODAY, TODAY + 2 * DAY}


@pytest.mark.parametrize(
    ("discords_days", "clocks_days", "is_behind"),
    [(0, -14, True), (0, -0.9, False), (0, 1, False), (-14, -14, False)],
    ids=["behind", "hours behind", "right", "was ahead"],
)
@pytest.mark.parametrize("witness", ["post", "result"])
async def test_a_clock_is_behind_only_if_discords_own_time_bears_that_out(
    store, witness, discords_days, clocks_days, is_behind
):
    discord_id = first_id_at(MIDNIGHT + discords_days * 24 * HOUR)
    if witness == "post":
        await store.posts.record(1, TODAY, "UTC", MIDNIGHT, SentPost(7, discord_id, None))
    else:
        await finish(store, [(TODAY, 1, 0)])
        await store.database.write("UPDATE dailies SET game_id = ?", (discord_id,))
    assert await store.dailies.is_clock_behind(1, MIDNIGHT + clocks_days * 24 * HOUR) == is_behind
