"""Every part of storage, opened together."""

import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.storage import _stale_cards
from bot.storage._daily_news import DailyNewsStore
from bot.storage._daily_post import DailyPostStore
from bot.storage._erasure_requests import ErasureRequests
from bot.storage._exclusions import Exclusions
from bot.storage._lock import Holder
from bot.storage._names import Names
from bot.storage._outbox import OutboxStore
from bot.storage._party import PartyStore
from bot.storage._records import Records
from bot.storage._seasons import Seasons
from bot.storage.dailies import Dailies
from bot.storage.database import Database
from bot.storage.erasure import Erasure
from bot.storage.errors import NotSaved, UnusableDatabase
from bot.storage.games import Games
from bot.storage.notes import Notes
from bot.storage.rankings import Rankings
from bot.storage.servers import Servers


class Store:
    def __init__(self, database: Database, secret: bytes) -> None:
        self.database = database
        self.secret = secret
        """What the daily dice are derived from. It is made once and never leaves the database."""
        self.restored_at: str | None = None
        """When a backup last took the database's place. What happened after it may now happen again."""
        self.names = Names(database)
        self.exclusions = Exclusions(database, secret)
        self.games = Games(database, self.names, self.exclusions)
        self.rankings = Rankings(database, self.names)
        self.records = Records(database)
        self.parties = PartyStore(database)
        self.dailies = Dailies(database)
        self.seasons = Seasons(database)
        self.posts = DailyPostStore(database)
        self.news = DailyNewsStore(database)
        self.servers = Servers(database)
        self.erasure = Erasure(database)
        self.requests = ErasureRequests(database)
        self.notes = Notes(database)
        self.outbox = OutboxStore(database)

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path, holder: Holder = Holder.BOT) -> AsyncIterator["Store"]:
        """Open the database at `path`, creating it if need be, or raise `UnusableDatabase`."""
        async with Database.open(path, holder) as database:
            notes = Notes(database)
            try:
                if (secret := await notes.get("secret")) is None:
                    await notes.set("secret", secret := secrets.token_hex(32))
                if database.was_restored:
                    await notes.set("restored_at", str(time.time()))
                    await _stale_cards.add(notes, [])
            except NotSaved as error:
                raise UnusableDatabase(f"Cannot write to {path}: {error}.") from error
            store = cls(database, bytes.fromhex(secret))
            store.restored_at = await notes.get("restored_at")
            await store.servers.load()
            await store.exclusions.load()
            yield store
