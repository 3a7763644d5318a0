"""`Database` is the open SQLite file, which the other modules of storage read and write through."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

import aiosqlite

from bot.locks import CountingLock
from bot.storage import migrations
from bot.storage.errors import NotSaved, UnusableDatabase, cause, is_busy, is_damage
from bot.storage.files import backups, checking, copying, lock, paths, upgrade
from bot.storage.files.lock import Holder
from bot.storage.files.paths import beside

log = logging.getLogger(__name__)

Row = sqlite3.Row
Parameters = Sequence[object] | Mapping[str, object]

LOCK_WAIT_SECONDS = 0.5
"""How long a move waits for another program's lock. A player must hear of a failure within 3 s."""
_PATIENCE_SECONDS = 10
"""The same wait while the database is being opened, when no player is waiting."""
_SHARED_SECONDS = 0.05
"""How long `repeat` goes on adding to one transaction."""


async def fetch(
    connection: aiosqlite.Connection, sql: str, parameters: Parameters = ()
) -> list[Row]:
    return list(await connection.execute_fetchall(sql, parameters))


@asynccontextmanager
async def snapshot(path: Path) -> AsyncIterator[aiosqlite.Connection]:
    """Open a connection that sees the database as it stands now, however long the reading takes.

    It changes no file, and works whether or not a bot is running.
    """
    async with aiosqlite.Connection(lambda: upgrade.as_newest(path), iter_chunk_size=64) as db:
        await db.execute("BEGIN")
        yield db


class Database:
    """A database has one connection that writes, and two that read. Get one from `open`.

    Write with `transaction` or `write`. Read a few rows with `lookup`, and many with `report`, so
    that no move waits behind a large query.

    The writer is the only connection, in any process, that writes to the file while it is open.
    With two, a bug in SQLite before 3.51.3 (the "WAL-reset bug") could lose a commit.
    """

    def __init__(self, path: Path, holder: Holder) -> None:
        self.path = beside(path)  # with any link followed
        self._holder = holder
        self._parts = [f"{self.path}{ending}" for ending in ("", "-wal", "-shm", ".lock")]
        self._opened: list[int | None] = []
        """The inode of each part when the connections were made.

        It is empty while they are closed.
        """
        self._claim = ExitStack()
        self._connections = AsyncExitStack()
        self._writing = CountingLock()
        self._is_locked_out = False
        self.log_needs_emptying = True
        """Whether the write-ahead log may still hold deleted rows, as it can after a crash."""
        self.damage: str | None = None
        """What SQLite has found wrong with the file."""

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path, holder: Holder = Holder.BOT) -> AsyncIterator["Database"]:
        """Claim, check and migrate the file, or raise `UnusableDatabase`."""
        database = cls(path, holder)
        with database._claim as claim:
            claim.enter_context(closing(await asyncio.to_thread(lock.take, path, holder)))
            # Otherwise `shutbox status` would report the last run's health as this one's.
            with suppress(OSError):
                beside(path, ".status").unlink()
            await asyncio.to_thread(backups.require_no_loss, path)
            await asyncio.to_thread(upgrade.bring_up_to_date, path, migrations.scripts())
            async with database._connections:
                await database._connect()
                yield database

    async def lookup(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        """Read a few rows by key. A click may wait for this."""
        return await self._read(sql, parameters, is_large=False)

    async def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """Look up one column of one row. Return None if there is no such row."""
        return next((value for (value,) in await self.lookup(sql, parameters)), None)

    async def report(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        """Read something large, on a connection that no move waits for."""
        return await self._read(sql, parameters, is_large=True)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[aiosqlite.Connection]:
        """Write all or nothing. On leaving, the work is on disk, or `NotSaved` is raised."""
        async with self._writing:
            await self._stay_on_disk()
            try:
                try:
                    await self._writer.execute("BEGIN IMMEDIATE")
                    if self._is_locked_out:
                        await self._set_waiting_for_locks(True)
                    yield self._writer
                    await self._writer.commit()
                except BaseException:
                    # Cancelling a task does not cancel its queued SQL, so this covers that too.
                    await self._writer.rollback()
                    raise
            except sqlite3.DatabaseError as error:
                if not (self._note_damage(error) or isinstance(error, sqlite3.OperationalError)):
                    raise
                if is_busy(error):
                    # Until a write succeeds, fail at once. Each would wait out the same lock.
                    await self._set_waiting_for_locks(False)
                raise NotSaved(cause(error)) from error

    async def write(self, sql: str, parameters: Parameters = ()) -> int:
        """Run one statement in a transaction of its own, and count the rows it changed."""
        async with self.transaction() as db:
            return (await db.execute(sql, parameters)).rowcount

    async def repeat(self, sql: str, parameters: Parameters = ()) -> None:
        """Run a statement until it changes nothing. Other writes get their turn in between.

        While none is waiting, several runs share a transaction. Each page that they change is then
        written once, which makes a large delete several times faster.
        """
        has_more = True
        while has_more:
            async with self.transaction() as db:
                until = time.perf_counter() + _SHARED_SECONDS
                while has_more := bool((await db.execute(sql, parameters)).rowcount):
                    if self._writing.is_wanted or time.perf_counter() > until:
                        break

    async def empty_log(self) -> None:
        """Empty the write-ahead log, which holds old copies of deleted rows.

        It never fails. If a reader or a full disk is in the way, it gives up, and
        `log_needs_emptying` stays set.
        """
        async with self._writing:
            self.log_needs_emptying = True
            await self._set_waiting_for_locks(False)
            with suppress(sqlite3.OperationalError):
                ((is_blocked, _, _),) = await fetch(self._writer, "PRAGMA wal_checkpoint(TRUNCATE)")
                self.log_needs_emptying = bool(is_blocked)
            await self._set_waiting_for_locks(True)

    async def look_for_damage(self, *, thoroughly: bool) -> None:
        """Look for damage to the file, and note it in `damage`.

        A quick look reads only the start of each table. Only a thorough one can clear the note.
        """
        if thoroughly:
            self.damage = await asyncio.to_thread(checking.damage, self.path)
            return
        with suppress(sqlite3.DatabaseError):
            for table in await self.report("SELECT name FROM sqlite_master WHERE type = 'table'"):
                await self.report(f'SELECT * FROM "{table["name"]}" NOT INDEXED LIMIT 1')

    async def stay_on_disk(self) -> None:
        """If a file of the database has been deleted or replaced, write the open database back.

        Every write does this first. Otherwise moves would be saved to a file that no longer has a
        name.
        """
        if paths.identities(self._parts) != self._opened:
            async with self._writing:
                await self._stay_on_disk()

    async def _stay_on_disk(self) -> None:
        if (found := paths.identities(self._parts)) == self._opened:
            return
        staged = beside(self.path, ".restoring")
        try:
            if self._opened:  # if not, an earlier try has already made the copy
                if found[-1] != self._opened[-1]:  # the lock's file
                    self._claim.enter_context(
                        closing(await asyncio.to_thread(lock.take, self.path, self._holder))
                    )
                    self._opened[-1] = paths.identities(self._parts)[-1]
                staged.touch(mode=0o600)
                async with aiosqlite.connect(staged) as copy:
                    await self._writer.backup(copy)
                if found[0] not in (None, self._opened[0]):
                    self.path.rename(other := f"{self.path}.found-{time.time():.0f}")
                    log.warning("Another file had taken the database's place. It is now %s", other)
                self._opened = []
            await self._connections.aclose()
            if staged.exists():
                for ending in ("-wal", "-shm"):
                    beside(self.path, ending).unlink(missing_ok=True)
                staged.replace(self.path)
            await self._connect()
        except (OSError, sqlite3.Error, UnusableDatabase) as error:
            raise NotSaved(
                f"its files were deleted or replaced, and then: {cause(error)}"
            ) from error
        log.warning(
            "A file of the database was deleted or replaced. All is saved again, in %s", self.path
        )

    async def _connect(self) -> None:
        async def connect(pragmas: str) -> aiosqlite.Connection:
            opening = aiosqlite.connect(self.path, isolation_level=None, timeout=_PATIENCE_SECONDS)
            db = await self._connections.enter_async_context(opening)
            db.row_factory = Row
            # The query makes SQLite open its files now, so that their inodes can be noted.
            await db.executescript(f"{copying.SMALL_CACHE}; {pragmas}; SELECT 1 FROM notes")
            return db

        try:
            self._writer = await connect(_WRITER)
            self._lookups = await connect(_READER)
            self._reports = await connect(_READER)
        except sqlite3.Error as error:
            raise UnusableDatabase(
                f"Cannot open {self.path} for writing: {cause(error)}."
            ) from error
        self._opened = paths.identities(self._parts)
        await self._set_waiting_for_locks(True)

    async def _read(self, sql: str, parameters: Parameters, *, is_large: bool) -> list[Row]:
        if not self._opened:
            await self.stay_on_disk()
        try:
            return await fetch(self._reports if is_large else self._lookups, sql, parameters)
        except sqlite3.DatabaseError as error:
            self._note_damage(error)
            raise

    def _note_damage(self, error: sqlite3.Error) -> bool:
        if is_damage(error):
            self.damage = str(error)
        return is_damage(error)

    async def _set_waiting_for_locks(self, waits: bool) -> None:
        self._is_locked_out = not waits
        milliseconds = round(LOCK_WAIT_SECONDS * 1000) if waits else 0
        await fetch(self._writer, f"PRAGMA busy_timeout = {milliseconds}")


_WRITER = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON; -- on macOS, an ordinary sync stops at the drive's cache
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA cache_spill = OFF; -- a changed page waits in memory, so it is written only once
    PRAGMA journal_size_limit = 16777216
"""
_READER = f"""
    PRAGMA query_only = ON;
    PRAGMA temp_store = MEMORY; -- a large leaderboard would otherwise be sorted on disk
    PRAGMA busy_timeout = {round(LOCK_WAIT_SECONDS * 1000)}
"""
