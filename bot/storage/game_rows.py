"""This module turns a `Table` into its rows of `games` and `seats`, and back.

The columns come in four groups, so that a move writes only those that can have changed. Each group
has a function of the same name that gives a table's values for it.
"""

import json
import logging
from collections.abc import Callable, Iterable
from datetime import date
from fractions import Fraction
from itertools import groupby
from typing import TypeVar

from bot.game.game import Absence, Game, Level, Phase, Rules, Seat
from bot.game.results import Feat, Highlight
from bot.game.rules import MODES
from bot.game.table import Kind, Table, Venue
from bot.storage import notation
from bot.storage.database import Database, Row
from bot.storage.sql import Values

log = logging.getLogger(__name__)

_T = TypeVar("_T")

FIXED = (
    "id", "kind", "guild_id", "channel_id", "day", "venue", "series_id", "party_id", "language",
    "is_challenge",
)  # fmt: skip
RULES = ("mode", "rounds", "instant_win")
CHANGING = (
    "phase", "revision", "deadline", "message_id", "ping_at", "ping_id", "highlight", "boxes",
    "uncounted",
    "same_since", "usual",
)  # fmt: skip
PUZZLE = ("puzzle", "started_at", "tries", "undos", "hints")
ALL = FIXED + RULES + CHANGING + PUZZLE
SEAT = ("user_id", "name", "level", "absence", "roll_off")

SELECT = f"SELECT {', '.join(ALL + SEAT)} FROM games LEFT JOIN seats ON game_id = id"
SELECT_LIVE = f"{SELECT} WHERE phase IN ('lobby', 'playing') ORDER BY id, number"
SET_ASIDE = "unreadable:"
"""This prefix on a game's phase or a party's stage takes it out of play, and loses nothing."""


def fixed(table: Table) -> Values:
    where = (
        table.id,
        table.kind,
        table.community_id,
        table.channel_id,
        table.day and str(table.day),
    )
    follows = (table.series_id, table.party_id)
    return *where, table.venue, *follows, table.language, table.is_challenge


def rules(table: Table) -> Values:
    return table.game.rules.mode.name, table.game.rules.rounds, table.game.rules.instant_win


def changing(table: Table) -> Values:
    state = (str(table.game.phase), table.revision, table.deadline, table.message_id)
    highlight = table.highlight and f"{table.highlight.feat}:{table.highlight.seat}"
    play = (highlight, notation.write_boxes(table.game.boxes), table.uncounted, table.same_since)
    usual = None if table.usual is None else str(table.usual)
    return *state, table.ping_at, table.ping_id, *play, usual


def puzzle(table: Table) -> Values:
    solved = notation.write_puzzle(table.puzzle) if table.puzzle else None
    hints = json.dumps(table.hints) if table.hints else None
    return solved, table.started_at, table.tries, table.undos, hints


def seat(taken: Seat) -> Values:
    return (
        taken.user_id,
        taken.name,
        taken.level,
        taken.absence,
        notation.write_rolls(taken.roll_off),
    )


def read_table(rows: list[Row]) -> Table:
    """Build a table from the rows that `SELECT` gives for it, one for each seat."""
    row = {column: rows[0][column] for column in ALL}
    seats = tuple(_read_seat(each) for each in rows if each["name"] is not None)
    rules = Rules(MODES[row.pop("mode")], row.pop("rounds"), bool(row.pop("instant_win")))
    game = Game(
        rules, seats, Phase(row.pop("phase")), notation.read_boxes(rules.mode, row.pop("boxes"))
    )
    for column, read in _READERS.items():
        if row[column] is not None:
            row[column] = read(row[column])
    if row["puzzle"]:
        row["puzzle"] = notation.read_puzzle(rules.mode, row["puzzle"])
    row["hints"] = tuple(json.loads(row["hints"] or "[]"))
    return Table(game=game, community_id=row.pop("guild_id"), **row)


def _read_seat(row: Row) -> Seat:
    level = Level(row["level"]) if row["level"] else None
    absence = Absence(row["absence"]) if row["absence"] else None
    return Seat(row["user_id"], row["name"], level, absence, notation.read_rolls(row["roll_off"]))


def _read_highlight(text: str) -> Highlight:
    feat, number = text.split(":")
    return Highlight(Feat(feat), int(number))


_READERS: dict[str, Callable[[str], object]] = {
    "kind": Kind,
    "venue": Venue,
    "is_challenge": bool,
    "usual": Fraction,
    "day": date.fromisoformat,
    "highlight": _read_highlight,
}


def read_each(
    rows: Iterable[Row], read: Callable[[list[Row]], _T]
) -> tuple[list[_T], dict[int, str]]:
    """Group rows by id, and `read` each group. Return what was read, and by id why the rest failed.

    One unreadable game must not stop the bot.
    """
    readable = []
    faults = {}
    for key, group in groupby(rows, key=lambda row: row["id"]):
        try:
            readable.append(read(list(group)))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            faults[key] = repr(error)
    return readable, faults


async def set_aside(database: Database, table: str, column: str, faults: dict[int, str]) -> None:
    """Take games that could not be read out of play, by marking that column of their rows."""
    for game_id, fault in faults.items():
        log.error(
            "game %d: cannot be read (%s), so it is set aside. Its record is kept", game_id, fault
        )
        sql = (
            f"UPDATE {table} SET {column} = :mark || {column} "
            f"WHERE id = :id AND instr({column}, :mark) != 1"
        )
        await database.write(sql, {"mark": SET_ASIDE, "id": game_id})
