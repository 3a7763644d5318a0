"""Everything that deletes: resets, a player's data, a server's data, and what has gone stale.

Large deletions go a chunk at a time, so that games go on meanwhile. Each can be run again to finish
one that a crash interrupted.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from bot.game.calendar import DAY_SECONDS
from bot.game.table import Kind
from bot.storage import ledger, seasons
from bot.storage.database import Database, Parameters
from bot.storage.ledger import CHUNK
from bot.storage.sql import ANY_MODE

_ENDED = "phase NOT IN ('lobby', 'playing')"
_MAY_BE_SWEPT = """(phase = 'closed' OR (kind != 'public' AND kind != 'relaxed' AND kind != 'daily'
    AND kind != 'party' AND kind != 'puzzle'))"""
"""The condition of the index `games_disposable`, which SQLite uses only if it is spelt out."""
_MATTERS_TO_NOBODY = """guild_id IN (SELECT guild_id FROM exclusions WHERE user_id = :user)
    OR EXISTS (SELECT 1 FROM games WHERE id = game_id AND venue = 'dm')"""
"""Of a deleted player's daily results, those that nobody else was ranked against."""


class Reset(NamedTuple):
    """The results of a server, or of one player in it, from games opened before a given id."""

    guild_id: int
    user_id: int | None
    before: int

    @property
    def where(self) -> str:
        return "guild_id = :guild_id AND +game_id < :before" + (
            " AND user_id = :user_id" * bool(self.user_id)
        )


class ResetSize(NamedTuple):
    boxes: int
    wins: int
    dailies: int
    players: int


class Erasure:
    """The SQL that deletes. It leaves live games alone: `App.erasures` sees to those first."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def measure(self, guild_id: int, user_id: int | None) -> ResetSize:
        """How much a reset would take."""
        whose = "guild_id = :guild" + " AND user_id = :user" * bool(user_id)
        (row,) = await self._database.report(
            f"""SELECT total(boxes), total(wins), (SELECT count(*) FROM dailies WHERE {whose}),
                (SELECT count(*) FROM players WHERE {whose})
            FROM totals WHERE {whose} AND {ANY_MODE} AND period = 'all'""",
            {"guild": guild_id, "user": user_id},
        )
        return ResetSize(*map(int, row))

    async def reset(self, reset: Reset) -> None:
        """Clear results from the leaderboards. Finished games stay, so that their buttons still work."""
        await self._clear_results(reset.where, reset._asdict())
        await self._database.write(
            """DELETE FROM players WHERE guild_id = :guild
            AND NOT EXISTS (SELECT 1 FROM results WHERE user_id = players.user_id AND guild_id = :guild)
            AND NOT EXISTS (SELECT 1 FROM dailies WHERE user_id = players.user_id AND guild_id = :guild)""",
            {"guild": reset.guild_id},
        )

    async def erase_player(self, user_id: int) -> None:
        """Remove a player from every server. Take them out of live games first."""
        user = {"user": user_id}
        await ledger.remove_where(self._database, "user_id = :user", user)
        await seasons.remove_where(self._database, f"user_id = :user AND ({_MATTERS_TO_NOBODY})", user)
        await seasons.make_nameless(self._database, user_id)
        for table in ("players", "newcomers"):
            await self._database.write(f"DELETE FROM {table} WHERE user_id = :user", user)
        await self._database.write(
            "UPDATE exclusions SET user_id = NULL, name = NULL WHERE user_id = :user", user
        )
        theirs = f"SELECT id FROM seats JOIN games ON id = game_id WHERE user_id = :user AND {_ENDED}"
        # Each chunk takes its seats out of the index, so no row is read twice.
        while rows := await self._database.report(f"{theirs} LIMIT {CHUNK}", user):
            games = ", ".join(str(game_id) for (game_id,) in rows)
            alone = """party_id IS NULL
                AND NOT EXISTS (SELECT 1 FROM seats WHERE game_id = id AND +user_id != :user)"""
            async with self._database.transaction() as db:
                await db.execute(f"DELETE FROM games WHERE id IN ({games}) AND {alone}", user)
                await db.execute(
                    f"""UPDATE seats SET user_id = NULL, name = ''
                    WHERE game_id IN ({games}) AND +user_id = :user""",
                    user,
                )
        await self._database.empty_log()

    async def erase_server(self, guild_id: int) -> None:
        """Remove all that was played in a server. Its row in `servers` is for `Servers` to remove."""
        guild = {"guild": guild_id}
        await self._clear_results("guild_id = :guild", guild)
        games = f"SELECT id FROM games WHERE guild_id = :guild AND {_ENDED} LIMIT {CHUNK}"
        await self._database.repeat(f"DELETE FROM games WHERE id IN ({games})", guild)
        for table in (
            "players",
            "newcomers",
            "parties",
            "daily_posts",
            "exclusions",
            "daily_tickets",
            "excused_days",
            "unsettled_days",
        ):
            await self._database.write(f"DELETE FROM {table} WHERE guild_id = :guild", guild)
        await self._database.empty_log()

    async def sweep(self, now: float, disposable: Iterable[Kind] = (Kind.PRACTICE,)) -> None:
        """Remove closed lobbies and `disposable` games a day after they end, and what past days have left."""
        kinds = ", ".join(f"'{kind}'" for kind in disposable)
        stale = f"""SELECT id FROM games INDEXED BY games_disposable WHERE {_MAY_BE_SWEPT}
            AND (kind IN ({kinds}) OR phase = 'closed') AND deadline < :before AND {_ENDED} LIMIT {CHUNK}"""
        await self._database.repeat(f"DELETE FROM games WHERE id IN ({stale})", {"before": now - DAY_SECONDS})
        still_today_somewhere = datetime.fromtimestamp(now - DAY_SECONDS / 2, UTC).date()
        await self._database.write("DELETE FROM daily_tickets WHERE day < ?", (str(still_today_somewhere),))
        await self._database.write("DELETE FROM erasures WHERE done_at < ?", (now - 30 * DAY_SECONDS,))
        # What lies days ahead was written under a wrong clock, and would block that day when it came.
        span = {"now": now, "day": DAY_SECONDS}
        await self._database.write(
            "DELETE FROM outbox WHERE until NOT BETWEEN :now - 2 * :day AND :now + 4 * :day", span
        )
        await self._database.write("DELETE FROM daily_posts WHERE at > :now + 2 * :day", span)
        await self._database.write(
            """UPDATE parties SET is_shown = TRUE
            WHERE NOT is_shown AND stage IN ('finished', 'stopped') AND deadline < :now - 30 * :day""",
            span,
        )
        await ledger.prune(self._database, now)
        await self._database.empty_log()

    async def _clear_results(self, where: str, parameters: Parameters) -> None:
        await ledger.remove_where(self._database, where, parameters)
        await seasons.remove_where(self._database, where, parameters)
