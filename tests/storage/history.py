"""Finished games, saved by the bot's own storage."""

import asyncio
import itertools
import json
from datetime import date, timedelta

from bot.game import results
from bot.game.table import Kind, Table
from bot.storage.export import stream_player
from bot.storage.games import Change
from bot.storage.ledger import Entry, add, entry_for
from bot.storage.sql import UNSETTLE
from tests.games import end_on, started

FIRST_DAY = date(2024, 1, 1)
GAMES_THAT_AN_UPGRADE_KEEPS = """SELECT id,
    CASE WHEN kind NOT LIKE '%puzzle' OR boxes LIKE '%|shut|%' THEN boxes END FROM games"""
"""This lists every game with its moves, except those of an unsolved puzzle, which may restart."""
_BOX_IDS = itertools.count(1_000_000)


async def fill(store, count, guild=1, first_id=1):
    """`count` each of user 1's solo games, games against user 2, and daily boxes."""
    changes = []
    for number in range(count):
        day = FIRST_DAY + timedelta(days=number)
        for players, kind in [(1, Kind.PUBLIC), (2, Kind.PUBLIC), (1, Kind.DAILY)]:
            game = start = started(players)
            for _ in range(players):
                game = end_on(game, *range(1, 10))
            table = Table(
                first_id + len(changes), kind, guild, 1, game, day if kind is Kind.DAILY else None
            )
            counted = results.new_results(start, game) if kind is Kind.PUBLIC else []
            changes.append(
                Change(None, table, [entry_for(table, each, 0, day) for each in counted])
            )
    await asyncio.gather(*map(store.games.save, changes))
    return [change.after for change in changes]


async def finish(store, results, guild=1, kind=Kind.DAILY):
    """Each result is a day, a user and a total. User 7 is named P7, unless they have a name."""
    async with store.database.transaction() as db:
        await db.executemany(
            "INSERT INTO dailies (guild_id, day, user_id, total, kind) VALUES (?, ?, ?, ?, ?)",
            [(guild, str(day), user, total, kind.value) for day, user, total in results],
        )
        await db.executemany(
            UNSETTLE.format(days="VALUES (?, ?)"), {(guild, str(day)) for day, _, _ in results}
        )
        await db.executemany(
            "INSERT OR IGNORE INTO players (guild_id, user_id, name) VALUES (?, ?, ?)",
            {(guild, user, f"P{user}") for _, user, _ in results},
        )


async def add_boxes(store, user, scores, guild=1, day=FIRST_DAY):
    """Classic boxes on the leaderboards, with no games behind them."""
    entries = [
        Entry(next(_BOX_IDS), "box", 0, guild, user, "classic", 0, str(day), each, 0)
        for each in scores
    ]
    async with store.database.transaction() as db:
        await add(db, entries)


async def export_player(database, user_id):
    return json.loads("".join([piece async for piece in stream_player(database.path, user_id)]))
