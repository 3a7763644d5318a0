"""This module finds the stored games that cannot be read, for `shutbox check` to list."""

from contextlib import closing
from pathlib import Path

from bot.storage import game_rows, party
from bot.storage.files import upgrade
from bot.storage.game_rows import SET_ASIDE, read_each


def unreadable_games(path: Path) -> list[int]:
    """Return the ids of the games and parties that the bot has set aside, or will at its next
    start.
    """
    with closing(upgrade.as_newest(path)) as db:
        marked = db.execute("SELECT id FROM games WHERE instr(phase, ?) = 1", (SET_ASIDE,))
        found = {game_id for (game_id,) in marked}
        _, bad_games = read_each(db.execute(game_rows.SELECT_LIVE), game_rows.read_table)
        _, bad_parties = read_each(db.execute(party.SELECT_UNSHOWN), party.read_party)
    return sorted({*found, *bad_games, *bad_parties})
