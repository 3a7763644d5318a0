"""The large server, and the same one on the last day of a month, with puzzles."""

import logging
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from bot.storage import migrations
from bot.storage.files import upgrade
from tools.bench.history import History

MONTH_END = datetime.now(UTC).replace(day=1, hour=12) - timedelta(1)
"""The last one, as an upgrade works out the points of only those days that have really passed."""

_ADD_PUZZLES = """
    PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN;
    UPDATE dailies SET points = NULL WHERE day >= '{live}';
    INSERT OR IGNORE INTO unsettled_days (guild_id, day)
    SELECT guild_id, day FROM dailies WHERE day >= '{live}';
    INSERT INTO dailies (guild_id, day, user_id, kind, points, total)
    SELECT guild_id, day, user_id, 'puzzle', points, total * 10 + (points IS NULL) * (game_id % 10)
    FROM dailies;
    DELETE FROM seasons;
    INSERT INTO seasons (guild_id, period, user_id, points, played, puzzle_points, puzzles)
    SELECT guild_id, period, user_id, sum(points), count(*), sum(points) / 2, count(*) / 2 FROM (
        SELECT guild_id, substr(day, 1, 7) AS period, user_id, points FROM dailies
        UNION ALL SELECT guild_id, date(day, '-6 days', 'weekday 1'), user_id, points FROM dailies
    ) WHERE points GROUP BY 1, 2, 3;
    COMMIT;
"""


def history_of(times: float, ends: datetime | None = None) -> History:
    games, players, dailies = (round(usual * times) for usual in (100_000, 10_000, 3_000))
    return History(games, players, dailies_a_day=dailies, ends=ends.timestamp() if ends else None)


def add_puzzles(database: Path, live: date) -> None:
    """Bring it to format 3, and give each daily box a solved puzzle.

    Days from `live` on are not closed.
    """
    logging.getLogger(upgrade.__name__).setLevel(logging.ERROR)
    upgrade.bring_up_to_date(database, migrations.scripts()[:3])
    database.with_suffix(".db.format-1.backup").unlink()
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        db.executescript(_ADD_PUZZLES.format(live=live))
