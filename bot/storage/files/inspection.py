"""These functions read facts for the command line, whether or not a bot is running.

They only read, so they need no lock.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from bot.game.calendar import DAY_SECONDS
from bot.storage.errors import UnusableDatabase, cause
from bot.storage.files import checking, upgrade
from bot.storage.sql import first_id_at


class Activity(NamedTuple):
    """Activity is what `shutbox status` reports from the database."""

    games_in_play: int
    players: list[int]
    """How many played today in UTC, in the last 7 days, and in the last 30."""
    games: list[int]
    """How many games were opened in the same three spans."""
    stopped_posts: int
    """Servers whose daily post is on, but whose channel for it has been deleted."""
    failing_messages: int
    """Posts and pings that are still due, and whose last try failed."""
    backed_up_at: int


def require_database(path: Path) -> int:
    """Return the format of a database, or raise `UnusableDatabase` if it is missing or unsound."""
    if not (version := checking.inspect(path)):
        raise UnusableDatabase(
            f"There is no database at {path}.\nRun this in the bot's folder, or set "
            "SHUTBOX_DATABASE."
        )
    return version


def activity(path: Path, now: float) -> Activity:
    """Count recent play. The file is not checked for damage, as that would take too long."""
    starts = (now - now % DAY_SECONDS, now - 7 * DAY_SECONDS, now - 30 * DAY_SECONDS)
    first_ids = list(map(first_id_at, starts))
    counts = "SELECT total(id >= ?1), total(id >= ?2), total(id >= ?3)"
    latest = "SELECT max(game_id) AS id FROM seats WHERE user_id IS NOT NULL GROUP BY user_id"
    try:
        checking.require_own_log(path, path.stat())
        with closing(upgrade.as_newest(path)) as db:

            def row(sql: str, *parameters: object) -> list[int]:
                return [int(each) for each in db.execute(sql, parameters).fetchone()]

            stopped = (
                "SELECT count(*) FROM servers "
                "WHERE daily_post AND daily_channel IS NULL AND removed_at IS NULL"
            )
            failing = (
                "SELECT count(*) FROM outbox WHERE failed_at AND message_id IS NULL AND until > ?"
            )
            return Activity(
                row("SELECT count(*) FROM games WHERE phase IN ('lobby', 'playing')")[0],
                row(f"{counts} FROM ({latest})", *first_ids),
                row(f"{counts} FROM games WHERE id >= ?3 AND phase != 'closed'", *first_ids),
                row(stopped)[0],
                row(failing, now)[0],
                row("SELECT total(value) FROM notes WHERE key = 'backed_up_at'")[0],
            )
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(f"Cannot read {path}: {cause(error)}.") from error


def next_game_id(path: Path, now: float) -> int:
    """Return an id above that of every game so far, even if the clock is behind."""
    with closing(checking.read_only(path)) as db:
        (newest,) = db.execute("SELECT ifnull(max(id), 0) FROM games").fetchone()
    return max(int(newest) + 1, first_id_at(now))


def is_erased(path: Path, request_id: int) -> bool:
    """Whether the bot has finished the deletion with this id."""
    sql = "SELECT 1 FROM erasures WHERE card_id = ? AND done_at IS NOT NULL"
    # The database may be in the middle of an upgrade.
    with (
        suppress(sqlite3.OperationalError),
        closing(checking.read_only(path)) as db,
    ):
        return bool(db.execute(sql, (request_id,)).fetchall())
    return False
