"""This module writes out all that is stored about one player, as JSON for them to download.

Scripts read that JSON, so its keys do not change.
"""

import json
from collections.abc import AsyncGenerator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from bot.storage.database import Row, fetch, snapshot
from bot.storage.ledger import THOUSANDTHS
from bot.storage.sql import CHUNK


async def stream_player(database: Path, user_id: int) -> AsyncGenerator[str]:
    """Yield the JSON a piece at a time, with a line for each record.

    Ids are strings, as many readers round large numbers. No other player is named.
    """
    key = "A line per box: each roll:flip, then |how it ended|the score needed."
    yield f'{{"user_id": "{user_id}",\n"how_to_read_moves": "{key}"'
    async with snapshot(database) as db:
        for name, sql in _SECTIONS.items():
            yield f',\n"{name}": ['
            separator = "\n"
            async with db.execute(sql, (user_id,)) as cursor:
                while rows := await cursor.fetchmany(CHUNK):
                    yield separator + ",\n".join(
                        json.dumps(_written(r), ensure_ascii=False) for r in rows
                    )
                    separator = ",\n"
            yield "\n]"
    yield "}\n"


async def count_records(database: Path, user_id: int) -> dict[str, int]:
    """Count the records in each section that has any. The result is empty for an unknown id."""
    counts = {}
    async with snapshot(database) as db:
        for name, sql in _SECTIONS.items():
            ((counts[name],),) = await fetch(db, f"SELECT count(*) FROM ({sql})", (user_id,))
    return {name: count for name, count in counts.items() if count}


def _written(row: Row) -> dict[str, object]:
    record = {
        key: None if value is None else _as_written(key, value) for key, value in dict(row).items()
    }
    if "hints" in record:
        record["hints"] = len(json.loads(row["hints"] or "[]"))
    if "seats" in record:
        record["moves"] = row["moves"].splitlines()[record.pop("seat") :: record.pop("seats")]
    return record


def _as_written(key: str, value: Any) -> Any:
    if key in ("at", "ended_or_due_at"):
        return datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds")
    if key in ("won", "shared", "in_first_place", "has_solved_a_puzzle"):
        return bool(value)
    return str(value) if key.endswith("_id") else value


_SERVER = "guild_id AS server_id"
_RESULT = f"SELECT game_id, {_SERVER}, mode, at"
_DAILY = f"SELECT game_id, {_SERVER}, day, shared, points"
_SECTIONS = {
    "names": f"SELECT {_SERVER}, name FROM players WHERE user_id = ?",
    "hidden_from_boards": f"SELECT {_SERVER}, name FROM exclusions WHERE user_id = ?",
    "turns_played_up_to_five": (
        f"SELECT {_SERVER}, turns, has_solved AS has_solved_a_puzzle "
        "FROM newcomers WHERE user_id = ?"
    ),
    "boxes": f"""{_RESULT}, score, 1.0 * given_away / {THOUSANDTHS} AS given_away
        FROM results WHERE user_id = ? AND kind = 'box'""",
    "group_games": (
        f"{_RESULT}, won, rank AS place FROM results WHERE user_id = ? AND kind = 'game'"
    ),
    "dailies": f"{_DAILY}, total FROM dailies WHERE user_id = ? AND kind = 'daily'",
    "puzzles": f"""{_DAILY}, total AS seconds, tries, undos, hints
        FROM dailies LEFT JOIN (SELECT id, tries, undos, hints FROM games) ON id = game_id
        WHERE user_id = ? AND kind = 'puzzle'""",
    "months": f"""SELECT {_SERVER}, period AS month, points, points = (
            SELECT max(points) FROM seasons WHERE guild_id = own.guild_id AND period = own.period
            AND length(period) = 7
        ) AS in_first_place
        FROM (SELECT DISTINCT guild_id, substr(day, 1, 7) AS period, user_id FROM dailies
        WHERE user_id = ?)
        AS own JOIN seasons USING (guild_id, period, user_id)""",
    "parties_open": (
        f"SELECT id AS game_id, {_SERVER} FROM parties WHERE opener_id = ? AND NOT is_shown"
    ),
    "games": f"""SELECT game_id, {_SERVER}, channel_id, message_id, deadline AS ended_or_due_at,
        kind, mode,
            language, phase, name, roll_off, boxes AS moves, number AS seat,
            (SELECT count(*) FROM seats WHERE game_id = id) AS seats
        FROM seats JOIN games ON id = game_id WHERE user_id = ?""",
}
