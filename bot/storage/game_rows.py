"""A table as its row of `games` and its rows of `seats`."""

from collections.abc import Callable
from datetime import date
from fractions import Fraction

from bot.game.game import Absence, Game, Level, Phase, Rules, Seat
from bot.game.highlights import Feat, Highlight
from bot.game.place import Venue
from bot.game.rules import MODES
from bot.game.table import Kind, Table
from bot.storage import notation
from bot.storage.database import Row

FIXED = (
    "id",
    "kind",
    "guild_id",
    "channel_id",
    "day",
    "mode",
    "rounds",
    "instant_win",
    "venue",
    "series_id",
    "party_id",
    "language",
    "is_challenge",
    "started_at",
)
CHANGING = (
    "phase",
    "revision",
    "deadline",
    "message_id",
    "ping_at",
    "ping_id",
    "highlight",
    "boxes",
    "uncounted",
    "same_since",
    "usual",
    "tries",
)
SEAT = ("user_id", "name", "level", "absence", "roll_off")

SELECT = f"SELECT {', '.join(FIXED + CHANGING + SEAT)} FROM games LEFT JOIN seats ON game_id = id"
SELECT_LIVE = f"{SELECT} WHERE phase IN ('lobby', 'playing') ORDER BY id, number"


def fixed(table: Table) -> Row:
    rules, day = table.game.rules, table.day and table.day.isoformat()
    where = (table.id, table.kind.value, table.guild_id, table.channel_id, day)
    return (
        *where,
        rules.mode.name,
        rules.rounds,
        rules.instant_win,
        table.venue.value,
        table.series_id,
        table.party_id,
        table.language,
        table.is_challenge,
        table.started_at,
    )


def changing(table: Table) -> Row:
    highlight = table.highlight and f"{table.highlight.feat}:{table.highlight.seat}"
    state = (str(table.game.phase), table.revision, table.deadline, table.message_id)
    return (
        *state,
        table.ping_at,
        table.ping_id,
        highlight,
        notation.write_boxes(table.game.boxes),
        table.uncounted,
        table.same_since,
        None if table.usual is None else str(table.usual),
        table.tries,
    )


def seat(taken: Seat) -> Row:
    return (taken.user_id, taken.name, taken.level, taken.absence, notation.write_rolls(taken.roll_off))


def read_table(rows: list[Row]) -> Table:
    """Build a table from the rows that `SELECT` gives for it, one for each seat."""
    row = dict(zip(FIXED + CHANGING, rows[0], strict=False))
    seats = tuple(
        Seat(user_id, name, level and Level(level), absence and Absence(absence), notation.read_rolls(rolls))
        for user_id, name, level, absence, rolls in (each[-len(SEAT) :] for each in rows)
        if name is not None
    )
    rules = Rules(MODES[row.pop("mode")], row.pop("rounds"), bool(row.pop("instant_win")))
    game = Game(rules, seats, Phase(row.pop("phase")), notation.read_boxes(rules.mode, row.pop("boxes")))
    for column, read in _READERS.items():
        row[column] = row[column] and read(row[column])
    return Table(game=game, is_challenge=bool(row.pop("is_challenge")), **row)


def _read_highlight(text: str) -> Highlight:
    feat, number = text.split(":")
    return Highlight(Feat(feat), int(number))


_READERS: dict[str, Callable[[str], object]] = {
    "kind": Kind,
    "venue": Venue,
    "usual": Fraction,
    "day": date.fromisoformat,
    "highlight": _read_highlight,
}
