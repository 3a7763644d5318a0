"""Everything that deletes: a player's data, a reset, a community's data, and what has gone stale.

An erasure goes a chunk at a time, so that games go on meanwhile. It can be run again to finish one that a
crash interrupted.
"""

import asyncio
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from bot.game.calendar import DAY_SECONDS
from bot.game.table import Kind
from bot.storage import deletions, files, ledger, seasons
from bot.storage.database import Database
from bot.storage.errors import NotSaved, cause
from bot.storage.ledger import CHUNK
from bot.storage.sql import ANY_MODE, Values

_ENDED = "phase NOT IN ('lobby', 'playing')"
_MAY_BE_SWEPT = """(phase = 'closed' OR (kind != 'public' AND kind != 'relaxed' AND kind != 'daily'
    AND kind != 'party' AND kind != 'puzzle'))"""
"""The condition of the index `games_disposable`, which SQLite uses only if it is spelt out."""
_MATTERS_TO_NOBODY = """guild_id IN (SELECT guild_id FROM exclusions WHERE user_id = :user_id)
    OR EXISTS (SELECT 1 FROM games WHERE id = game_id AND venue = 'dm')"""
"""Of a deleted player's daily results, those that nobody else was ranked against."""
_OF_A_COMMUNITY = "newcomers parties daily_posts exclusions daily_tickets excused_days unsettled_days"


class Scope(NamedTuple):
    """Whose data goes: a player's everywhere, a community's, or a player's in one community."""

    community_id: int | None = None
    user_id: int | None = None
    before: int = 0
    """If it is set, only the games opened before this id."""

    @property
    def is_reset(self) -> bool:
        """A reset takes only results. The games stay, so that their buttons still work."""
        return bool(self.community_id and self.before)

    def covers(self, community_id: int, game_id: int) -> bool:
        return self.community_id in (None, community_id) and not 0 < self.before <= game_id

    @property
    def whose(self) -> str:
        """As an SQL condition, which binds the scope's own fields."""
        conditions = {"guild_id = :community_id": self.community_id, "user_id = :user_id": self.user_id}
        return " AND ".join(sql for sql, value in conditions.items() if value)

    @property
    def where(self) -> str:
        return self.whose + " AND +game_id < :before" * bool(self.before)


class ResetSize(NamedTuple):
    boxes: int
    wins: int
    dailies: int
    players: int


class Erasures:
    """A request's id is that of the message on which it was confirmed. No message has a negative one."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._list_size = 0

    async def record(self, request_id: int, scope: Scope) -> None:
        """Recording a request again does nothing more."""
        await self._database.write(deletions.RECORD, (request_id, *scope))

    async def was_made(self, request_id: int) -> bool:
        return bool(await self._database.lookup("SELECT 1 FROM erasures WHERE card_id = ?", (request_id,)))

    async def unfinished(self) -> dict[int, Scope]:
        """It first takes in what `shutbox forget` has listed, and what a restored backup had not heard of."""

        def unrecorded() -> list[Values]:
            with closing(files.read_only(path)) as db:
                return deletions.unrecorded(db, path)

        listed = deletions.file_for(path := self._database.path)
        if (size := listed.stat().st_size if listed.exists() else 0) != self._list_size:
            if new := await asyncio.to_thread(unrecorded):
                async with self._database.transaction() as db:
                    await db.executemany(deletions.RECORD, new)
            self._list_size = size
        rows = await self._database.lookup("SELECT * FROM erasures WHERE done_at IS NULL")
        return {row["card_id"]: Scope(row["guild_id"], row["user_id"], row["before_id"]) for row in rows}

    async def make_it_stand(self, request_id: int, user_id: int, before: int) -> None:
        """List a player's deletion where no restore can undo it."""
        try:
            await asyncio.to_thread(deletions.add, self._database.path, request_id, user_id, before)
        except OSError as error:
            raise NotSaved(f"its list of deletions: {cause(error)}") from error

    async def finish(self, request_id: int, now: float) -> None:
        """Mark it done, and forget whom it was about."""
        sql = "UPDATE erasures SET done_at = ?, guild_id = NULL, user_id = NULL, before_id = NULL"
        await self._database.write(f"{sql} WHERE card_id = ?", (now, request_id))
        await self._database.empty_log()

    async def measure(self, scope: Scope) -> ResetSize:
        """How much a reset would take."""
        (row,) = await self._database.report(
            f"""SELECT total(boxes) AS boxes, total(wins) AS wins,
                (SELECT count(*) FROM dailies WHERE {scope.whose}) AS dailies,
                (SELECT count(*) FROM players WHERE {scope.whose}) AS players
            FROM totals WHERE {scope.whose} AND {ANY_MODE} AND period = 'all'""",
            scope._asdict(),
        )
        return ResetSize(*(int(row[each]) for each in ResetSize._fields))

    async def erase(self, scope: Scope) -> None:
        """It leaves live games alone, so see to those first."""
        database, values, dailies = self._database, scope._asdict(), scope.where
        await ledger.remove_where(database, scope.where, values)
        if not scope.community_id:
            dailies += f" AND ({_MATTERS_TO_NOBODY})"
        await seasons.remove_where(database, dailies, values)
        await seasons.make_nameless(database, scope.where, values)
        own = "user_id = players.user_id AND guild_id = players.guild_id"
        await database.write(
            f"""DELETE FROM players WHERE {scope.whose} AND NOT EXISTS (SELECT 1 FROM results WHERE {own})
            AND NOT EXISTS (SELECT 1 FROM dailies WHERE {own})""",
            values,
        )
        if not scope.community_id:
            await self._unseat(scope)
        elif not scope.is_reset:
            games = f"SELECT id FROM games WHERE {scope.whose} AND {_ENDED} LIMIT {CHUNK}"
            await database.repeat(f"DELETE FROM games WHERE id IN ({games})", values)
            for table in (*_OF_A_COMMUNITY.split(), "servers"):
                await database.write(f"DELETE FROM {table} WHERE {scope.whose}", values)
        await database.empty_log()

    async def _unseat(self, scope: Scope) -> None:
        """Delete the games that a player played alone, and take their id and name off all else."""
        database, values = self._database, scope._asdict()
        await database.write(f"DELETE FROM newcomers WHERE {scope.whose}", values)
        await database.write(f"UPDATE exclusions SET user_id = NULL, name = NULL WHERE {scope.whose}", values)
        theirs = f"SELECT id FROM seats JOIN games ON id = game_id WHERE {scope.where} AND {_ENDED}"
        alone = "NOT EXISTS (SELECT 1 FROM seats WHERE game_id = id AND +user_id != :user_id)"
        # Each chunk takes its seats out of the index, so no row is read twice.
        while rows := await database.report(f"{theirs} LIMIT {CHUNK}", values):
            games = ", ".join(str(row["id"]) for row in rows)
            async with database.transaction() as db:
                await db.execute(
                    f"DELETE FROM games WHERE id IN ({games}) AND party_id IS NULL AND {alone}", values
                )
                sql = f"UPDATE seats SET user_id = NULL, name = '' WHERE game_id IN ({games})"
                await db.execute(f"{sql} AND +user_id = :user_id", values)

    async def sweep(self, now: float, latest: float, disposable: Iterable[Kind] = (Kind.PRACTICE,)) -> None:
        """Remove closed lobbies and `disposable` games a day after they end, and what past days have left.

        The time is no earlier than `now`, and no later than `latest`.
        """
        kinds = ", ".join(f"'{kind}'" for kind in disposable)
        stale = f"""SELECT id FROM games INDEXED BY games_disposable WHERE {_MAY_BE_SWEPT} AND {_ENDED}
            AND (kind IN ({kinds}) OR phase = 'closed') AND deadline < :now - :day LIMIT {CHUNK}"""
        for sql in (
            f"DELETE FROM games WHERE id IN ({stale})",
            "DELETE FROM daily_tickets WHERE day < date(:now - :day / 2, 'unixepoch')",  # over in every zone
            # What lies days ahead was written under a wrong clock, and would block that day when it came.
            "DELETE FROM outbox WHERE until NOT BETWEEN :now - 2 * :day AND :latest + 4 * :day",
            "DELETE FROM daily_posts WHERE at > :latest + 2 * :day",
            """UPDATE parties SET is_shown = TRUE
            WHERE NOT is_shown AND stage IN ('finished', 'stopped') AND deadline < :now - 30 * :day""",
        ):
            await self._database.repeat(sql, {"now": now, "latest": latest, "day": DAY_SECONDS})
        await ledger.prune(self._database, now)
        await self._database.empty_log()
