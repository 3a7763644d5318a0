"""The open database: one connection that writes, and two that read."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

import aiosqlite

from bot.storage import files, lock, schema
from bot.storage.errors import NotSaved, UnusableDatabase, cause, is_busy
from bot.storage.files import beside
from bot.storage.lock import Holder

Row = sqlite3.Row
Parameters = Sequence[object] | Mapping[str, object]

LOCK_WAIT_SECONDS = 0.5
"""How long to wait for another program's lock. A player must hear of a failure within 3 s."""
_PATIENCE_SECONDS = 10
"""The same wait, for a command or a bot that is only starting."""


async def fetch(connection: aiosqlite.Connection, sql: str, parameters: Parameters = ()) -> list[Row]:
    return list(await connection.execute_fetchall(sql, parameters))


class Database:
    def __init__(
        self, writer: aiosqlite.Connection, lookups: aiosqlite.Connection, reports: aiosqlite.Connection
    ) -> None:
        self._writer, self._lookups, self._reports = writer, lookups, reports
        self._writing = asyncio.Lock()
        self._is_locked_out = False
        self.log_needs_emptying = True
        """Whether the write-ahead log may still hold deleted rows, as it can after a crash."""
        self.was_restored = False
        """Whether the file is a backup that has just been put in place, so that cards may be ahead of it."""

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path, holder: Holder = Holder.BOT) -> AsyncIterator["Database"]:
        """Claim, check and migrate the file, or raise `UnusableDatabase`."""
        with closing(await asyncio.to_thread(lock.take, path, holder)):
            with suppress(OSError):  # so that a bot which is starting is not judged by the last one's words
                beside(path, ".status").unlink()
            was_restored = files.is_backup(path)
            await asyncio.to_thread(schema.upgrade, path, schema.migrations())
            async with cls.visit(path) as database:
                database.was_restored = was_restored
                await database._wait_for_locks(True)
                yield database

    @classmethod
    @asynccontextmanager
    async def visit(cls, path: Path) -> AsyncIterator["Database"]:
        """Connect to a file of the newest format without claiming it, as a command does beside a bot."""
        async with AsyncExitStack() as stack:
            connections = []
            try:
                for pragmas in (_WRITER, _READER, _READER):
                    opening = aiosqlite.connect(path, isolation_level=None, timeout=_PATIENCE_SECONDS)
                    connections.append(await stack.enter_async_context(opening))
                    connections[-1].row_factory = Row
                    await connections[-1].executescript(f"{files.SMALL_CACHE}; {pragmas}")
            except sqlite3.Error as error:
                raise UnusableDatabase(f"Cannot open {path} for writing: {cause(error)}.") from error
            yield cls(connections[0], connections[1], connections[2])

    async def lookup(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        """Read a few rows by key. A click may wait for this."""
        return await fetch(self._lookups, sql, parameters)

    async def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """As `lookup`, for one column of one row. None if there is no such row."""
        return next((value for (value,) in await self.lookup(sql, parameters)), None)

    async def report(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        """Read something large, on a connection that no move waits for."""
        return await fetch(self._reports, sql, parameters)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[aiosqlite.Connection]:
        """A connection of its own, for reading a great deal as it stood at one moment."""
        path = await self.value("SELECT file FROM pragma_database_list WHERE name = 'main'")
        async with aiosqlite.connect(path, isolation_level=None) as db:
            db.row_factory = Row
            await db.executescript(f"{_READER}; BEGIN")
            yield db

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[aiosqlite.Connection]:
        """Write all or nothing. On leaving, the work is on disk, or `NotSaved` is raised."""
        async with self._writing:
            try:
                try:
                    await self._writer.execute("BEGIN IMMEDIATE")
                    if self._is_locked_out:
                        await self._wait_for_locks(True)
                    yield self._writer
                    await self._writer.commit()
                except BaseException:
                    # Cancelling a task does not cancel its queued SQL, so this covers that too.
                    await self._writer.rollback()
                    raise
            except sqlite3.OperationalError as error:
                if is_busy(error):  # or each write in the queue would wait out the same lock
                    await self._wait_for_locks(False)
                raise NotSaved(cause(error)) from error

    async def write(self, sql: str, parameters: Parameters = ()) -> int:
        """Run one statement in a transaction of its own, and count the rows it changed."""
        async with self.transaction() as db:
            return (await db.execute(sql, parameters)).rowcount

    async def repeat(self, sql: str, parameters: Parameters = ()) -> None:
        """Run a statement until it changes nothing. Other writes get their turn in between."""
        while await self.write(sql, parameters):
            pass

    async def empty_log(self) -> None:
        """Empty the write-ahead log, which holds old copies of deleted rows.

        It neither waits nor fails. If a reader or a full disk is in the way, `log_needs_emptying` stays set.
        """
        async with self._writing:
            self.log_needs_emptying = True
            await self._wait_for_locks(False)
            with suppress(sqlite3.OperationalError):
                ((is_blocked, _, _),) = await fetch(self._writer, "PRAGMA wal_checkpoint(TRUNCATE)")
                self.log_needs_emptying = bool(is_blocked)
            await self._wait_for_locks(True)

    async def _wait_for_locks(self, waits: bool) -> None:
        self._is_locked_out = not waits
        await fetch(self._writer, f"PRAGMA busy_timeout = {round(LOCK_WAIT_SECONDS * 1000) * waits}")


_WRITER = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON; -- on macOS, an ordinary sync stops at the drive's cache
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA journal_size_limit = 16777216;
"""
_READER = f"PRAGMA query_only = ON; PRAGMA busy_timeout = {round(LOCK_WAIT_SECONDS * 1000)}"
