import asyncio
import itertools
import random
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from functools import partial
from typing import NamedTuple

import pytest

from bot.game.boards import Board, BoardQuery
from bot.game.calendar import DAY, Period, Span
from bot.game.rules import CLASSIC
from bot.game.table import Kind
from bot.storage import migrations, seasons
from bot.storage.erasure import Scope
from bot.storage.errors import NotSaved
from bot.storage.files import upgrade
from bot.storage.store import Store
from tests.commands import rows
from tests.storage.history import export_player, finish

JANUARY, FEBRUARY, MARCH = (date(2024, month, 1) for month in (1, 2, 3))
SPANS = (Span.WEEK, Span.LAST_WEEK, Span.MONTH, Span.LAST_MONTH)


class Result(NamedTuple):
    day: date
    user: int
    total: int
    kind: Kind = Kind.DAILY


def recount(results, first, last, span=Span.MONTH):
    """Each player's points and results, the slow and obvious way."""
    counted = [each for each in results if first <= each.day <= last]
    days = defaultdict(Counter)
    for day, user, total, kind in (each for each in counted if each.user > 0):
        days[user][day] += 1 + sum(
            (each.day, each.kind) == (day, kind) and each.total > total for each in counted
        )
    best = {
        user: sorted(own.values(), reverse=True)[: 4 if span.period.is_week else 31]
        for user, own in days.items()
    }
    return {user: (sum(best[user]), sum(each.user == user for each in counted)) for user in days}


def winners(sums):
    return {user for user, (points, _) in sums.items() if points == max(sums.values())[0]}


def champions(results, month):
    return winners(recount(results, month, (month + 31 * DAY).replace(day=1) - DAY))


def monday_of(day):
    return day - day.weekday() * DAY


async def months_won(store, user, today):
    _, months = await store.seasons.won_by(1, user, today)
    return months


def days_of(span, today):
    first_of_month = today.replace(day=1)
    return {
        Span.WEEK: (monday_of(today), today),
        Span.LAST_WEEK: (monday_of(today) - 7 * DAY, monday_of(today) - DAY),
        Span.MONTH: (first_of_month, today),
        Span.LAST_MONTH: ((first_of_month - DAY).replace(day=1), first_of_month - DAY),
    }[span]


async def standings(store, today, span=Span.MONTH, guild=1):
    query = BoardQuery(guild, Board.STANDINGS, CLASSIC, Period.ALL_TIME, today, span)
    pages = [await store.rankings.page(query, 1, 0)]
    pages += [await store.rankings.page(query, number, 0) for number in range(2, pages[0].last + 1)]
    lines = [line for page in pages for line in page.rows]
    for line in lines:
        assert line.rank == 1 + sum(other.value > line.value for other in lines)
    return {line.user_id: (line.value, line.out_of) for line in lines}


async def settle(store, today):
    await store.seasons.settle(lambda _: today)


class History:
    """Does each thing to the store, and to a plain list of results."""

    USERS = range(1, 6)

    def __init__(self, store, seed):
        self.store, self.chance, self.today = store, random.Random(seed), date(2023, 12, 29)
        self.results, self.excluded, self.nobody = [], set(), itertools.count(-1, -1)

    @property
    def visible(self):
        return [each for each in self.results if each.user not in self.excluded]

    async def play(self, _):
        day = self.today - DAY * self.chance.choice([0, 0, 1, 3])
        kind = self.chance.choice([Kind.DAILY, Kind.PUZZLE])
        done = {each.user for each in self.results if (each.day, each.kind) == (day, kind)}
        users = [user for user in self.chance.sample(self.USERS, 3) if user not in done]
        new = [Result(day, user, self.chance.randrange(3), kind) for user in users]
        await finish(self.store, [each[:3] for each in new], kind=kind)
        self.results += new

    async def midnight(self, _):
        self.today += DAY * self.chance.choice([1, 1, 1, 1, 1, 2, 12])

    async def settle(self, user):
        """Before each of its writes, it may be cut off, or anything else may happen."""
        seasons, store_points = self.store.seasons, self.store.seasons._store

        async def disturbed(points):
            seasons._store = store_points
            if (luck := self.chance.random()) < 0.15:
                raise NotSaved("disk full")
            if luck < 0.5:
                await self.chance.choice(
                    [self.play, self.exclude, self.undo, self.reset, self.delete]
                )(user)
            await store_points(points)
            seasons._store = disturbed

        seasons._store = disturbed
        with suppress(NotSaved):
            await settle(self.store, self.today)
        del seasons._store

    async def exclude(self, user):
        await self.store.exclusions.add(1, user, f"P{user}")
        self.excluded.add(user)

    async def undo(self, _):
        for user in sorted(self.excluded)[:1]:
            await self.store.exclusions.remove(1, user)
            self.excluded.remove(user)

    async def reset(self, user):
        await self.store.erasures.erase(Scope(1, user, before=10**9))
        self.results = [each for each in self.results if each.user != user]

    async def reset_all(self, _):
        """It never comes in the middle of settling a day, since it waits for that to end."""
        await self.store.erasures.erase(Scope(1, None, before=10**9))
        self.results = []

    async def delete(self, user):
        await self.store.erasures.erase(Scope(user_id=user))
        if user in self.excluded:
            self.results = [each for each in self.results if each.user != user]
            await self.exclude(user)  # as the bot does when it next saves a result of theirs
        nobody = next(self.nobody)
        self.results = [
            each._replace(user=nobody) if each.user == user else each for each in self.results
        ]

    async def titles(self, _):
        await settle(self.store, self.today)
        months = sorted(
            {each.day.replace(day=1) for each in self.results} - {self.today.replace(day=1)}
        )
        mondays = {monday_of(each.day) for each in self.results} - {monday_of(self.today)}
        weeks = Counter(
            user
            for monday in mondays
            for user in winners(recount(self.visible, monday, monday + 6 * DAY, Span.WEEK))
        )
        all_time = {}
        for user in self.USERS:
            won = [month for month in reversed(months) if user in champions(self.visible, month)]
            assert await self.store.seasons.won_by(1, user, self.today) == (weeks[user], won)
            if won or weeks[user]:
                all_time[user] = (weeks[user], len(won))
        assert await standings(self.store, self.today, Span.ALL_TIME) == all_time

    async def check(self):
        for span in SPANS:
            expected = recount(self.visible, *days_of(span, self.today), span)
            assert await standings(self.store, self.today, span) == expected


@pytest.mark.parametrize("seed", range(10))
async def test_standings_and_titles_match_a_recount_whatever_happens_in_any_order(
    store, seed, monkeypatch
):
    monkeypatch.setattr(seasons, "CHUNK", 2)
    history = History(store, seed)
    steps = {
        "play": 12,
        "midnight": 4,
        "settle": 4,
        "exclude": 1,
        "undo": 2,
        "reset": 1,
        "reset_all": 0.2,
        "delete": 1,
        "titles": 1,
    }
    for step in history.chance.choices(list(steps), list(steps.values()), k=70):
        await getattr(history, step)(history.chance.choice(history.USERS))
        await history.check()
    await history.titles(None)
    await store.erasures.erase(Scope(1))
    for table in ("dailies", "seasons", "unsettled_days"):
        assert await rows(store.database, f"SELECT * FROM {table}") == []


@pytest.mark.parametrize("is_settled", [True, False])
@pytest.mark.parametrize("deleted", [1, 2, 3])
async def test_a_deletion_changes_nobody_elses_points_and_passes_a_title_on(
    store, deleted, is_settled
):
    today = FEBRUARY + 4 * DAY
    await finish(
        store, [(day, user, user) for day in (JANUARY, FEBRUARY, today) for user in (1, 2, 3)]
    )
    if is_settled:
        await settle(store, today)
    others = {1, 2, 3} - {deleted}
    before = [await standings(store, today, span) for span in SPANS]
    await store.erasures.erase(Scope(user_id=deleted))
    for _ in range(2):
        for span, old in zip(SPANS, before, strict=True):
            new = await standings(store, today, span)
            assert new == {user: old[user] for user in others}
        await settle(store, today)
    titles = [await months_won(store, user, today) for user in (1, 2, 3)]
    assert titles == ([[], [JANUARY], []] if deleted == 1 else [[JANUARY], [], []])


async def test_a_deleted_player_cannot_be_followed_from_one_server_to_another(store):
    for guild in (1, 2):
        await finish(store, [(JANUARY, 7, 0)], guild)
    await store.erasures.erase(Scope(user_id=7))
    assert await rows(
        store.database, "SELECT count(DISTINCT user_id), max(user_id) < 0 FROM dailies"
    ) == [(2, 1)]


async def test_only_a_day_that_is_over_in_its_own_server_is_stored(store):
    for guild in (1, 2):
        await finish(store, [(JANUARY, 1, 0), (JANUARY, 2, 5)], guild)
    await store.seasons.settle({1: JANUARY, 2: JANUARY + DAY}.get)
    stored = await rows(store.database, "SELECT guild_id, points FROM dailies ORDER BY game_id")
    assert stored == [(1, None), (1, None), (2, 2), (2, 1)]


async def test_a_months_standings_take_no_more_work_for_having_more_days(store):
    async def steps(guild, days):
        counter, today = itertools.count(), JANUARY + 30 * DAY
        await finish(
            store,
            [(JANUARY + n * DAY, u, u % 40) for n in range(days) for u in range(1, 201)],
            guild,
        )
        await settle(store, today)
        await store.database._reports.set_progress_handler(lambda: next(counter) < 0, 100)
        await store.rankings.page(
            BoardQuery(guild, Board.STANDINGS, CLASSIC, Period.ALL_TIME, today, Span.MONTH), 1, 1
        )
        return next(counter)

    assert 0 < await steps(1, days=30) < 1.1 * await steps(2, days=1)


async def test_a_download_has_each_months_points_and_title(store):
    await finish(store, [(JANUARY, 1, 0), (JANUARY, 2, 5), (FEBRUARY, 1, 5), (FEBRUARY, 2, 0)])
    await finish(store, [(JANUARY, 1, 42)], kind=Kind.PUZZLE)
    await settle(store, MARCH)
    data = await export_player(store.database, 1)
    assert data["months"] == [
        {"server_id": "1", "month": "2024-01", "points": 3, "in_first_place": True},
        {"server_id": "1", "month": "2024-02", "points": 1, "in_first_place": False},
    ]
    assert [each["points"] for each in data["dailies"] + data["puzzles"]] == [2, 1, 1]


async def test_the_upgrade_from_format_2_works_out_past_days(tmp_path):
    chance, today = random.Random(1), datetime.now(UTC).date()
    days = [FEBRUARY + n * DAY for n in range(-10, 4)] + [today - DAY, today]
    results = [
        Result(d, u, chance.randrange(4))
        for d in days
        for u in range(1, 7)
        if chance.random() < 0.8
    ]
    upgrade.bring_up_to_date(path := tmp_path / "db", migrations.scripts()[:2])
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany(
            "INSERT INTO dailies (guild_id, day, user_id, total, shared) VALUES (?, ?, ?, ?, 1)",
            [(guild, str(day), user, total) for guild in (1, 2) for day, user, total, _ in results],
        )
        db.execute(
            "INSERT INTO exclusions (guild_id, code, user_id, name) VALUES (1, x'00', 6, 'P6')"
        )
    visible = {1: [each for each in results if each.user != 6], 2: results}
    async with Store.open(path) as store:
        report = partial(rows, store.database)
        assert await report("SELECT count(*) FROM dailies WHERE shared") == [(2 * len(results),)]
        assert await report("SELECT * FROM unsettled_days WHERE day < '2025'") == []
        for guild, span, day in itertools.product((1, 2), SPANS, (days[13], today)):
            expected = recount(visible[guild], *days_of(span, day), span)
            assert await standings(store, day, span, guild=guild) == expected
        found = {user for user in range(1, 7) if JANUARY in await months_won(store, user, today)}
        assert found == champions(visible[1], JANUARY)
        await store.erasures.erase(Scope(2))
        assert await report("SELECT * FROM seasons WHERE guild_id = 2") == []


async def test_a_week_is_the_best_four_days_with_the_open_day_among_them(store):
    """Player 1 earns 2, 1, 2, 1, 1, 2 and 2, and player 2 the other way about."""
    for number, total in enumerate([0, 9, 0, 9, 9, 0, 0]):
        await finish(store, [(JANUARY + number * DAY, 1, total), (JANUARY + number * DAY, 2, 5)])
        if number == 5:
            assert await standings(store, JANUARY + 5 * DAY, Span.WEEK) == {1: (7, 6), 2: (7, 6)}
    assert await standings(store, JANUARY + 6 * DAY, Span.WEEK) == {1: (8, 7), 2: (7, 7)}
    assert await standings(store, JANUARY + 6 * DAY, Span.MONTH) == {1: (11, 7), 2: (10, 7)}


@pytest.mark.parametrize("work", ["settling", "upgrading"])
async def test_twice_the_players_take_twice_the_steps_to_find_their_best_four_days(tmp_path, work):
    async def steps(players):
        counter, monday = itertools.count(), date(2026, 6, 8)
        async with Store.open(tmp_path / f"{players}.db") as store:
            await finish(
                store, [(monday + n * DAY, u, u) for n in range(4) for u in range(1, players + 1)]
            )
            if work == "upgrading":
                await store.seasons.settle(lambda _: date.max)
            await store.database._writer.set_progress_handler(lambda: next(counter) < 0, 100)
            await store.seasons.settle(lambda _: date.max)
            if work == "upgrading":
                await store.database.write(
                    "UPDATE" + migrations.scripts()[3].rpartition("UPDATE")[2]
                )
        return next(counter)

    assert 10 < await steps(200) < 2.2 * await steps(100)


@pytest.mark.parametrize("span", SPANS)
@pytest.mark.parametrize("seed", range(3))
async def test_standings_are_the_same_before_and_after_their_days_are_settled(store, span, seed):
    chance, today = random.Random(seed), FEBRUARY + 10 * DAY  # a Sunday
    results = [
        Result(today - ago * DAY, user, chance.randrange(5), kind)
        for ago in range(20)
        for user in range(1, 15)
        for kind in (Kind.DAILY, Kind.PUZZLE)
        if chance.random() < 0.7
    ]
    for kind in (Kind.DAILY, Kind.PUZZLE):
        await finish(store, [each[:3] for each in results if each.kind is kind], kind=kind)
    await finish(store, [each[:3] for each in results if each.kind is Kind.DAILY], guild=2)
    await settle(store, today)
    await store.exclusions.add(1, 3, "P3")
    unsettled = await rows(store.database, "SELECT * FROM unsettled_days")
    expected = recount([each for each in results if each.user != 3], *days_of(span, today), span)
    assert await standings(store, today, span) == expected
    assert await rows(store.database, "SELECT * FROM unsettled_days") == unsettled
    await settle(store, today)
    assert await standings(store, today, span) == expected


async def test_a_week_is_right_as_seen_from_a_day_that_has_been_settled_once(store):
    """A game that ends after midnight is told its week from the day on which it began."""
    friday = JANUARY + 4 * DAY
    await finish(store, [(JANUARY + n * DAY, 1, 0) for n in range(5)])
    await settle(store, friday + DAY)
    await finish(store, [(friday, 2, 9)])
    assert await standings(store, friday, Span.WEEK) == {1: (5, 5), 2: (1, 1)}


async def test_a_reset_keeps_the_points_of_the_games_that_it_spares(store):
    await finish(store, [(JANUARY, user, user) for user in (4, 3, 2, 1)])  # games 1 to 4
    await settle(store, JANUARY + DAY)
    await store.erasures.erase(Scope(1, None, before=3))
    for _ in range(2):
        assert await standings(store, JANUARY + DAY) == {1: (2, 1), 2: (1, 1)}
        await settle(store, JANUARY + DAY)


@pytest.mark.parametrize("scope", [Scope(user_id=1), Scope(1, 1, 10**9)], ids=["delete", "reset"])
async def test_a_player_who_is_erased_in_the_middle_of_a_servers_reset_leaves_no_sum(
    store, scope, monkeypatch
):
    await finish(store, [(JANUARY, 1, 0), (JANUARY, 2, 5)])
    await settle(store, MARCH)
    repeat = store.database.repeat

    async def interrupted(*arguments):
        monkeypatch.setattr(store.database, "repeat", repeat)
        await repeat(*arguments)
        await store.erasures.erase(scope)

    monkeypatch.setattr(store.database, "repeat", interrupted)
    await store.erasures.erase(Scope(1, None, before=10**9))
    assert await rows(store.database, "SELECT * FROM seasons") == []


async def test_a_servers_reset_takes_far_fewer_steps_than_recounting_its_results(store):
    async def steps(guild, work):
        counter = itertools.count()
        results = [(JANUARY + n * DAY, user, user) for n in range(28) for user in range(1, 51)]
        await finish(store, results, guild)
        await settle(store, MARCH)
        await store.database._writer.set_progress_handler(lambda: next(counter) < 0, 100)
        await work()
        return next(counter)

    reset = await steps(1, partial(store.erasures.erase, Scope(1, None, before=10**9)))
    recounted = await steps(2, partial(store.seasons.remove_results, "guild_id = 2", ()))
    assert 0 < 3 * reset < recounted


async def test_a_servers_reset_waits_for_a_day_that_is_being_settled(store, monkeypatch):
    await finish(store, [(JANUARY, user, user) for user in (3, 2, 1)])  # games 1 to 3
    store_points = store.seasons._store
    resets = []

    async def interrupted(points):
        resets.append(asyncio.create_task(store.erasures.erase(Scope(1, None, before=2))))
        await asyncio.wait(resets, timeout=0.2)
        await store_points(points)

    with monkeypatch.context() as patch:
        patch.setattr(store.seasons, "_store", interrupted)
        await settle(store, MARCH)
    await asyncio.gather(*resets)
    assert await rows(store.database, "SELECT * FROM seasons") == []
    assert await standings(store, JANUARY + DAY) == {1: (2, 1), 2: (1, 1)}


@pytest.mark.parametrize("work", ["streak", "reset", "deletion"])
async def test_one_players_results_are_found_without_reading_everyone_elses(tmp_path, work):
    async def steps(players):
        counter = itertools.count()
        async with Store.open(tmp_path / f"{players}.db") as store:
            users = range(1, players + 1)
            await finish(store, [(JANUARY + n * DAY, u, u) for n in range(20) for u in users])
            for connection in (store.database._lookups, store.database._writer):
                await connection.set_progress_handler(lambda: next(counter) < 0, 10)
            if work == "streak":
                await store.dailies.record(1, 1, MARCH)
            else:
                await store.erasures.erase(Scope(1 if work == "reset" else None, 1, 10**9))
        return next(counter)

    assert 0 < await steps(200) < 1.2 * await steps(2)
