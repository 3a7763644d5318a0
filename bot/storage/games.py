"""This module saves and loads tables, together with the results that their moves earn."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

import aiosqlite

from bot.game.daily import DAILY_GAMES
from bot.game.game import Phase
from bot.game.table import Table
from bot.storage import game_rows, ledger
from bot.storage.database import Database
from bot.storage.errors import NotSaved
from bot.storage.exclusions import Exclusions
from bot.storage.game_rows import read_each, set_aside
from bot.storage.players import COUNT_A_TURN, NOTE_A_SOLVE, Names, Newcomers
from bot.storage.sql import KNOW_PLACE, UNSETTLE, Values, insert, place_row, update, upsert


class Change(NamedTuple):
    """A change is a table's new state, with all that must be saved in the same transaction."""

    before: Table | None
    """None if the table is new."""
    after: Table
    entries: Sequence[ledger.Entry] = ()
    """The results that the change adds to the leaderboards."""
    ticket: bytes | None = None
    """For a new daily game or party entry, the code that marks the attempt as used."""


_Waiting = tuple[Change, asyncio.Future[None]]


class Games:
    """This saves and loads tables. All the saves that are waiting share one commit.

    A commit waits for the disk, so sharing it is what lets many channels play at once.
    """

    def __init__(self, database: Database, names: Names, exclusions: Exclusions) -> None:
        self._database = database
        self._names = names
        self._exclusions = exclusions
        self.newcomers = Newcomers(database)
        self._waiting: list[_Waiting] = []
        self._committer: asyncio.Task[None] | None = None

    async def save(self, change: Change) -> None:
        """Return once the change is on disk. The caller holds the table's lock.

        If the disk is full or locked, it raises `NotSaved`, and nothing is saved.
        """
        saved = asyncio.get_running_loop().create_future()
        self._waiting.append((change, saved))
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_waiting())
        await saved

    async def load(self, game_id: int) -> Table | None:
        """Read one table. Return None if it is not stored, or cannot be read."""
        rows = await self._database.lookup(
            f"{game_rows.SELECT} WHERE id = ? ORDER BY number", (game_id,)
        )
        return next(iter(read_each(rows, game_rows.read_table)[0]), None)

    async def load_live(self) -> list[Table]:
        """Read every table that is still in play. One that cannot be read is set aside."""
        tables, faults = read_each(
            await self._database.report(game_rows.SELECT_LIVE), game_rows.read_table
        )
        await set_aside(self._database, "games", "phase", faults)
        return tables

    async def load_unannounced(self) -> list[Table]:
        """Read the relaxed games that are over, and whose players have yet to be told."""
        rows = await self._database.report(
            f"""{game_rows.SELECT} WHERE ping_at IS NOT NULL AND kind = 'relaxed'
            AND phase NOT IN ('lobby', 'playing') ORDER BY id, number"""
        )
        return read_each(rows, game_rows.read_table)[0]

    async def _commit_waiting(self) -> None:
        while self._waiting:
            batch = self._waiting
            self._waiting = []
            await self._commit(batch)

    async def _commit(self, batch: list[_Waiting]) -> None:
        failure = None
        turns = [
            key
            for change, _ in batch
            for key in self.newcomers.turns_ended(change.before, change.after)
        ]
        try:
            async with self._database.transaction() as db:
                await _write(db, [change for change, _ in batch], self._names, self._exclusions)
                if turns:
                    await db.executemany(COUNT_A_TURN, turns)
            self.newcomers.count(turns)
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, NotSaved):
                for waiting in batch:  # one bad change must not take other tables' moves with it
                    await self._commit([waiting])
                return
            failure = error
        for _, saved in batch:
            if saved.cancelled():
                continue
            if failure:
                saved.set_exception(failure)
            else:
                saved.set_result(None)


async def _write(
    db: aiosqlite.Connection, changes: list[Change], names: Names, exclusions: Exclusions
) -> None:
    """Write a batch of changes, running each statement once for all of its rows."""
    rows: dict[str, list[Values]] = {sql: [] for sql in _STATEMENTS}
    for before, table, entries, ticket in changes:
        game = table.game
        if before is None:
            rows[KNOW_PLACE].append(place_row(table.place, table.id, table.deadline))
            unchanging = (*game_rows.fixed(table), *game_rows.rules(table))
            rows[_INSERT_GAME].append(
                (*unchanging, *game_rows.changing(table), *game_rows.puzzle(table))
            )
        else:
            rows[_UPDATE_GAME].append((*game_rows.changing(table), table.id))
        if before and before.game.rules is not game.rules:
            rows[_UPDATE_RULES].append((*game_rows.rules(table), table.id))
        if before and table.puzzle:
            rows[_UPDATE_PUZZLE].append((*game_rows.puzzle(table), table.id))
        if table.puzzle and game.phase is Phase.FINISHED and game.seats[0].user_id:
            rows[NOTE_A_SOLVE].append((game.seats[0].user_id, table.community_id))
        if before is None or before.game.seats != game.seats:
            rows[_SAVE_SEAT] += [
                (table.id, n, *game_rows.seat(seat)) for n, seat in enumerate(game.seats)
            ]
        if before and len(game.seats) < len(before.game.seats):
            rows[_DROP_SEATS].append((table.id, len(game.seats)))
        if ticket and table.party_id:
            rows[_USE_PARTY_TICKET].append((table.party_id, ticket))
        elif ticket:
            rows[_USE_TICKET].append((*_day(table), ticket))
        counted = {entry.user_id for entry in entries}
        if (total := _daily_total(before, table)) is not None and (
            user_id := game.seats[0].user_id
        ):
            rows[_RECORD_DAILY].append((table.id, *_day(table), table.kind.value, user_id, total))
            rows[_UNSETTLE_DAY].append(_day(table))
            counted.add(user_id)
        if counted:
            rows[_SAVE_NAME] += [
                (s.user_id, table.community_id, names.newest(table.community_id, s.user_id, s.name))
                for s in game.seats
                if s.user_id in counted
            ]
    for sql, parameters in rows.items():
        if parameters:
            await db.executemany(sql, parameters)
    for player in rows[_SAVE_NAME]:
        await exclusions.recognise(db, *player)
    await ledger.add(db, [entry for change in changes for entry in change.entries])


def _daily_total(before: Table | None, table: Table) -> int | None:
    """Return the figure for the day's board, if this change finishes a daily game that counts."""
    if table.kind not in DAILY_GAMES or table.game.phase is not Phase.FINISHED:
        return None
    if table.uncounted or (before and before.game.is_over):
        return None
    return DAILY_GAMES[table.kind].figure(table)


def _day(table: Table) -> Values:
    return table.community_id, str(table.day)


# They run in this order, so that a row is written before those that refer to it.
_STATEMENTS = (
    KNOW_PLACE,
    _INSERT_GAME := insert("games", game_rows.ALL),
    _UPDATE_GAME := update("games", game_rows.CHANGING),
    _UPDATE_RULES := update("games", game_rows.RULES),
    _UPDATE_PUZZLE := update("games", game_rows.PUZZLE),
    NOTE_A_SOLVE,
    _SAVE_SEAT := upsert("seats", ("game_id", "number"), game_rows.SEAT),
    _DROP_SEATS := "DELETE FROM seats WHERE game_id = ? AND number >= ?",
    _USE_TICKET := insert("daily_tickets", ("guild_id", "day", "ticket")),
    _USE_PARTY_TICKET := insert("party_tickets", ("party_id", "ticket")),
    _RECORD_DAILY := insert("dailies", ("game_id", "guild_id", "day", "kind", "user_id", "total")),
    _UNSETTLE_DAY := UNSETTLE.format(days="VALUES (?, ?)"),
    _SAVE_NAME := insert("players", ("user_id", "guild_id", "name"), "INSERT OR IGNORE"),
)
