"""How the players stood before a game that is ending. All the games that end together share one query."""

import asyncio
from dataclasses import dataclass

from bot.game.highlights import Record
from bot.game.table import Table
from bot.storage.database import Database

_AT_ONCE = 16


@dataclass(eq=False)
class _Question:
    table: Table
    answer: dict[int, Record] | None = None


class RecordsBefore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Question] = []
        self._in_turn = asyncio.Lock()

    async def before(self, table: Table) -> dict[int, Record]:
        """Whoever is first in the queue asks for those behind them as well."""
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
            for value in (n, table.id, table.guild_id, table.game.rules.mode.name)
        ]
        # Padded to one size, as SQLite keeps each statement that it has compiled, and this one is large.
        rows = await self._database.lookup(_RECORDS, [*values, *[None] * (4 * _AT_ONCE - len(values))])
        for n, question in enumerate(questions):
            question.answer = {row[1]: Record(*row[2:]) for row in rows if row[0] == n}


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
    SELECT n, t.user_id, t.boxes - count(own.score), t.points - ifnull(sum(own.score), 0), (
        SELECT score FROM results
        WHERE user_id = t.user_id AND guild_id = guild AND mode = played
            AND score IS NOT NULL AND game_id != game
        ORDER BY score LIMIT 1
    )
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
