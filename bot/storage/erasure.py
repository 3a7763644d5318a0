"""Everything that deletes: resets, a player's data, a server's data, and what has gone stale.

Large deletions go a chunk at a time, so that games go on meanwhile. Each can be run again to finish
one that a crash interrupted.
"""

from datetime import UTC, datetime
from typing import NamedTuple

from bot.game.calendar import DAY_SECONDS as DAY_SECONDS
from bot.storage import ledger
from bot.storage.database import Database, Parameters
from bot.storage.ledger import CHUNK

_ENDED = "phase NOT IN ('lobby', 'playing')"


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
    def __init__(self, database: Database) -> None:
        self._database = database

    async def measure(self, guild_id: int, user_id: int | None) -> ResetSize:
        """How much a reset would take."""
        whose = "guild_id = :guild AND (:user IS NULL OR user_id = :user)"
        (row,) = await self._database.report(
            f"""SELECT total(boxes), total(wins), total(dailies), count(DISTINCT user_id) FROM (
                SELECT boxes, wins, 0 AS dailies, user_id FROM totals WHERE {whose} AND period = 'all'
                UNION ALL SELECT 0, 0, 1, user_id FROM dailies WHERE {whose}
            )""",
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
        await self._clear_results("user_id = :user", user)
        await self._database.write("DELETE FROM players WHERE user_id = :user", user)
        theirs = f"SELECT id FROM seats AS own JOIN games ON id = game_id WHERE user_id = :user AND {_ENDED}"
        alone = "NOT EXISTS (SELECT 1 FROM seats WHERE game_id = id AND +user_id != :user)"
        await self._repeat(f"DELETE FROM games WHERE id IN ({theirs} AND {alone} LIMIT {CHUNK})", user)
        await self._repeat(
            f"""UPDATE seats SET user_id = NULL, name = ''
            WHERE game_id IN ({theirs} LIMIT {CHUNK}) AND +user_id = :user""",
            user,
        )
        await self._database.empty_log()

    async def erase_server(self, guild_id: int) -> None:
        """Remove all that was played in a server. Its row in `servers` is for `Servers` to remove."""
        guild = {"guild": guild_id}
        await self._clear_results("guild_id = :guild", guild)
        games = f"SELECT id FROM games WHERE guild_id = :guild AND {_ENDED} LIMIT {CHUNK}"
        await self._repeat(f"DELETE FROM games WHERE id IN ({games})", guild)
        for table in ("players", "daily_tickets", "excused_days"):
            await self._database.write(f"DELETE FROM {table} WHERE guild_id = :guild", guild)
        await self._database.empty_log()

    async def sweep(self, now: float) -> None:
        """Remove practice games and closed lobbies a day after they end, and tickets for days gone by."""
        stale = f"""SELECT id FROM games WHERE (kind = 'practice' OR phase = 'closed') AND deadline < :before
            AND {_ENDED} LIMIT {CHUNK}"""
        await self._repeat(f"DELETE FROM games WHERE id IN ({stale})", {"before": now - DAY_SECONDS})
        still_today_somewhere = datetime.fromtimestamp(now - DAY_SECONDS / 2, UTC).date()
        await self._database.write("DELETE FROM daily_tickets WHERE day < ?", (str(still_today_somewhere),))
        await self._database.empty_log()

    async def _clear_results(self, where: str, parameters: Parameters) -> None:
        await ledger.remove_where(self._database, where, parameters)
        chunk = f"SELECT game_id FROM dailies WHERE {where} LIMIT {CHUNK}"
        await self._repeat(f"DELETE FROM dailies WHERE game_id IN ({chunk})", parameters)

    async def _repeat(self, sql: str, parameters: Parameters) -> None:
        while await self._database.write(sql, parameters):
            pass


Amount = ResetSize
"""Deprecated: use `ResetSize`."""
