"""Reads leaderboards and players' records."""

from typing import NamedTuple

from bot.game.boards import PAGE_SIZE, Board, Line, Page, Question
from bot.game.highlights import Record
from bot.game.rules import Mode
from bot.game.table import Table
from bot.storage.database import Database
from bot.storage.ledger import THOUSANDTHS, period_key


class _Source(NamedTuple):
    """A board in SQL. The lowest `merit` is the best; its absolute value is what is shown."""

    rows: str
    merit: str
    out_of: str


_TOTALS = "totals WHERE guild_id = :guild AND mode = :mode AND period = :period"
_SOURCES = {
    Board.AVERAGE: _Source(f"{_TOTALS} AND boxes > 0", "1.0 * points / boxes", "boxes"),
    Board.WINS: _Source(f"{_TOTALS} AND wins > 0", "-wins", "games"),
    Board.SHUTS: _Source(f"{_TOTALS} AND shuts > 0", "-shuts", "boxes"),
    Board.SKILL: _Source(f"{_TOTALS} AND boxes > 0", f"1.0 * given_away / (boxes * {THOUSANDTHS})", "boxes"),
    Board.DAILY: _Source("dailies WHERE guild_id = :guild AND day = :day", "total", "1"),
}


def _listing(board: Board) -> str:
    rows, merit, out_of = _SOURCES[board]
    return f"""
        WITH board AS (
            SELECT user_id, {out_of} < {board.boxes_to_rank} AS provisional, {merit} AS merit,
                {out_of} AS out_of
            FROM {rows}
        )
    """


def _parameters(question: Question) -> dict[str, object]:
    period = period_key(question.period, question.today)
    return {
        "guild": question.guild_id,
        "mode": question.mode.name,
        "period": period,
        "day": str(question.today),
    }


_NAME = "ifnull((SELECT name FROM players WHERE user_id = listed.user_id AND guild_id = :guild), '')"


class Rankings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(self, question: Question, number: int, asker: int) -> Page:
        """Page `number`, from 1. A page past the end has no lines."""
        rows = await self._database.report(
            f"""{_listing(question.board)}
            SELECT listed.*, {_NAME} FROM (
                SELECT * FROM board ORDER BY provisional, merit, out_of DESC, user_id LIMIT :size OFFSET :skip
            ) AS listed
            """,
            {**_parameters(question), "size": PAGE_SIZE, "skip": (skipped := (number - 1) * PAGE_SIZE)},
        )
        ahead, players = await self._count(question, rows[0][2] if rows else 0)
        lines, rank, previous = [], ahead + 1, None
        for position, (user_id, provisional, merit, out_of, name) in enumerate(rows, skipped + 1):
            if previous is not None and merit != previous:
                rank = position
            lines.append(Line(None if provisional else rank, user_id, name, abs(merit), out_of))
            previous = merit
        own = next((line for line in lines if line.user_id == asker), None)
        return Page(number, players, lines, own or await self.line(question, asker))

    async def line(self, question: Question, user_id: int) -> Line | None:
        """One player's line, if the board lists them."""
        rows = await self._database.report(
            f"{_listing(question.board)} SELECT listed.*, {_NAME} FROM board AS listed WHERE user_id = :user",
            {**_parameters(question), "user": user_id},
        )
        if not rows:
            return None
        _, provisional, merit, out_of, name = rows[0]
        rank = None if provisional else (await self._count(question, merit))[0] + 1
        return Line(rank, user_id, name, abs(merit), out_of)

    async def scores(self, guild_id: int, mode: Mode, user_id: int) -> dict[int, int]:
        """How many of a player's boxes ended on each score."""
        rows = await self._database.report(
            """SELECT score, count(*) FROM results
            WHERE user_id = ? AND guild_id = ? AND mode = ? AND score IS NOT NULL GROUP BY score""",
            (user_id, guild_id, mode.name),
        )
        return {row[0]: row[1] for row in rows}

    async def records_before(self, table: Table) -> dict[int, Record]:
        """The records of a table's players and of the best-ranked outsider, less that game's own boxes."""
        parameters = {"game": table.id, "guild": table.guild_id, "mode": table.game.rules.mode.name}
        rows = await self._database.lookup(_RECORDS_BEFORE, parameters)
        return {user_id: Record(*record) for user_id, *record in rows}

    async def _count(self, question: Question, merit: float) -> tuple[int, int]:
        """How many ranked players are ahead of `merit`, and how many players are listed."""
        ((ahead, players),) = await self._database.report(
            f"""{_listing(question.board)}
            SELECT total(merit < :merit AND NOT provisional), count(*) FROM board""",
            {**_parameters(question), "merit": merit},
        )
        return int(ahead), players


_RECORDS_BEFORE = """
    SELECT t.user_id, t.boxes - count(own.score), t.points - ifnull(sum(own.score), 0), (
        SELECT score FROM results
        WHERE user_id = t.user_id AND guild_id = :guild AND mode = :mode
            AND score IS NOT NULL AND game_id != :game
        ORDER BY score LIMIT 1
    )
    FROM seats
    CROSS JOIN totals AS t
        ON t.guild_id = :guild AND t.mode = :mode AND t.period = 'all' AND t.user_id = seats.user_id
    LEFT JOIN results AS own ON own.game_id = :game AND +own.user_id = t.user_id
    WHERE seats.game_id = :game
    GROUP BY seats.number
    UNION ALL
    SELECT * FROM (
        SELECT user_id, boxes, points, NULL FROM totals INDEXED BY totals_by_average
        WHERE guild_id = :guild AND mode = :mode AND period = 'all' AND boxes >= 5
            AND NOT EXISTS (SELECT 1 FROM seats WHERE game_id = :game AND +seats.user_id = totals.user_id)
        ORDER BY 1.0 * points / boxes LIMIT 1
    )
"""
