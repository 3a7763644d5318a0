"""Finished games, saved by the bot's own storage."""

import asyncio
from datetime import date, timedelta

from bot.game import results
from bot.game.table import Kind, Table
from bot.storage.games import Change
from bot.storage.ledger import entry_for
from tests.games import end_on, started

FIRST_DAY = date(2024, 1, 1)


async def fill(store, count, guild=1, first_id=1):
    """`count` each of user 1's solo games, games against user 2, and daily boxes."""
    changes = []
    for number in range(count):
        day = FIRST_DAY + timedelta(days=number)
        for players, kind in [(1, Kind.PUBLIC), (2, Kind.PUBLIC), (1, Kind.DAILY)]:
            game = start = started(players)
            for _ in range(players):
                game = end_on(game, *range(1, 10))
            table = Table(first_id + len(changes), kind, guild, 1, game, day if kind is Kind.DAILY else None)
            counted = results.new_results(start, game) if kind is Kind.PUBLIC else []
            changes.append(Change(None, table, [entry_for(table, each, 0, day) for each in counted]))
    await asyncio.gather(*map(store.games.save, changes))
    return [change.after for change in changes]
