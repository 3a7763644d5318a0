"""`shutbox export` and `shutbox forget`: a player's two privacy buttons, pressed by the operator."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path
from typing import TextIO

from bot.dice import HonestDice
from bot.settings import Settings
from bot.storage import files, schema, stale_cards
from bot.storage.database import Database
from bot.storage.erasure_requests import ErasureRequest, ErasureRequests
from bot.storage.errors import DatabaseInUse, UnusableDatabase
from bot.storage.export import count_records, stream_player
from bot.storage.inspection import require_database
from bot.storage.lock import Holder
from bot.storage.store import Store
from bot.tables.erasure import carry_out
from bot.tables.parties import Parties
from bot.tables.tables import Tables


async def holdings(path: Path, user_id: int) -> dict[str, int]:
    """How many records of each sort are stored about a player. Empty if the id is unknown."""
    if require_database(path) < len(schema.migrations()) or files._is_backup(path):
        try:
            async with Store.open(path, Holder.COMMAND):  # which upgrades it, and notes a restore
                pass
        except DatabaseInUse:
            raise UnusableDatabase(
                f"An older version of the bot is running on {path}.\nRestart it, then try again."
            ) from None
    async with Database.visit(path) as database:
        return await count_records(database, user_id)


async def export(path: Path, user_id: int, file: TextIO) -> None:
    async with Database.visit(path) as database, aclosing(stream_player(database, user_id)) as pieces:
        async for piece in pieces:
            file.write(piece)


async def forget(settings: Settings, user_id: int, on_recorded: Callable[[], None] = lambda: None) -> None:
    """Record the deletion, and wait for the bot to do it. With no bot, do it here."""
    request = ErasureRequest(-time.time_ns(), None, user_id)  # no message has a negative id
    async with _requests(settings) as requests:
        await requests.record(request)
    on_recorded()
    while True:
        with suppress(DatabaseInUse):
            async with Store.open(settings.database, Holder.COMMAND) as store:
                await finish_deletions(settings, store)
        async with _requests(settings) as requests:
            if request not in await requests.unfinished():
                return
        await asyncio.sleep(0.5)


async def finish_deletions(settings: Settings, store: Store) -> None:
    """Carry out whatever is recorded, in a process that has no games in memory."""
    if not (unfinished := await store.requests.unfinished()):
        return
    tables = Tables(store, HonestDice(), time.time, settings.turn_seconds, settings.solo_seconds)
    parties = Parties(store, tables, time.time)
    await tables.restore()
    await parties.restore()
    for request in unfinished:
        theirs = tables.in_play.of_player(request.user_id or 0)
        cards = [stale_cards.Card(t.id, t.message_id, t.place, t.language) for t in theirs if t.message_id]
        await stale_cards.add(store.notes, cards)
        await carry_out(request, store, tables, parties, lambda _: None)
        await store.requests.finish(request.card_id, time.time())


@asynccontextmanager
async def _requests(settings: Settings) -> AsyncIterator[ErasureRequests]:
    async with Database.visit(settings.database) as database:
        yield ErasureRequests(database)
