"""Reads what is no leaderboard: records between players, and how they stood before a game."""

import asyncio
from dataclasses import dataclass

from bot.game.boards import TIED, HeadToHead
from bot.game.results import Record
from bot.game.rules import Mode
from bot.game.table import Table
from bot.storage.database import Database
from bot.storage.sql import ANY_MODE

WINNER = f"CASE count(*) WHEN 1 THEN min(user_id) ELSE {TIED} END"
"""Of one game, given the results of those who won it."""
_AT_ONCE = 16


@dataclass(eq=False)
class _Question:
    table: Table
    answer: dict[int, Record] | None = None


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Question] = []
        self._in_turn = asyncio.Lock()

    async def head_to_head(self, community_id: int, user_id: int, other_id: int) -> HeadToHead:
        """The better place wins. A game stored with no places is a tie if a bot won it."""
        lead = "ifnull(other.place - own.place, own.won - other.won)"
        (row,) = await self._database.lookup(
            f"""SELECT total({lead} > 0) AS wins, total({lead} < 0) AS losses, total({lead} = 0) AS ties
            FROM (
                SELECT game_id, won, place FROM results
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
        """The last of its series to be opened before it."""
        sql = "SELECT ifnull(max(id), :series) FROM games WHERE series_id = :series AND id < :game"
        return int(await self._database.value(sql, {"series": rematch.series, "game": rematch.id}))

    async def boxes_by_mode(self, community_id: int, user_id: int) -> dict[str, int]:
        rows = await self._database.report(
            f"""SELECT mode, boxes FROM totals
            WHERE guild_id = ? AND {ANY_MODE} AND period = 'all' AND user_id = ? AND boxes > 0""",
            (community_id, user_id),
        )
        return {row["mode"]: row["boxes"] for row in rows}

    async def recent_scores(self, community_id: int, mode: Mode, user_id: int, most: int) -> list[int]:
        """Oldest first."""
        rows = await self._database.report(
            """SELECT score FROM results WHERE user_id = ? AND guild_id = ? AND mode = ? AND score IS NOT NULL
            ORDER BY +game_id DESC, number DESC LIMIT ?""",
            (user_id, community_id, mode.name, most),
        )
        return [row["score"] for row in reversed(rows)]

    async def before(self, table: Table) -> dict[int, Record]:
        """The records of a table's players and of the outsiders who matter, less that game's own boxes.

        Games that end together share one query: whoever is first asks for those behind them as well.
        """
        self._waiting.append(question := _Question(table))
        try:
            async with self._in_turn:
                if question.answer is None:
                    await self._answer(self._waiting[:_AT_ONCE])
                return question.answer or {}
        finally:
            self._waiting.remove(question)

    async def _answer(self, questions: list[_Question]) -> None:
        values = [
            value
            for n, table in enumerate(each.table for each in questions)
            for value in (n, table.id, table.community_id, table.game.rules.mode.name)
        ]
        # Padded to one size, as SQLite keeps each statement that it has compiled, and this one is large.
        rows = await self._database.lookup(_RECORDS, [*values, *[None] * (4 * _AT_ONCE - len(values))])
        for n, question in enumerate(questions):
            question.answer = {
                r["user_id"]: Record(r["boxes"], r["points"], r["best"]) for r in rows if r["n"] == n
            }


# The 5, 50, 10 and 30 are those of `Board.boxes_needed`: SQLite uses a partial index only if it is spelt out.
_FIRST = """SELECT {} FROM totals AS other INDEXED BY totals_by_{}
    WHERE guild_id = guild AND mode = played AND period = 'all' AND {}
        AND NOT EXISTS (SELECT 1 FROM exclusions WHERE guild_id = guild AND user_id = other.user_id)
    ORDER BY {} LIMIT 1"""
_IS_OUTSIDER = "NOT EXISTS (SELECT 1 FROM seats WHERE game_id = game AND +user_id = other.user_id)"
_MOST_BOXES = _FIRST.format("boxes", "boxes", "boxes > 50", "boxes DESC")
_RANKED = f"boxes >= 5 AND boxes >= min((ifnull(({_MOST_BOXES}), 50) + 9) / 10 + {{}}, 30) AND {_IS_OUTSIDER}"
# The busiest outsider, and the best. This game can move what a rank takes by 1, so each case is covered.
_OUTSIDERS = [
    _FIRST.format("user_id", "boxes", f"boxes > 50 AND {_IS_OUTSIDER}", "boxes DESC"),
    *(_FIRST.format("user_id", "average", _RANKED.format(n), "1.0 * points / boxes") for n in (-1, 0, 1)),
]
_RECORDS = f"""
    WITH ending (n, game, guild, played) AS (VALUES {", ".join(["(?, ?, ?, ?)"] * _AT_ONCE)})
    SELECT n, t.user_id, t.boxes - count(own.score) AS boxes,
        t.points - ifnull(sum(own.score), 0) AS points, (
        SELECT score FROM results
        WHERE user_id = t.user_id AND guild_id = guild AND mode = played
            AND score IS NOT NULL AND game_id != game
        ORDER BY score LIMIT 1
    ) AS best
    FROM ending
    CROSS JOIN seats ON seats.game_id = game
    CROSS JOIN totals AS t
        ON t.guild_id = guild AND t.mode = played AND t.period = 'all' AND t.user_id = seats.user_id
    LEFT JOIN results AS own ON own.game_id = game AND +own.user_id = t.user_id
    GROUP BY n, seats.number
""" + "".join(
    f""" UNION ALL SELECT n, user_id, boxes, points, NULL FROM ending
    CROSS JOIN totals ON guild_id = guild AND mode = played AND period = 'all' AND user_id = ({outsider})"""
    for outsider in _OUTSIDERS
)
