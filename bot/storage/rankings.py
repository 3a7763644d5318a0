"""Reads leaderboards and players' records."""

from bisect import bisect_left
from typing import NamedTuple

from bot.game.boards import PAGE_SIZE, Board, BoardLine, BoardQuery, Page
from bot.game.highlights import Record
from bot.game.rules import Mode
from bot.game.table import Table
from bot.storage._exclusions import VISIBLE, Exclusions
from bot.storage._names import Names
from bot.storage._records_before import RecordsBefore
from bot.storage._standings import DailyStandings
from bot.storage.database import Database
from bot.storage.ledger import THOUSANDTHS, period_key


class _Source(NamedTuple):
    """A board in SQL. The lowest `merit` is the best; its absolute value is what is shown."""

    rows: str
    merit: str
    out_of: str


class _Row(NamedTuple):
    user_id: int
    provisional: bool
    merit: float
    out_of: int
    name: str

    def line(self, rank: int | None) -> BoardLine:
        return BoardLine(
            None if self.provisional else rank, self.user_id, self.name, abs(self.merit), self.out_of
        )


_TOTALS = "totals WHERE guild_id = :guild AND mode = :mode AND period = :period"
_SOURCES = {
    Board.AVERAGE: _Source(f"{_TOTALS} AND boxes > 0", "1.0 * points / boxes", "boxes"),
    Board.WINS: _Source(f"{_TOTALS} AND wins > 0", "-wins", "games"),
    Board.SHUTS: _Source(f"{_TOTALS} AND shuts > 0", "-shuts", "boxes"),
    Board.SKILL: _Source(f"{_TOTALS} AND boxes > 0", f"1.0 * given_away / (boxes * {THOUSANDTHS})", "boxes"),
    Board.DAILY: _Source("dailies WHERE guild_id = :guild AND day = :day", "total", "1"),
}


def _listing(board: Board, visible: str = VISIBLE) -> str:
    rows, merit, out_of = _SOURCES[board]
    return f"""
        WITH board AS (
            SELECT user_id, {out_of} < {board.boxes_to_rank} AS provisional, {merit} AS merit,
                {out_of} AS out_of
            FROM {rows} AND {visible}
        )
    """


def _parameters(question: BoardQuery) -> dict[str, object]:
    period = period_key(question.period, question.today)
    return {
        "guild": question.guild_id,
        "mode": question.mode.name,
        "period": period,
        "day": str(question.span.first_day(question.today)),
    }


_COLUMNS = "user_id, provisional, merit, out_of"
_NAME = "ifnull((SELECT name FROM players WHERE user_id = listed.user_id AND guild_id = :guild), '')"


class Rankings:
    def __init__(
        self, database: Database, names: Names | None = None, exclusions: Exclusions | None = None
    ) -> None:
        """With no `names` it shows the stored ones. `exclusions` is not needed: each query reads them."""
        self._database, self._names = database, names or Names(database)
        self._before, self._daily = RecordsBefore(database), DailyStandings(database)

    async def page(self, question: BoardQuery, number: int, asker: int) -> Page:
        """Page `number`, from 1. A page past the end has no lines."""
        skipped = (number - 1) * PAGE_SIZE
        if question.board is Board.DAILY and not question.span.is_one_day:
            return await self._standings(question, number, asker)
        order = f"ORDER BY provisional, merit, out_of DESC, user_id LIMIT {PAGE_SIZE} OFFSET :n"
        listed, own = await self._select(question, order, skipped), await self._own(question, asker)
        players, ranks = await self._rank(question, [*listed[:1], *own])
        lines: list[BoardLine] = []
        for position, row in enumerate(listed):
            is_tie = position and row.merit == listed[position - 1].merit
            rank = lines[-1].rank if is_tie else skipped + position + 1 if position else ranks[0]
            lines.append(row.line(rank))
        return Page(number, players, lines, own[0].line(ranks[-1]) if own else None)

    async def line(self, question: BoardQuery, user_id: int) -> BoardLine | None:
        """One player's line, if the board lists them. An excluded player's has no rank."""
        if not (own := await self._own(question, user_id)):
            hidden = await self._select(question, "WHERE user_id = :n", user_id, visible="TRUE")
            return hidden[0].line(None) if hidden else None
        _, (rank,) = await self._rank(question, own)
        return own[0].line(rank)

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
        return await self._before.before(table)

    async def _standings(self, question: BoardQuery, number: int, asker: int) -> Page:
        """Points over several daily boxes."""
        guild_id = question.guild_id
        rows = await self._daily.between(guild_id, question.span.first_day(question.today), question.today)
        listed, own = rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], [r for r in rows if r[2] == asker]
        users = ", ".join(str(row[2]) for row in listed + own)
        sql = f"SELECT user_id, name FROM players WHERE guild_id = ? AND user_id IN ({users})"
        names = {row[0]: row[1] for row in await self._database.report(sql, (guild_id,))}

        def line(merit: int, days: int, user_id: int) -> BoardLine:
            name = self._names.newest(guild_id, user_id, names.get(user_id, ""))
            return BoardLine(bisect_left(rows, (merit,)) + 1, user_id, name, -merit, -days)

        return Page(number, len(rows), [line(*row) for row in listed], line(*own[0]) if own else None)

    async def _own(self, question: BoardQuery, user_id: int) -> list[_Row]:
        return await self._select(question, "WHERE user_id = :n", user_id)

    async def _select(self, question: BoardQuery, which: str, n: int, visible: str = VISIBLE) -> list[_Row]:
        rows = await self._database.report(
            f"""{_listing(question.board, visible)}
            SELECT {_COLUMNS}, {_NAME} FROM (SELECT {_COLUMNS} FROM board {which}) AS listed""",
            {**_parameters(question), "n": n},
        )
        return [
            row._replace(name=self._names.newest(question.guild_id, row.user_id, row.name))
            for row in map(_Row._make, rows)
        ]

    async def _rank(self, question: BoardQuery, rows: list[_Row]) -> tuple[int, list[int]]:
        """How many players the board lists, and the rank of each row, in one pass over it."""
        counts = "".join(f", total(merit < :m{n} AND NOT provisional)" for n in range(len(rows)))
        ((players, *ahead),) = await self._database.report(
            f"{_listing(question.board)} SELECT count(*){counts} FROM board",
            _parameters(question) | {f"m{n}": row.merit for n, row in enumerate(rows)},
        )
        return players, [int(count) + 1 for count in ahead]
