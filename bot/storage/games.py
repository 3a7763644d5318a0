"""Saves and loads tables. All the saves that are waiting share one commit."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

import aiosqlite

from bot.game.game import Phase
from bot.game.table import Kind, Table
from bot.storage import game_rows, ledger
from bot.storage.database import Database
from bot.storage.errors import NotSaved
from bot.storage.exclusions import Exclusions
from bot.storage.game_rows import read_each, set_aside
from bot.storage.players import COUNT_A_TURN, Names, Newcomers
from bot.storage.sql import KNOW_PLACE, UNSETTLE, Values, insert, place_row, update, upsert


class Change(NamedTuple):
    """A table's new state, with all that must be saved together with it."""

    before: Table | None
    after: Table
    entries: Sequence[ledger.Entry] = ()
    ticket: bytes | None = None


_Waiting = tuple[Change, asyncio.Future[None]]


class Games:
    def __init__(self, database: Database, names: Names, exclusions: Exclusions) -> None:
        self._database, self._names, self._exclusions = database, names, exclusions
        self.newcomers = Newcomers(database)
        self._waiting: list[_Waiting] = []
        self._committer: asyncio.Task[None] | None = None

    async def save(self, change: Change) -> None:
        """Return once the change is on disk, or raise `NotSaved`. One change per table at a time."""
        saved = asyncio.get_running_loop().create_future()
        self._waiting.append((change, saved))
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_waiting())
        await saved

    async def load(self, game_id: int) -> Table | None:
        rows = await self._database.lookup(f"{game_rows.SELECT} WHERE id = ? ORDER BY number", (game_id,))
        return next(iter(read_each(rows, game_rows.read_table)[0]), None)

    async def load_live(self) -> list[Table]:
        """One that cannot be read is set aside."""
        tables, faults = read_each(await self._database.report(game_rows.SELECT_LIVE), game_rows.read_table)
        await set_aside(self._database, "games", "phase", faults)
        return tables

    async def _commit_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._commit(batch)

    async def _commit(self, batch: list[_Waiting]) -> None:
        failure = None
        turns = [
            key for change, _ in batch for key in self.newcomers.turns_ended(change.before, change.after)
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
    rows: dict[str, list[Values]] = {sql: [] for sql in _STATEMENTS}
    for before, table, entries, ticket in changes:
        game = table.game
        if before is None:
            rows[KNOW_PLACE].append(place_row(table.place, table.id, table.deadline))
            rows[_INSERT_GAME].append(
                (*game_rows.fixed(table), *game_rows.rules(table), *game_rows.changing(table))
            )
        else:
            rows[_UPDATE_GAME].append((*game_rows.changing(table), table.id))
        if before and before.game.rules is not game.rules:
            rows[_UPDATE_RULES].append((*game_rows.rules(table), table.id))
        if before is None or before.game.seats != game.seats:
            rows[_SAVE_SEAT] += [(table.id, n, *game_rows.seat(seat)) for n, seat in enumerate(game.seats)]
        if before and len(game.seats) < len(before.game.seats):
            rows[_DROP_SEATS].append((table.id, len(game.seats)))
        if ticket:
            sql, whose = _TICKETS[table.kind]
            rows[sql].append((*whose(table), ticket))
        counted = {entry.user_id for entry in entries}
        if (total := _daily_total(before, table)) is not None and (user_id := game.seats[0].user_id):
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
    """What goes on a daily board, if this change finishes a game that has one."""
    if table.kind not in _DAILY_TOTALS or table.game.phase is not Phase.FINISHED:
        return None
    return None if table.uncounted or (before and before.game.is_over) else _DAILY_TOTALS[table.kind](table)


def _day(table: Table) -> Values:
    return table.community_id, str(table.day)


_DAILY_TOTALS: dict[Kind, Callable[[Table], int | None]] = {
    Kind.DAILY: lambda table: table.game.total(0),
    Kind.PUZZLE: lambda table: None if table.game.box.standing else table.seconds_taken,
}

_STATEMENTS = (
    KNOW_PLACE,
    _INSERT_GAME := insert("games", game_rows.FIXED + game_rows.RULES + game_rows.CHANGING),
    _UPDATE_GAME := update("games", game_rows.CHANGING),
    _UPDATE_RULES := update("games", game_rows.RULES),
    _SAVE_SEAT := upsert("seats", ("game_id", "number"), game_rows.SEAT),
    _DROP_SEATS := "DELETE FROM seats WHERE game_id = ? AND number >= ?",
    _USE_TICKET := insert("daily_tickets", ("guild_id", "day", "ticket")),
    _USE_PARTY_TICKET := insert("party_tickets", ("party_id", "ticket")),
    _RECORD_DAILY := insert("dailies", ("game_id", "guild_id", "day", "kind", "user_id", "total")),
    _UNSETTLE_DAY := UNSETTLE.format(days="VALUES (?, ?)"),
    _SAVE_NAME := insert("players", ("user_id", "guild_id", "name"), "INSERT OR IGNORE"),
)
_TICKETS: dict[Kind, tuple[str, Callable[[Table], Values]]] = {
    **dict.fromkeys(_DAILY_TOTALS, (_USE_TICKET, _day)),
    Kind.PARTY: (_USE_PARTY_TICKET, lambda table: (table.party_id,)),
}
"""For each kind with one attempt each: where its tickets go, and what they are filed under."""
