"""Races and failed saves, below Discord, where actions can truly overlap."""

import asyncio
import itertools
import sqlite3
from contextlib import closing

import pytest

from bot.game import lobby, turns
from bot.game.game import Game, Rules, Seat
from bot.game.table import Kind, SlotTaken, Table
from bot.storage.errors import NotSaved
from tests.commands import rows
from tests.games import tiles
from tools.dice import ScriptedDice

ADA = 7
ids = itertools.count(1)


def new_table(channel=1):
    return Table(next(ids), Kind.PUBLIC, 1, channel, Game(Rules(), (Seat(ADA, "Ada"),)))


async def rolled_nine(tables, channel=1):
    table = await tables.open(new_table(channel))
    await tables.posted(table.id, 100)
    return await tables.act(table.id, lambda game, _: lobby.start(game, ADA, ScriptedDice((6, 3))))


def flip(*numbers):
    return lambda game, _: turns.flip(game, ADA, tiles(*numbers), ScriptedDice((2, 2)))


def give_up(game, _):
    return turns.give_up(game, ADA)


async def test_two_different_flips_at_once_apply_one(tables, store):
    table = await rolled_nine(tables)
    seen = await asyncio.gather(
        *(tables.act(table.id, each, table.revision) for each in (flip(9), flip(1, 8), flip(9)))
    )
    assert seen == [await store.games.load(table.id)] * 3
    assert seen[0].game.box.flips == (tiles(9),)


async def test_twenty_starts_at_once_make_one_table(tables, store):
    outcomes = await asyncio.gather(
        *(tables.open(new_table()) for _ in range(20)), return_exceptions=True
    )
    assert [type(each) for each in outcomes] == [Table] + [SlotTaken] * 19
    assert len(await store.games.load_live()) == 1


async def test_a_result_is_recorded_once_when_a_click_races_the_timer(tables, store, clock):
    table = await rolled_nine(tables)
    clock.now += 120
    await asyncio.gather(
        *(tables.act(table.id, give_up, table.revision) for _ in range(2)), tables.expire(table.id)
    )
    assert await rows(store.database, "SELECT boxes, points FROM totals WHERE period = 'all'") == [
        (1, 45)
    ]


async def test_dailies_opened_at_once_are_one_attempt(tables):
    opened = await asyncio.gather(
        *(tables.attempt(new_table()._replace(kind=Kind.DAILY)) for _ in range(5))
    )
    assert len({table.id for table in opened}) == 1


async def test_a_first_message_that_hangs_holds_the_channel_only_while_it_can_arrive(tables, clock):
    hanging = await tables.open(new_table())
    clock.now += 3
    assert await tables.open(new_table()) == tables.in_play.in_slot(1)
    assert (await tables.posted(hanging.id, 100)).game.is_over


async def test_a_crash_before_the_first_message_leaves_the_channel_free(tables, new_tables):
    unseen = await tables.open(new_table())
    restarted = new_tables()
    await restarted.restore()
    assert restarted.in_play.in_slot(1) == unseen
    assert await restarted.open(new_table()) == restarted.in_play.in_slot(1) != unseen


async def test_a_locked_database_changes_nothing_and_costs_nobody_their_turn(
    tables, store, clock, tmp_path
):
    table = await rolled_nine(tables)
    clock.now += 119
    with closing(sqlite3.connect(tmp_path / "shutbox.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(NotSaved, match="locked"):
            await tables.act(table.id, give_up)
    assert await tables.get(table.id) == await store.games.load(table.id) == table
    clock.now += 2
    assert (await tables.expire(table.id)).game == table.game
    assert (await tables.act(table.id, flip(9), table.revision)).game.box.score == 36


async def test_a_full_database_changes_nothing(tables, store):
    table = new_table()
    table = table._replace(game=Game(Rules(), (Seat(ADA, "x" * 100_000),)))
    await store.database.write("PRAGMA max_page_count = 1")
    with pytest.raises(NotSaved, match="full"):
        await tables.open(table)
    assert tables.in_play.all() == await store.games.load_live() == []
    await store.database.write("PRAGMA max_page_count = 10000")
    assert (await tables.open(table)).game == table.game


async def test_one_bad_save_does_not_spoil_those_it_shares_a_commit_with(tables, store):
    table = await rolled_nine(tables)
    duplicate = new_table(channel=2)._replace(id=table.id)
    bad, good = await asyncio.gather(
        tables.open(duplicate), tables.open(new_table(3)), return_exceptions=True
    )
    assert isinstance(bad, sqlite3.IntegrityError)
    assert await store.games.load_live() == [table, good]
