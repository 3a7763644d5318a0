"""What the command line reads from a database, whether or not a bot is running on it. These calls block."""

from contextlib import closing
from pathlib import Path

from bot.storage import _party, _rows, files, schema
from bot.storage._unreadable import SET_ASIDE, read_each


def unreadable_games(path: Path) -> list[int]:
    """The games and parties that the bot has set aside, or will at its next start."""
    with closing(files._read_only(path)) as db:
        marked = db.execute("SELECT id FROM games WHERE instr(phase, ?) = 1", (SET_ASIDE,)).fetchall()
        found = {game_id for (game_id,) in marked}
        if db.execute("PRAGMA user_version").fetchone() == (
            len(schema.migrations()),
        ):  # else it lacks columns
            found |= read_each(db.execute(_rows.SELECT_LIVE), _rows.read_table)[1].keys()
            found |= read_each(db.execute(_party.SELECT_UNSHOWN), _party.read_party)[1].keys()
    return sorted(found)
