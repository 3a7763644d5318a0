"""What the command line reads from a database, whether or not a bot is running on it. These calls block."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from bot.game.calendar import DAY_SECONDS
from bot.storage import files, game_rows, party
from bot.storage.errors import UnusableDatabase, cause
from bot.storage.game_rows import SET_ASIDE, read_each
from bot.storage.sql import first_id_at


class Activity(NamedTuple):
    games_in_play: int
    players: list[int]
    """Today in UTC, over 7 days, and over 30."""
    games: list[int]
    stopped_posts: int
    """Servers whose daily post Discord has refused for good."""
    failing_messages: int
    """Posts and pings that are still due, and whose last try failed."""
    backed_up_at: int


def require_database(path: Path) -> int:
    """The format of a file that must be there, and sound."""
    if not (version := files.inspect(path)):
        raise UnusableDatabase(
            f"There is no database at {path}.\nRun this in the bot's folder, or set SHUTBOX_DATABASE."
        )
    return version


def activity(path: Path, now: float) -> Activity:
    """It does not check the file, which would take too long. It reads every format."""
    starts = (now - now % DAY_SECONDS, now - 7 * DAY_SECONDS, now - 30 * DAY_SECONDS)
    first_ids = list(map(first_id_at, starts))
    counts = "SELECT total(id >= ?1), total(id >= ?2), total(id >= ?3)"
    latest = "SELECT max(game_id) AS id FROM seats WHERE user_id IS NOT NULL GROUP BY user_id"
    try:
        files.require_own_log(path, path.stat())
        with closing(files.read_only(path)) as db:

            def row(sql: str, *parameters: object) -> list[int]:
                return [int(each) for each in db.execute(sql, parameters).fetchone()]

            (version,) = row("PRAGMA user_version")
            stopped = "SELECT count(*) FROM servers WHERE daily_refusal AND removed_at IS NULL"
            failing = "SELECT count(*) FROM outbox WHERE failed_at AND message_id IS NULL AND until > ?"
            return Activity(
                row("SELECT count(*) FROM games WHERE phase IN ('lobby', 'playing')")[0],
                row(f"{counts} FROM ({latest})", *first_ids),
                row(f"{counts} FROM games WHERE id >= ?3 AND phase != 'closed'", *first_ids),
                row(stopped)[0] if version >= 2 else 0,
                row(failing, now)[0] if version >= 3 else 0,
                row("SELECT total(value) FROM notes WHERE key = 'backed_up_at'")[0],
            )
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(f"Cannot read {path}: {cause(error)}.") from error


def unreadable_games(path: Path) -> list[int]:
    """The games and parties that the bot has set aside, or will at its next start."""
    with closing(files.read_only(path)) as db:
        marked = db.execute("SELECT id FROM games WHERE instr(phase, ?) = 1", (SET_ASIDE,)).fetchall()
        found = {game_id for (game_id,) in marked}
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version == len(files.migrations()):  # else it lacks columns
            found |= read_each(db.execute(game_rows.SELECT_LIVE), game_rows.read_table)[1].keys()
            found |= read_each(db.execute(party.SELECT_UNSHOWN), party.read_party)[1].keys()
    return sorted(found)


def next_game_id(path: Path, now: float) -> int:
    """Above every game so far, even if the clock is behind."""
    with closing(files.read_only(path)) as db:
        (newest,) = db.execute("SELECT ifnull(max(id), 0) FROM games").fetchone()
    return max(int(newest) + 1, first_id_at(now))


def is_erased(path: Path, request_id: int) -> bool:
    sql = "SELECT 1 FROM erasures WHERE card_id = ? AND done_at IS NOT NULL"
    with suppress(sqlite3.OperationalError), closing(files.read_only(path)) as db:  # it may be mid-upgrade
        return bool(db.execute(sql, (request_id,)).fetchall())
    return False
