"""This module reads players' records that are not leaderboards, such as wins against each other."""

from bot.game.boards import TIED, HeadToHead
from bot.game.results import Record
from bot.game.rules import Mode
from bot.game.table import Table
from bot.storage.database import Database
from bot.storage.sql import ANY_MODE

WINNER = f"CASE count(*) WHEN 1 THEN min(user_id) ELSE {TIED} END"
"""This SQL gives one game's winner, or `TIED`, from a group of the results of those who won it."""


class Records:
    """This answers questions about particular players and games, for result cards and stats."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def head_to_head(self, community_id: int, user_id: int, other_id: int) -> HeadToHead:
        """The better place wins. A game stored with no places is a tie if a bot won it."""
        lead = "ifnull(other.rank - own.rank, own.won - other.won)"
        (row,) = await self._database.lookup(
            f"""SELECT total({lead} > 0) AS wins, total({lead} < 0) AS losses,
                total({lead} = 0) AS ties
            FROM (
                SELECT game_id, won, rank FROM results
                WHERE user_id = :user AND guild_id = :guild AND {ANY_MODE} AND score IS NULL
            ) AS own
            CROSS JOIN results AS other
                ON other.game_id = own.game_id AND other.kind = 'game' AND +other.user_id = :other
            WHERE (SELECT count(*) FROM seats WHERE game_id = own.game_id AND level IS NULL) = 2""",
            {"guild": community_id, "user": user_id, "other": other_id},
        )
        return HeadToHead(*(int(row[each]) for each in HeadToHead._fields))

    async def wins_in_series(self, series: int) -> dict[int, int]:
        """By winner, over a game and all of its rematches."""
        rows = await self._database.lookup(
            f"""SELECT winner, count(*) AS wins FROM (
                SELECT {WINNER} AS winner FROM results WHERE kind = 'game' AND won
                AND game_id IN (SELECT id FROM games WHERE series_id = :series UNION SELECT :series)
                GROUP BY game_id
            ) GROUP BY winner""",
            {"series": series},
        )
        return {row["winner"]: row["wins"] for row in rows}

    async def game_before(self, rematch: Table) -> int:
        """Return the id of the game that a rematch follows."""
        sql = "SELECT ifnull(max(id), :series) FROM games WHERE series_id = :series AND id < :game"
        return int(await self._database.value(sql, {"series": rematch.series, "game": rematch.id}))

    async def boxes_by_mode(self, community_id: int, user_id: int) -> dict[str, int]:
        """Count the boxes that a player has finished, by the name of the mode."""
        rows = await self._database.report(
            f"""SELECT mode, boxes FROM totals
            WHERE guild_id = ? AND {ANY_MODE} AND period = 'all' AND user_id = ? AND boxes > 0""",
            (community_id, user_id),
        )
        return {row["mode"]: row["boxes"] for row in rows}

    async def recent_scores(
        self, community_id: int, mode: Mode, user_id: int, most: int
    ) -> list[int]:
        """Return the scores of a player's `most` latest boxes, oldest first."""
        rows = await self._database.report(
            """SELECT score FROM results
                WHERE user_id = ? AND guild_id = ? AND mode = ? AND score IS NOT NULL
            ORDER BY +game_id DESC, number DESC LIMIT ?""",
            (user_id, community_id, mode.name, most),
        )
        return [row["score"] for row in reversed(rows)]

    async def before(self, table: Table) -> dict[int, Record]:
        """Return, by user id, the record that each of a table's players had before this game."""
        rows = await self._database.lookup(
            """SELECT totals.user_id, boxes - count(own.score), points - ifnull(sum(own.score), 0),
                (
                SELECT score FROM results
                WHERE user_id = totals.user_id AND guild_id = :guild AND mode = :mode
                    AND score IS NOT NULL AND game_id != :game
                ORDER BY score LIMIT 1
            )
            FROM seats CROSS JOIN totals
                ON totals.guild_id = :guild AND totals.mode = :mode AND period = 'all'
                AND totals.user_id = seats.user_id
            LEFT JOIN results AS own ON own.game_id = :game AND +own.user_id = totals.user_id
            WHERE seats.game_id = :game GROUP BY seats.number""",
            {"game": table.id, "guild": table.community_id, "mode": table.game.rules.mode.name},
        )
        return {user_id: Record(*record) for user_id, *record in rows}
