"""This module decides what storage deletes: a player's data, a reset, and what has gone stale.

A request is recorded before it is carried out, so that one which a crash interrupts is finished
later. The work goes a chunk at a time, so that games go on meanwhile, and is safe to repeat.
"""

import asyncio
from collections.abc import Iterable
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

from bot.game.calendar import DAY_SECONDS
from bot.game.table import Kind
from bot.storage import ledger
from bot.storage.database import Database
from bot.storage.errors import NotSaved, cause
from bot.storage.files import checking, deletions
from bot.storage.puzzles import KEPT_DAYS
from bot.storage.seasons import Seasons
from bot.storage.sql import ANY_MODE, BULK_CHUNK, CHUNK, Values, sql_time_of

_ENDED = "phase NOT IN ('lobby', 'playing')"
_MAY_BE_SWEPT = """(phase = 'closed' OR (kind != 'public' AND kind != 'relaxed' AND kind != 'daily'
    AND kind != 'party' AND kind != 'puzzle'))"""
"""This is the condition of the index `games_disposable`. SQLite uses that only if it is spelt out.
"""
_MATTERS_TO_NOBODY = """guild_id IN (SELECT guild_id FROM exclusions WHERE user_id = :user_id)
    OR EXISTS (SELECT 1 FROM games WHERE id = game_id AND venue = 'dm')"""
"""This picks out the daily results of a player that gave nobody else a point."""
_OF_A_COMMUNITY = (
    "newcomers", "parties", "daily_posts", "exclusions", "daily_tickets", "excused_days",
    "unsettled_days", "puzzles", "servers",
)  # fmt: skip
"""These tables are emptied of a community last, once its results and games have gone."""
_ABOVE_EVERY_ID = (1 << 63) - 1


class Scope(NamedTuple):
    """A scope says whose data is to go.

    - With only a user, it deletes that player everywhere.
    - With only a community, it deletes all that is stored about that community.
    - With a community and `before`, it is a reset: of one player, or with no user, of everyone.
    - With neither, there is nothing to erase. It is a deletion of someone who is not stored.
    """

    community_id: int | None = None
    user_id: int | None = None
    before: int = 0
    """A game's id. If it is set, games with this id or a later one are spared."""

    @property
    def is_reset(self) -> bool:
        """A reset takes only results. The games stay, so that their buttons still work."""
        return bool(self.community_id and self.before)

    @property
    def spared_from(self) -> int:
        return self.before or _ABOVE_EVERY_ID

    def covers(self, community_id: int, game_id: int) -> bool:
        return self.community_id in (None, community_id) and game_id < self.spared_from

    @property
    def whose(self) -> str:
        """The SQL condition for the scope's community and user. It is empty if it has neither."""
        conditions = []
        if self.community_id:
            conditions.append(f"guild_id = {self.community_id:d}")
        if self.user_id:
            conditions.append(f"user_id = {self.user_id:d}")
        return " AND ".join(conditions)

    @property
    def where(self) -> str:
        """The same, for a table with a `game_id`, leaving out the games that are spared."""
        return f"{self.whose} AND +game_id < {self.spared_from:d}"


class ResetSize(NamedTuple):
    """This counts what a reset would remove, for the question that is asked first."""

    boxes: int
    wins: int
    dailies: int
    players: int


class Erasures:
    """This records requests to delete, and does the deleting on disk.

    A request's id is that of the message on which it was confirmed, or a negative number if it came
    from `shutbox forget`. `bot.tables.erasure` sees each request through: `record`, `list_deletion`
    if it deletes a player, `erase`, and then `finish`.
    """

    def __init__(self, database: Database, seasons: Seasons) -> None:
        self._database = database
        self._seasons = seasons
        self._list_size = 0
        """The size of the list of deletions when it was last read."""

    async def record(self, request_id: int, scope: Scope) -> None:
        """Save a request, to be carried out later. Recording it again does nothing."""
        await self._database.write(deletions.RECORD, (request_id, *scope))

    async def was_made(self, request_id: int) -> bool:
        return bool(
            await self._database.lookup("SELECT 1 FROM erasures WHERE card_id = ?", (request_id,))
        )

    async def unfinished(self) -> dict[int, Scope]:
        """Return the requests that have yet to be carried out, by id.

        It first records any that are only on the list of deletions: those that `shutbox forget` has
        asked for, and those that a restored backup had not heard of.
        """

        def unrecorded() -> list[Values]:
            with closing(checking.read_only(path)) as db:
                return deletions.unrecorded(db, path)

        listed = deletions.file_for(path := self._database.path)
        if (size := listed.stat().st_size if listed.exists() else 0) != self._list_size:
            if new := await asyncio.to_thread(unrecorded):
                async with self._database.transaction() as db:
                    await db.executemany(deletions.RECORD, new)
            self._list_size = size
        rows = await self._database.lookup("SELECT * FROM erasures WHERE done_at IS NULL")
        return {
            row["card_id"]: Scope(row["guild_id"], row["user_id"], row["before_id"]) for row in rows
        }

    async def list_deletion(self, request_id: int, user_id: int, before: int) -> None:
        """Add a player's deletion to the file that outlives backups, so that no restore
        undoes it.
        """
        try:
            await asyncio.to_thread(deletions.add, self._database.path, request_id, user_id, before)
        except OSError as error:
            raise NotSaved(f"its list of deletions: {cause(error)}") from error

    async def finish(self, request_id: int, now: float) -> None:
        """Mark a request as done, and forget whom it was about."""
        sql = "UPDATE erasures SET done_at = ?, guild_id = NULL, user_id = NULL, before_id = NULL"
        await self._database.write(f"{sql} WHERE card_id = ?", (now, request_id))
        await self._database.empty_log()

    async def measure(self, scope: Scope) -> ResetSize:
        """Count what a reset would remove."""
        (row,) = await self._database.report(
            f"""SELECT total(boxes) AS boxes, total(wins) AS wins,
                (SELECT count(*) FROM dailies WHERE {scope.whose}) AS dailies,
                (SELECT count(*) FROM players WHERE {scope.whose}) AS players
            FROM totals WHERE {scope.whose} AND {ANY_MODE} AND period = 'all'"""
        )
        return ResetSize(*(int(row[each]) for each in ResetSize._fields))

    async def erase(self, scope: Scope) -> None:
        """Delete a scope's data. Games in play are left alone, so see to those first."""
        database = self._database
        players = await database.report(
            f"SELECT guild_id, user_id FROM players WHERE {scope.whose} ORDER BY guild_id, user_id"
        )
        if scope.user_id:
            await self._erase_daily_results_of_a_player(scope)
        elif scope.community_id:
            await self._seasons.clear(scope.community_id, scope.spared_from)
        for community_id, rows in groupby(players, key=lambda row: row["guild_id"]):
            user_ids = [row["user_id"] for row in rows]
            await ledger.remove(database, community_id, user_ids, scope.spared_from)
        own = "user_id = players.user_id AND guild_id = players.guild_id"
        await database.repeat(
            f"""DELETE FROM players WHERE (user_id, guild_id) IN (
                SELECT user_id, guild_id FROM players WHERE {scope.whose}
                    AND NOT EXISTS (SELECT 1 FROM results WHERE {own})
                    AND NOT EXISTS (SELECT 1 FROM dailies WHERE {own})
                LIMIT {BULK_CHUNK}
            )"""
        )
        if not scope.community_id:
            await self._unseat(scope)
        elif not scope.is_reset:
            games = f"SELECT id FROM games WHERE {scope.whose} AND {_ENDED} LIMIT {CHUNK}"
            await database.repeat(f"DELETE FROM games WHERE id IN ({games})")
            for table in _OF_A_COMMUNITY:
                await database.write(f"DELETE FROM {table} WHERE {scope.whose}")
        await database.empty_log()

    async def _erase_daily_results_of_a_player(self, scope: Scope) -> None:
        """A reset recounts everyone else's points. A deletion must not change them."""
        if scope.is_reset:
            await self._seasons.remove_results(scope.where, ())
        else:
            where = f"{scope.where} AND ({_MATTERS_TO_NOBODY})"
            await self._seasons.remove_results(where, scope._asdict())
            await self._seasons.make_nameless(scope.where, ())

    async def _unseat(self, scope: Scope) -> None:
        """Delete the games that a player played alone, and take their id and name off all else."""
        database = self._database
        values = {"user_id": scope.user_id}
        await database.write(f"DELETE FROM newcomers WHERE {scope.whose}", values)
        await database.write(
            f"UPDATE exclusions SET user_id = NULL, name = NULL WHERE {scope.whose}", values
        )
        theirs = f"SELECT id FROM seats JOIN games ON id = game_id WHERE {scope.where} AND {_ENDED}"
        alone = "NOT EXISTS (SELECT 1 FROM seats WHERE game_id = id AND +user_id != :user_id)"
        # Each chunk takes its seats out of the index, so no row is read twice.
        while rows := await database.report(f"{theirs} LIMIT {CHUNK}", values):
            games = ", ".join(str(row["id"]) for row in rows)
            async with database.transaction() as db:
                await db.execute(
                    f"DELETE FROM games WHERE id IN ({games}) AND party_id IS NULL AND {alone}",
                    values,
                )
                sql = f"UPDATE seats SET user_id = NULL, name = '' WHERE game_id IN ({games})"
                await db.execute(f"{sql} AND +user_id = :user_id", values)

    async def sweep(
        self, now: float, latest: float, disposable: Iterable[Kind] = (Kind.PRACTICE,)
    ) -> None:
        """Delete what nobody needs any more.

        That is closed lobbies and `disposable` kinds of game a day after they end, and what past
        days have left. It also stops trying to redraw parties that ended a month ago.

        `now` and `latest` are the earlier and the later of two readings of the clock. Each rule
        uses the one that deletes less, so that one wrong reading erases nothing.
        """
        sent_at = sql_time_of("ifnull(message_id, 0)")
        kinds = ", ".join(f"'{kind}'" for kind in disposable)
        stale = f"""SELECT id FROM games INDEXED BY games_disposable
            WHERE {_MAY_BE_SWEPT} AND {_ENDED}
            AND (kind IN ({kinds}) OR phase = 'closed') AND deadline < :now - :day LIMIT {CHUNK}"""
        for sql in (
            f"DELETE FROM games WHERE id IN ({stale})",
            # Twelve hours after a day ends in UTC, it has ended in every time zone.
            "DELETE FROM daily_tickets WHERE day < date(:now - :day / 2, 'unixepoch')",
            f"DELETE FROM puzzles WHERE day < date(:now, 'unixepoch', '-{KEPT_DAYS + 1} days')",
            "DELETE FROM outbox WHERE until < :now - 2 * :day",
            # A record from days ahead would block that day when it came. It was written under a
            # clock that was ahead, unless Discord dates its message there too: then the clock is
            # behind now.
            f"DELETE FROM outbox WHERE until > max(:latest, {sent_at}) + 4 * :day",
            f"DELETE FROM daily_posts WHERE at > max(:latest, {sent_at}) + 2 * :day",
            """UPDATE parties SET is_shown = TRUE
            WHERE NOT is_shown AND stage IN ('finished', 'stopped')
                AND deadline < :now - 30 * :day""",
        ):
            await self._database.repeat(sql, {"now": now, "latest": latest, "day": DAY_SECONDS})
        await ledger.prune(self._database, now)
        await self._database.empty_log()
