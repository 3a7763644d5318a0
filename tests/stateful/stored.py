"""What the database holds after a step, read by SQL alone."""

import sqlite3
from contextlib import closing
from types import SimpleNamespace

from bot.ui.buttons import ConfirmDelete, ConfirmReset
from tests.stateful import referee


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
        with closing(sqlite3.connect(self._club.world.settings.database)) as db:
            self.results = db.execute(
                "SELECT game_id, kind, number, user_id, mode, coalesce(score, won) FROM results"
            ).fetchall()
            self.totals = db.execute(
                "SELECT user_id, mode, boxes, points, shuts, games, wins FROM totals WHERE "
                "period = 'all'"
            ).fetchall()
            self.dailies = db.execute(
                "SELECT game_id, user_id, kind, day, total FROM dailies"
            ).fetchall()
            erasures = set(db.execute("SELECT card_id FROM erasures"))
            db.row_factory = _named
            self.games = {game.id: game for game in db.execute("SELECT * FROM games")}
            for game in self.games.values():
                game.seats, game.boxes = (
                    [],
                    [referee.read_box(game.mode, x) for x in game.boxes.splitlines()],
                )
            for seat in db.execute("SELECT * FROM seats ORDER BY game_id, number"):
                self.games[seat.game_id].seats.append(seat)
            self.parties = db.execute("SELECT * FROM parties").fetchall()
        self.deleted, self.cleared = None, set()
        if erasures - self._erasures:
            self._note_erasure(pressed)
        self._erasures = erasures

    def counted(self, game):
        """By seat, the people for whom a game counts."""
        return {
            seat.number: seat.user_id
            for seat in game.seats
            if seat.user_id
            and not {(game.id, seat.user_id), (game.party_id, seat.user_id)} & self._void
        }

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
        begun += [] if pressed.player else [party.id for party in self.parties]
        self._void |= {(each, user_id) for each in begun for user_id in self.cleared}
