"""Reads leaderboards, and a player's line on them."""

from typing import NamedTuple

from bot.game.boards import PAGE_SIZE, Board, BoardLine, BoardQuery, Page
from bot.game.rules import Mode
from bot.storage.database import Database, Row
from bot.storage.exclusions import LISTED
from bot.storage.ledger import THOUSANDTHS, period_key
from bot.storage.players import Names
from bot.storage.seasons import STANDINGS, Seasons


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
    **{
        board: _Source(f"dailies WHERE guild_id = :guild AND day = :day AND kind = '{board}'", "total", "1")
        for board in (Board.DAILY, Board.PUZZLE)
    },
    Board.STANDINGS: _Source(f"{STANDINGS} WHERE TRUE", "-points", "played"),
}


_NAME = "ifnull((SELECT name FROM players WHERE user_id = {} AND guild_id = :guild), '')"

# The board is worked out once. Past page 1 it is counted into bands of merit, and only the page's are sorted.
# Of those asked for, only the first and the asker are ranked by counting.
_BAND = "(provisional << 60) + CAST(merit * (SELECT * FROM scale) AS INTEGER)"
_PAGE = """
    WITH board AS (
        SELECT user_id, {out_of} < :enough AS provisional, {merit} AS merit, {out_of} AS out_of
        FROM {rows} AND {visible}
    ),
    scale AS (SELECT 255.0 / max(max(abs(merit)), 1) FROM (SELECT merit FROM board LIMIT 500)),
    bands AS (SELECT {band} AS band, count(*) AS players FROM board GROUP BY 1),
    wanted AS (
        SELECT min(band) AS low, max(band) AS high, ifnull(min(so_far - players), 0) AS above
        FROM (SELECT *, sum(players) OVER (ORDER BY band) AS so_far FROM bands)
        WHERE so_far > :skipped AND so_far - players < :skipped + {size}
    ),
    listed AS (
        SELECT * FROM board
        WHERE :skipped = 0 OR {band} BETWEEN (SELECT low FROM wanted) AND (SELECT high FROM wanted)
        ORDER BY provisional, merit, out_of DESC, user_id
        LIMIT {size} OFFSET CASE WHEN :skipped THEN :skipped - (SELECT above FROM wanted) ELSE 0 END
    )
    SELECT is_own, provisional, merit, out_of, user_id, {name} AS name,
        CASE WHEN is_ranked THEN (
            SELECT count(*) FROM board WHERE merit < found.merit AND NOT provisional
        ) END AS ahead
    FROM (
        SELECT *, FALSE AS is_own, user_id = (SELECT user_id FROM listed LIMIT 1) AS is_ranked FROM listed
        UNION ALL SELECT *, TRUE, TRUE FROM board WHERE user_id = :user
    ) AS found
    UNION ALL SELECT 2, 0, 0, 0, 0, '', count(*) FROM board
    ORDER BY is_own, provisional, merit, out_of DESC, user_id
"""


class Rankings:
    def __init__(self, database: Database, names: Names, seasons: Seasons) -> None:
        self._database, self._names, self._seasons = database, names, seasons

    async def page(self, question: BoardQuery, number: int, asker: int) -> Page:
        """Page `number`, from 1. A page past the end has no lines."""
        enough, skipped = await self._enough(question), (number - 1) * PAGE_SIZE
        name = _NAME.format("found.user_id")
        sql = _PAGE.format(
            **_SOURCES[question.board]._asdict(), size=PAGE_SIZE, visible=LISTED, name=name, band=_BAND
        )
        parameters = {**await self._parameters(question), "enough": enough, "skipped": skipped, "user": asker}
        *found, everyone = await self._database.report(sql, parameters)
        lines: list[BoardLine] = []
        for row in found:
            if row["ahead"] is not None:
                rank = row["ahead"] + 1
            elif abs(row["merit"]) != lines[-1].value:
                rank = skipped + len(lines) + 1
            lines.append(self._line(question, row, None if row["provisional"] else rank, enough))
        own = lines.pop() if found and found[-1]["is_own"] else None
        return Page(number, everyone["ahead"], lines, own)

    async def line(self, question: BoardQuery, user_id: int) -> BoardLine | None:
        """One player's line, if the board lists them. An excluded player's has no rank."""
        rows, merit, out_of = _SOURCES[question.board]
        parameters = {**await self._parameters(question), "user": user_id}
        found = await self._database.report(
            f"""SELECT user_id, {merit} AS merit, {out_of} AS out_of, {LISTED} AS is_visible,
                {_NAME.format(":user")} AS name FROM {rows} AND user_id = :user""",
            parameters,
        )
        if not found:
            return None
        (own,), enough, rank = found, await self._enough(question), None
        if own["is_visible"] and own["out_of"] >= enough:
            ((rank,),) = await self._database.report(
                f"SELECT count(*) + 1 FROM {rows} AND {merit} < :own AND {out_of} >= :enough AND {LISTED}",
                {**parameters, "own": own["merit"], "enough": enough},
            )
        return self._line(question, own, rank, enough)

    async def _parameters(self, question: BoardQuery) -> dict[str, object]:
        community_id, board, mode, period, today, span = question
        if board is Board.STANDINGS:
            return await self._seasons.up_to_date(community_id, span.period, today, today)
        day = str(span.first_day(today))
        return {"guild": community_id, "mode": mode.name, "period": period_key(period, today), "day": day}

    def _line(self, question: BoardQuery, row: Row, rank: int | None, enough: int) -> BoardLine:
        name, count = self._names.newest(question.community_id, row["user_id"], row["name"]), row["out_of"]
        return BoardLine(rank, row["user_id"], name, abs(row["merit"]), count, max(enough - count, 0))

    async def scores(self, community_id: int, mode: Mode, user_id: int) -> dict[int, int]:
        """How many of a player's boxes ended on each score."""
        rows = await self._database.report(
            """SELECT score, count(*) AS times FROM results
            WHERE user_id = ? AND guild_id = ? AND mode = ? AND score IS NOT NULL GROUP BY score""",
            (user_id, community_id, mode.name),
        )
        return {row["score"]: row["times"] for row in rows}

    async def _enough(self, question: BoardQuery) -> int:
        """The boxes that a rank on this board takes."""
        if not question.board.boxes_to_rank:
            return 0
        sql = f"SELECT ifnull(max(boxes), 0) FROM {_TOTALS} AND boxes > 50 AND {LISTED}"
        ((busiest,),) = await self._database.report(sql, await self._parameters(question))
        return question.board.boxes_needed(busiest)
