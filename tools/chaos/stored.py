"""Reads the stored games without the bot's help, and works out what should have been counted."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from bot.game.review import review
from bot.game.rules import CLASSIC
from bot.storage.notation import read_boxes

TILES = {"classic": 9, "thai": 9, "ten": 10, "twelve": 12}


def query(database: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute(sql).fetchall()


def standing(line: str, tiles: int = 9) -> frozenset[int]:
    flipped = re.findall(r":([\d+]+)", line)
    return frozenset(range(1, tiles + 1)) - {
        int(tile) for flip in flipped for tile in flip.split("+")
    }


class Seat(NamedTuple):
    user: int | None
    level: str | None
    absence: str | None


class Game(NamedTuple):
    id: int
    kind: str
    community: int
    phase: str
    party: int | None
    lines: list[str]
    seats: list[Seat]

    def total(self, seat: int) -> int:
        return sum(sum(standing(line)) for line in self.lines[seat :: len(self.seats)])

    @property
    def has_a_roll(self) -> bool:
        return any(line.split("|")[0] for line in self.lines)


class Recount:
    def __init__(self, database: Path) -> None:
        seats = defaultdict(list)
        sql = "SELECT game_id, user_id, level, absence FROM seats ORDER BY game_id, number"
        for game, *seat in query(database, sql):
            seats[game].append(Seat(*seat))
        sql = "SELECT id, kind, guild_id, phase, party_id, boxes FROM games"
        self.games = [
            Game._make((*row[:5], row[5].splitlines(), seats[row[0]]))
            for row in query(database, sql)
        ]
        self.parties: dict[int, list[Game]] = {
            party: []
            for (party,) in query(database, "SELECT id FROM parties WHERE stage = 'finished'")
        }
        """The entries of each party that was played to its end."""
        for game in self.games:
            if game.party in self.parties:
                self.parties[game.party].append(game)

    def winners(self, party: int) -> set[int | None]:
        entries = self.parties[party]
        best = min((entry.total(0) for entry in entries), default=0)
        has_rolls = any(entry.has_a_roll for entry in entries)
        return {entry.seats[0].user for entry in entries if has_rolls and entry.total(0) == best}

    def tally(self, reset_at: dict[int, int]) -> dict[tuple[int, int], Counter[str]]:
        """By community and player, leaving out the games from before each community's last
        reset.
        """
        tally: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        for game in self.games:
            if game.kind not in ("daily", "puzzle") and game.id > reset_at.get(game.community, 0):
                for seat, figures in (*_boxes(game), *self._wins(game)):
                    if user := game.seats[seat].user:
                        tally[game.community, user].update(figures)
        return tally

    def _wins(self, game: Game) -> Iterator[tuple[int, dict[str, int]]]:
        if game.phase != "finished" or not game.has_a_roll:
            return
        if (
            game.party in self.parties
            and sum(entry.has_a_roll for entry in self.parties[game.party]) > 1
        ):
            yield 0, {"games": 1, "wins": int(game.seats[0].user in self.winners(game.party))}
        if sum(not seat.level for seat in game.seats) > 1:
            totals = {
                n: game.total(n) for n, seat in enumerate(game.seats) if seat.absence != "forfeited"
            }
            for number in range(len(game.seats)):
                yield number, {"games": 1, "wins": int(totals.get(number) == min(totals.values()))}


def _boxes(game: Game) -> Iterator[tuple[int, dict[str, int]]]:
    for number, line in enumerate(game.lines):
        (moves, ending, _), score = line.split("|"), sum(standing(line))
        if moves and ending:
            lost = round(review(read_boxes(CLASSIC, line)[0]).choices * 1000)
            figures = {"boxes": 1, "points": score, "shuts": int(score == 0), "given_away": lost}
            yield number % len(game.seats), figures
