"""This module reads the leaderboards: a page of one, or one player's row on it."""

from typing import NamedTuple

from bot.game.boards import PAGE_SIZE, Board, BoardQuery, BoardRow, Page
from bot.game.calendar import Span
from bot.game.daily import DAILY_GAMES
from bot.game.rules import Mode
from bot.storage.database import Database, Row
from bot.storage.exclusions import LISTED
from bot.storage.ledger import THOUSANDTHS, period_key
from bot.storage.players import Names
from bot.storage.seasons import Seasons


class _Source(NamedTuple):
    """A source describes one board in SQL."""

    rows: str
    """A table and a WHERE clause that more can be added to, with a row for each player."""
    merit: str
    """The lowest merit is the best. Its absolute value is the figure that is shown."""
    out_of: str
    """A second number, of which more breaks a tie in the order. Mostly it is the boxes played."""


_TOTALS = "totals WHERE guild_id = :guild AND mode = :mode AND period = :period"
_SOURCES = {
    Board.AVERAGE: _Source(f"{_TOTALS} AND boxes > 0", "1.0 * points / boxes", "boxes"),
    Board.WINS: _Source(f"{_TOTALS} AND wins > 0", "-wins", "games"),
    Board.SHUTS: _Source(f"{_TOTALS} AND shuts > 0", "-shuts", "boxes"),
    Board.SKILL: _Source(
        f"{_TOTALS} AND boxes > 0", f"1.0 * given_away / (boxes * {THOUSANDTHS})", "boxes"
    ),
    **{
        Board(kind): _Source(
            f"dailies WHERE guild_id = :guild AND day = :day AND kind = '{kind}'", "total", "1"
        )
        for kind in DAILY_GAMES
    },
}


_NAME = "ifnull((SELECT name FROM players WHERE user_id = {} AND guild_id = :guild), '')"

# The page's query gives three sorts of row, told apart by is_own: 0 for the page's players, 1 for
# the asker, and 2 for a last row whose `ahead` is the number of players. Provisional players, who
# have too few boxes for a rank, come after all the others.
#
# Sorting a whole board to find a late page is slow. So past page 1, players are first counted into
# about 256 bands of merit, scaled from a sample, and only the bands that the page touches are
# sorted. Counting who is ahead is slow too, so it is done only for the page's first row and for the
# asker.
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
        CASE WHEN needs_count THEN (
            SELECT count(*) FROM board WHERE merit < found.merit AND NOT provisional
        ) END AS ahead
    FROM (
        SELECT *, FALSE AS is_own, user_id = (SELECT user_id FROM listed LIMIT 1) AS needs_count
        FROM listed
        UNION ALL SELECT *, TRUE, TRUE FROM board WHERE user_id = :user
    ) AS found
    UNION ALL SELECT 2, 0, 0, 0, 0, '', count(*) FROM board
    ORDER BY is_own, provisional, merit, out_of DESC, user_id
"""


class Rankings:
    """This reads leaderboards. It uses `Database.report`, so that a large one holds up no move."""

    def __init__(self, database: Database, names: Names, seasons: Seasons) -> None:
        self._database = database
        self._names = names
        self._seasons = seasons

    async def page(self, question: BoardQuery, number: int, asker: int) -> Page:
        """Read page `number`, from 1, with the asker's own row. A page past the end is empty."""
        source, parameters = await self._source(question)
        enough = await self._enough(question.board, parameters)
        skipped = (number - 1) * PAGE_SIZE
        sql = _PAGE.format(
            **source._asdict(),
            size=PAGE_SIZE,
            visible=LISTED,
            name=_NAME.format("found.user_id"),
            band=_BAND,
        )
        parameters |= {"enough": enough, "skipped": skipped, "user": asker}
        *found, everyone = await self._database.report(sql, parameters)
        rows: list[BoardRow] = []
        for row in found:
            if row["ahead"] is not None:
                rank = row["ahead"] + 1
            elif abs(row["merit"]) != rows[-1].value:  # a tie keeps the rank of the row above
                rank = skipped + len(rows) + 1
            rows.append(self._row(question, row, None if row["provisional"] else rank, enough))
        own = rows.pop() if found and found[-1]["is_own"] else None
        return Page(number, everyone["ahead"], rows, own)

    async def row(self, question: BoardQuery, user_id: int) -> BoardRow | None:
        """Read one player's row, if they have one.

        It has no rank if they are excluded, or if nobody else is ranked to compare them with.
        """
        (rows, merit, out_of), parameters = await self._source(question)
        parameters["user"] = user_id
        found = await self._database.report(
            f"""SELECT user_id, {merit} AS merit, {out_of} AS out_of, {LISTED} AS is_visible,
                {_NAME.format(":user")} AS name FROM {rows} AND user_id = :user""",
            parameters,
        )
        if not found:
            return None
        (own,) = found
        enough = await self._enough(question.board, parameters)
        rank = None
        if own["is_visible"] and own["out_of"] >= enough:
            ((ahead, ranked),) = await self._database.report(
                f"""SELECT total({merit} < :own), count(*)
                FROM {rows} AND {out_of} >= :enough AND {LISTED}""",
                {**parameters, "own": own["merit"], "enough": enough},
            )
            if ranked > 1:
                rank = int(ahead) + 1
        return self._row(question, own, rank, enough)

    async def _source(self, question: BoardQuery) -> tuple[_Source, dict[str, object]]:
        """Return the board in SQL, and the parameters that it binds."""
        community_id, board, mode, period, today, span = question
        if board is Board.STANDINGS and span is Span.ALL_TIME:
            titles, parameters = self._seasons.titles(community_id, today)
            won = f"""(
                SELECT user_id, sum(is_week) AS weeks, sum(NOT is_week) AS months
                FROM {titles} GROUP BY user_id
            ) WHERE TRUE"""
            return _Source(won, "-weeks", "months"), parameters
        if board is Board.STANDINGS:
            sql, parameters = await self._seasons.standings(community_id, span.period, today, today)
            return _Source(f"{sql} WHERE TRUE", "-points", "played"), parameters
        return _SOURCES[board], {
            "guild": community_id,
            "mode": mode.name,
            "period": period_key(period, today),
            "day": str(span.first_day(today)),
        }

    def _row(self, question: BoardQuery, row: Row, rank: int | None, enough: int) -> BoardRow:
        name = self._names.newest(question.community_id, row["user_id"], row["name"])
        count = row["out_of"]
        return BoardRow(
            rank, row["user_id"], name, abs(row["merit"]), count, max(enough - count, 0)
        )

    async def scores(self, community_id: int, mode: Mode, user_id: int) -> dict[int, int]:
        """How many of a player's boxes ended on each score."""
        rows = await self._database.report(
            """SELECT score, count(*) AS times FROM results
            WHERE user_id = ? AND guild_id = ? AND mode = ? AND score IS NOT NULL GROUP BY score""",
            (user_id, community_id, mode.name),
        )
        return {row["score"]: row["times"] for row in rows}

    async def _enough(self, board: Board, parameters: dict[str, object]) -> int:
        """Return how many boxes a rank on this board takes."""
        if not board.boxes_to_rank:
            return 0
        sql = f"SELECT ifnull(max(boxes), 0) FROM {_TOTALS} AND {LISTED}"
        ((busiest,),) = await self._database.report(sql, parameters)
        return board.boxes_needed(busiest)
