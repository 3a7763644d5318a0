"""This module reads players' records that are not leaderboards, such as wins against each other."""

from collections import Counter
from itertools import groupby

from bot.game.boards import TIED, HeadToHead
from bot.game.results import Record
from bot.game.rules import Mode
from bot.game.table import Table
from bot.storage.database import Database
from bot.storage.sql import ANY_MODE

# Bots are ignored in a tally, so a game goes to the person with the best rank. One that was stored
# with no ranks goes to its winner, and is a tie between the people if a bot won it.
_RANK = "ifnull(rank, NOT won)"
_PEOPLE = "(SELECT count(*) FROM seats WHERE game_id = own.game_id AND level IS NULL)"
_UP_TO = """(:game IS NULL OR (at, game_id) <= (
    ifnull((SELECT max(at) FROM results WHERE game_id = :game AND kind = 'game'), :ended), :game
))"""
"""This leaves out the games that ended after `:game`, so that an old result keeps its tally."""


class Records:
    """This answers questions about particular players and games, for result cards and stats."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def head_to_head(
        self, community_id: int, user_id: int, other_id: int, up_to: Table | None = None
    ) -> HeadToHead:
        """Count one person's games against one other: all of them, or those `up_to` this one."""
        (row,) = await self._database.lookup(
            f"""SELECT total(own_rank < {_RANK}), total(own_rank > {_RANK}),
                total(own_rank = {_RANK})
            FROM (
                SELECT game_id, {_RANK} AS own_rank FROM results
                WHERE user_id = :user AND guild_id = :guild AND {ANY_MODE} AND score IS NULL
                    AND {_UP_TO}
            ) AS own
            CROSS JOIN results AS other
                ON other.game_id = own.game_id AND other.kind = 'game' AND +other.user_id = :other
            WHERE {_PEOPLE} = 2""",
            {"guild": community_id, "user": user_id, "other": other_id, **_ending(up_to)},
        )
        return HeadToHead(*map(int, row))

    async def wins_in_series(self, table: Table) -> dict[int, int]:
        """Count each person's wins in a table's series, up to that table. Ties are under `TIED`."""
        rows = await self._database.lookup(
            f"""SELECT game_id, user_id, won, {_RANK} AS rank, {_PEOPLE} AS people
            FROM results AS own WHERE kind = 'game' AND {_UP_TO}
                AND game_id IN (SELECT id FROM games WHERE series_id = :series UNION SELECT :series)
            ORDER BY game_id, 4""",
            {"series": table.series, **_ending(table)},
        )
        wins = Counter[int]()
        for _, results in groupby(rows, key=lambda row: row["game_id"]):
            best, *rest = results
            # If someone's result has been erased, the best that is left may have lost to them.
            if best["won"] or 1 + len(rest) == best["people"]:
                is_tied = rest and rest[0]["rank"] == best["rank"]
                wins[TIED if is_tied else best["user_id"]] += 1
        return dict(wins)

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


def _ending(table: Table | None) -> dict[str, object]:
    """Return the parameters of `_UP_TO`. A game that has yet to end leaves nothing out."""
    if table is None or not table.game.is_over:
        return {"game": None, "ended": None}
    return {"game": table.id, "ended": table.deadline}
