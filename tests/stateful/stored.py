"""What the database holds after a step, read by SQL alone."""

import sqlite3
from contextlib import closing
from types import SimpleNamespace

from bot.ui.buttons import ConfirmDelete, ConfirmReset
from tools import recount


def _named(cursor, row):
    return SimpleNamespace(
        **dict(zip([column[0] for column in cursor.description], row, strict=True))
    )


class Stored:
    def __init__(self, club):
        self._club, self._erasures = club, set()
        self.games, self.parties = {}, []
        self.deleted, self.cleared = None, set()
        """Who deleted their data in this step, and whose results a reset cleared in it."""
        self._void = set()
        """The (game or party, player) pairs that a reset has cleared."""

    def read(self, pressed):
        database = self._club.world.settings.database
        self.games = recount.read_games(database)
        with closing(sqlite3.connect(database)) as db:
            rows = db.execute(f"SELECT game_id, {', '.join(recount.Daily._fields)} FROM dailies")
            self.dailies = {game_id: recount.Daily(*rest) for game_id, *rest in rows}
            erasures = set(db.execute("SELECT card_id FROM erasures"))
            db.row_factory = _named
            self.parties = db.execute("SELECT * FROM parties").fetchall()
        self.deleted, self.cleared = None, set()
        if erasures - self._erasures:
            self._note_erasure(pressed)
        self._erasures = erasures

    def counts(self, game, user_id):
        """Whether a game counts for a player, which it does unless a reset has cleared it."""
        return self._void.isdisjoint({(game.id, user_id), (game.party_id, user_id)})

    def _note_erasure(self, pressed):
        assert isinstance(pressed, ConfirmReset | ConfirmDelete), "something was erased unasked"
        self._club.seen["erasure"] += 1
        if isinstance(pressed, ConfirmDelete):
            self.deleted = pressed.owner
            seated = [seat.user_id for game in self.games.values() for seat in game.seats]
            assert self.deleted not in seated, "a deleted player is still seated"
            return
        self.cleared = (
            {pressed.player} if pressed.player else {each.id for each in self._club.people}
        )
        begun = [game.id for game in self.games.values() if game.phase != "lobby"]
        if not pressed.player:
            begun += [party.id for party in self.parties]
        self._void |= {(each, user_id) for each in begun for user_id in self.cleared}
