"""Reads what is no leaderboard: records between players, and how much one has played."""

from bot.game.boards import HeadToHead
from bot.game.rules import Mode
from bot.storage.database import Database
from bot.storage.sql import ANY_MODE


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def head_to_head(self, guild_id: int, user_id: int, other_id: int) -> HeadToHead:
        """The better place wins. A game stored with no places is a tie if a bot won it."""
        lead = "ifnull(other.place - own.place, own.won - other.won)"
        (row,) = await self._database.lookup(
            f"""SELECT total({lead} > 0), total({lead} < 0), total({lead} = 0)
            FROM (
                SELECT game_id, won, place FROM results
                WHERE user_id = :user AND guild_id = :guild AND {ANY_MODE} AND score IS NULL
            ) AS own
            CROSS JOIN results AS other
                ON other.game_id = own.game_id AND other.kind = 'game' AND +other.user_id = :other
            WHERE (SELECT count(*) FROM seats WHERE game_id = own.game_id AND level IS NULL) = 2""",
            {"guild": guild_id, "user": user_id, "other": other_id},
        )
        return HeadToHead(*map(int, row))

    async def wins_in_series(self, series: int) -> dict[int, int]:
        """By player, over a game and all of its rematches."""
        rows = await self._database.lookup(
            """SELECT user_id, sum(won) FROM results WHERE kind = 'game'
            AND game_id IN (SELECT id FROM games WHERE series_id = :series UNION SELECT :series)
            GROUP BY +user_id""",
            {"series": series},
        )
        return {row[0]: row[1] for row in rows}

    async def boxes_by_mode(self, guild_id: int, user_id: int) -> dict[str, int]:
        rows = await self._database.report(
            f"""SELECT mode, boxes FROM totals
            WHERE guild_id = ? AND {ANY_MODE} AND period = 'all' AND user_id = ? AND boxes > 0""",
            (guild_id, user_id),
        )
        return {row[0]: row[1] for row in rows}

    async def recent_scores(self, guild_id: int, mode: Mode, user_id: int, most: int) -> list[int]:
        """Oldest first."""
        rows = await self._database.report(
            """SELECT score FROM results WHERE user_id = ? AND guild_id = ? AND mode = ? AND score IS NOT NULL
            ORDER BY +game_id DESC, number DESC LIMIT ?""",
            (user_id, guild_id, mode.name, most),
        )
        return [score for (score,) in reversed(rows)]
