"""Writes a large database in format 1, as the first release would have left a busy server's."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from bot.game import lobby, opponents, results, turns
from bot.game.game import Game, Level, Rules, Seat
from bot.storage import migrations, notation
from bot.storage.files import upgrade
from tools.dice import ScriptedDice
from tools.wire.payloads import ALICE, CHANNEL, GUILD, first_id_at

DAY, DISTINCT_GAMES = 86_400, 500

_GAME = """INSERT INTO games (id, kind, guild_id, channel_id, mode, rounds, instant_win, phase,
    revision,
    deadline, message_id, boxes) VALUES (?, 'public', ?, ?, 'classic', ?, 0, ?, 1, ?, 1, ?)"""
_SEAT = "INSERT INTO seats (game_id, number, user_id, name, roll_off) VALUES (?, ?, ?, ?, '')"
_RESULT = """INSERT INTO results
    (game_id, guild_id, mode, at, day, user_id, kind, number, score, given_away, won)
    VALUES (?, ?, 'classic', ?, ?, ?, ?, ?, ?, ?, ?)"""
_DAILY = "INSERT INTO dailies (guild_id, day, user_id, total) VALUES (?, ?, ?, ?)"
_PLAYERS = (
    "INSERT INTO players (user_id, guild_id, name) SELECT user_id, "
    "?, name FROM seats GROUP BY user_id"
)
_TOTALS = """INSERT INTO totals
    (guild_id, mode, period, user_id, boxes, points, shuts, given_away, games, wins)
    SELECT guild_id, mode, {period}, user_id, total(kind = 'box'), total(score), total(score = 0),
        total(given_away), total(kind = 'game'), total(won) FROM results GROUP BY 4, 3"""
_PERIODS = ("'all'", "substr(day, 1, 7)", "date(day, '-6 days', 'weekday 1')")


class History(NamedTuple):
    games: int
    players: int
    seats: int = 2
    rounds: int = 5
    dailies_a_day: int = 0
    lobbies: int = 0
    ends: float | None = None
    """If not now."""
    days: int = 60

    @property
    def boxes(self) -> int:
        return self.games * self.seats * self.rounds

    def write(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        upgrade.bring_up_to_date(path, migrations.scripts()[:1])
        dice, now = ScriptedDice(), self.ends or time.time()
        played = [self._play(dice) for _ in range(DISTINCT_GAMES)]
        with closing(sqlite3.connect(path)) as db:
            db.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = -500000")
            for number in range(1, self.games + 1):
                boxes, rows = dice.pick(played)
                at = now - self.days * DAY * (1 - number / self.games)
                gap, day = dice.pick(range(1, max(self.players, 2))), _day(at)
                users = [ALICE + (number + seat * gap) % self.players for seat in range(self.seats)]
                game = first_id_at(at)
                db.execute(_GAME, (game, GUILD, CHANNEL, self.rounds, "finished", at, boxes))
                db.executemany(
                    _SEAT, [(game, n, user, _name(user)) for n, user in enumerate(users)]
                )
                db.executemany(
                    _RESULT, [(game, GUILD, at, day, users[n], *row) for n, *row in rows]
                )
            db.execute(_PLAYERS, (GUILD,))
            for period in _PERIODS:
                db.execute(_TOTALS.format(period=period))
            db.executemany(_DAILY, self._dailies(dice, now))
            for number in range(self.games + 1, self.games + self.lobbies + 1):
                db.execute(_GAME, (number, GUILD, CHANNEL + number, 1, "lobby", now + 600, ""))
                db.execute(_SEAT, (number, 0, ALICE + number, _name(ALICE + number)))
            db.commit()

    def _dailies(self, dice: ScriptedDice, now: float) -> Iterator[tuple[int, str, int, int]]:
        for ago in range(self.days):
            day, first = _day(now - ago * DAY), ago * self.dailies_a_day
            for number in range(first, first + self.dailies_a_day):
                yield GUILD, day, ALICE + number % self.players, dice.pick(range(15, 60))

    def _play(self, dice: ScriptedDice) -> tuple[str, list[tuple[Any, ...]]]:
        """A game's moves, and for each of its results the seat and the rest of its row."""
        game = start = lobby.start(
            Game(Rules(rounds=self.rounds), (Seat(0), Seat(1))[: self.seats]), 0, dice
        )
        while not game.is_over:
            choose = opponents.strategy(dice.pick(list(Level)), dice)
            game = turns.play(game, opponents.play_out(game.box, choose, dice))
        return notation.write_boxes(game.boxes), [
            (
                each.number % self.seats,
                "box",
                each.number,
                each.score,
                round(each.given_away * 1000),
                None,
            )
            if isinstance(each, results.BoxResult)
            else (each.seat, "game", each.seat, None, None, each.won)
            for each in results.new_results(start, game)
        ]


def _name(user: int) -> str:
    return f"player{user - ALICE}"


def _day(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).date().isoformat()
