"""The large servers, each on the last day of a month.

One can take many minutes to build, so it is kept in the system's temporary folder for the next run.
"""

import hashlib
import logging
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from bot.storage import migrations
from bot.storage.files import upgrade
from tools.bench import history as history_module
from tools.bench.contender import NO_TIMEOUTS
from tools.bench.history import History
from tools.wire import release
from tools.wire.standin import StandIn

CACHE = Path(tempfile.gettempdir()) / "shutbox-bench"
LONGEST_SECONDS = 3600
MONTH_END = datetime.combine(datetime.now(UTC).replace(day=1) - timedelta(1), time(12), UTC)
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


def year_of_dailies(players: int) -> History:
    """Everyone has played both daily games on every day of a year, and one game at a table."""
    return History(players, players, dailies_a_day=players, ends=MONTH_END.timestamp(), days=365)


def install(
    discord: StandIn, history: History, *, now: datetime = MONTH_END, is_release: bool = False
) -> None:
    """Give a stand-in this server's database and clock, for this tree or for the last release.

    Each daily box has a solved puzzle beside it. The days from `now` on are not closed.
    """
    version = release.LAST.format if is_release else len(migrations.scripts())
    discord.database.parent.mkdir(exist_ok=True)
    shutil.copyfile(_cached(history, now.date(), version), discord.database)
    if is_release:
        discord.command = release.command(release.LAST.unpack(discord.home / "release"))
    discord.set_clock(now.timestamp())
    discord.start_seconds = LONGEST_SECONDS


async def launch(discord: StandIn) -> None:
    """Start the bot with no backup and no time limit, so that it does only what it is asked."""
    await discord.launch(**NO_TIMEOUTS, SHUTBOX_BACKUPS="0")


def _cached(history: History, live: date, version: int) -> Path:
    """Return the database in this format. It is built again if what builds it has changed."""
    writer = Path(history_module.__file__).read_text("utf-8")
    recipe = repr((history, live, writer, _ADD_PUZZLES, migrations.scripts()[:version]))
    name = f"{history.players}-players-{history.days}-days-to-day-{live.day}-format-{version}"
    kept = CACHE / f"{name}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}.db"
    if kept.exists():
        return kept
    CACHE.mkdir(mode=0o700, exist_ok=True)
    for outdated in CACHE.glob(f"{name}-*.db"):
        outdated.unlink()
    logging.getLogger(upgrade.__name__).setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        database = Path(scratch) / "shutbox.db"
        if version > release.LAST.format:
            shutil.copyfile(_cached(history, live, release.LAST.format), database)
        else:
            print(f"  (building a database of {history.players:,} players in {CACHE})", flush=True)
            history.write(database)
            _add_puzzles(database, live)
        upgrade.bring_up_to_date(database, migrations.scripts()[:version])
        database.replace(kept)
    return kept


def _add_puzzles(database: Path, live: date) -> None:
    upgrade.bring_up_to_date(database, migrations.scripts()[:3])
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        db.executescript(_ADD_PUZZLES.format(live=live))
