"""`Store` is the way in to storage: it opens the database, and holds every part that uses it."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.storage.absences import Absences
from bot.storage.dailies import Dailies
from bot.storage.database import Database
from bot.storage.erasure import Erasures
from bot.storage.errors import NotSaved, UnusableDatabase
from bot.storage.exclusions import Exclusions
from bot.storage.files.lock import Holder
from bot.storage.games import Games
from bot.storage.notes import Notes
from bot.storage.outbox import OutboxStore
from bot.storage.party import PartyStore
from bot.storage.players import Names
from bot.storage.posts import DailyPostStore
from bot.storage.puzzles import PuzzleStore
from bot.storage.rankings import Rankings
from bot.storage.records import Records
from bot.storage.seasons import Seasons
from bot.storage.servers import Servers


class Store:
    """The store has an attribute for each kind of record. Use `async with Store.open(path)`."""

    def __init__(self, database: Database, noted: dict[str, str]) -> None:
        self.database = database
        self.secret = bytes.fromhex(noted["secret"])
        """What the daily dice are derived from. It is made once and never leaves the database."""
        self.restored_at = noted.get("restored_at")
        """When a backup was last restored.

        A ping's key includes it, so that it can be sent again.
        """
        self.names = Names(database)
        self.servers = Servers(database)
        self.exclusions = Exclusions(database, self.secret)
        self.games = Games(database, self.names, self.exclusions)
        self.seasons = Seasons(database)
        self.rankings = Rankings(database, self.names, self.seasons)
        self.records = Records(database)
        self.parties = PartyStore(database)
        self.absences = Absences(database, self.servers)
        self.dailies = Dailies(database, self.absences)
        self.puzzles = PuzzleStore(database)
        self.posts = DailyPostStore(database, self.absences, self.seasons)
        self.erasures = Erasures(database, self.seasons)
        self.notes = Notes(database)
        self.outbox = OutboxStore(database)

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path, holder: Holder = Holder.BOT) -> AsyncIterator["Store"]:
        """Open the database at `path`, creating it if need be, or raise `UnusableDatabase`."""
        async with Database.open(path, holder) as database:
            notes = Notes(database)
            try:
                if await notes.get("secret") is None:
                    await notes.set("secret", secrets.token_hex(32))
            except NotSaved as error:
                raise UnusableDatabase(f"Cannot write to {path}: {error}.") from error
            store = cls(
                database,
                {row["key"]: row["value"] for row in await database.lookup("SELECT * FROM notes")},
            )
            await store.servers.load()
            await store.exclusions.load()
            yield store
