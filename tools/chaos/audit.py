"""Compares the database with what players were shown, reading the stored moves without the bot's help."""

import re
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from fractions import Fraction
from typing import Any

from bot.game.review import review
from bot.game.rules import CLASSIC
from bot.storage.notation import read_boxes
from tools.chaos.club import Club, move_on, require
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE
from tools.wire.standin import answer


def _standing(line: str) -> frozenset[int]:
    flipped = re.findall(r":([\d+]+)", line)
    return frozenset(range(1, 10)) - {int(tile) for flip in flipped for tile in flip.split("+")}


class Audit:
    def __init__(self, club: Club) -> None:
        self._club, self._discord = club, club.discord
        self._moves: dict[int, str] = {}

    def query(self, sql: str) -> list[Any]:
        with closing(sqlite3.connect(f"{self._discord.database.as_uri()}?mode=ro", uri=True)) as db:
            return db.execute(sql).fetchall()

    def moves(self) -> None:
        """Nothing shown is lost, no click counted twice, and no saved move has changed."""
        saved = {row[0]: row[1:] for row in self.query("SELECT id, revision, phase, boxes FROM games")}
        for game, moves in self._moves.items():
            require(saved[game][2].startswith(moves), f"game {game} no longer begins {moves!r}")
        for game, (revision, phase, boxes) in saved.items():
            clicked = self._club.clicked.get(game, 0)
            require(phase == "closed" or revision <= clicked + 1, f"game {game} moved twice on one position")
            if game in self._club.clicked:  # one that nobody saw may yet be dropped
                self._moves[game] = boxes.rsplit("|", 2)[0]
        for message in self._discord.rest.messages.values():
            if again := buttons(message).get("Play again"):
                game = int(again.split(":")[1])
                require(saved[game][1] in ("finished", "closed"), f"game {game} lost its ending")
            elif move := move_on(message):
                revision, _, boxes = saved[move[0]]
                require(revision >= move[1], f"game {move[0]} lost a move that was shown")
                if revision == move[1] and player.flips(message):
                    line = boxes.splitlines()[-1]
                    roll = tuple(map(int, line.split("|")[0].split()[-1].split("+")))
                    shown = (player.standing(message), player.roll(message))
                    require(shown == (_standing(line), roll), f"game {move[0]} shows {shown}, not {line}")

    def screens_are_current(self) -> None:
        """Every table shows exactly its saved position."""
        saved = dict(self.query("SELECT id, revision FROM games"))
        for game, revision in filter(None, map(move_on, self._discord.rest.messages.values())):
            require(saved[game] == revision, f"game {game} shows revision {revision}, not {saved[game]}")

    async def all(self) -> str:
        """Finish every game and check everything. Returns how much was played."""
        await self._club.finish()
        self.moves()
        require(self.query("PRAGMA integrity_check") == [("ok",)], "the integrity check failed")
        tally = self._recount()
        self._check_totals(tally)
        await self._check_leaderboards(tally)
        require(not self._discord.rest.faults, self._discord.rest.faults)
        require("Traceback" not in self._discord.log, self._discord.log[-2000:])
        return f"{len(self._moves):,} games, {sum(each['boxes'] for each in tally.values()):,} boxes"

    def _recount(self) -> dict[int, Counter[str]]:
        seats = defaultdict(list)
        for game, user in self.query("SELECT game_id, user_id FROM seats ORDER BY game_id, number"):
            seats[game].append(user)
        tally: dict[int, Counter[str]] = defaultdict(Counter)
        for game, phase, boxes in self.query("SELECT id, phase, boxes FROM games"):
            totals, rolled, users = Counter[int](), False, seats[game]
            for number, line in enumerate(boxes.splitlines()):
                seat, (moves, ending, _), score = number % len(users), line.split("|"), sum(_standing(line))
                totals[seat] += score
                rolled |= bool(moves)
                if moves and ending and users[seat]:
                    lost = round(review(read_boxes(CLASSIC, line)[0]).choices * 1000)
                    tally[users[seat]].update(boxes=1, points=score, shuts=int(score == 0), given_away=lost)
            if phase == "finished" and sum(map(bool, users)) > 1 and rolled:
                lowest = min(totals.values())
                for seat, user in enumerate(users):
                    if user:
                        tally[user].update(games=1, wins=int(totals[seat] == lowest))
        return tally

    def _check_totals(self, tally: dict[int, Counter[str]]) -> None:
        columns = ("boxes", "points", "shuts", "given_away", "games", "wins")
        expected = {user: tuple(own[column] for column in columns) for user, own in tally.items()}
        for periods in ("all", "____-__", "____-__-__"):
            sums = ", ".join(f"sum({column})" for column in columns)
            rows = self.query(f"SELECT user_id, {sums} FROM totals WHERE period LIKE '{periods}' GROUP BY 1")
            require(
                {row[0]: row[1:] for row in rows} == expected, f"totals for {periods} differ from a recount"
            )

    async def _check_leaderboards(self, tally: dict[int, Counter[str]]) -> None:
        figures = {
            "average": ("points", 1),
            "skill": ("given_away", 1000),
            "wins": ("wins", 0),
            "shuts": ("shuts", 0),
        }
        for board, (column, unit) in figures.items():
            page = answer(await self._discord.slash(ALICE, "shutbox leaderboard", board=board))
            shown = text(page)
            while "Next" in buttons(page):
                page = answer(await self._discord.click(ALICE, page, "Next"))
                shown += text(page)
            listed = dict(re.findall(r"player(\d+) · ([\d.,]+)", shown.replace("*", "")))
            expected = {
                str(user % 100_000): f"{float(Fraction(own[column], own['boxes'] * unit)):.2f}"
                if unit
                else f"{own[column]:,}"
                for user, own in tally.items()
                if own["boxes" if unit else column]
            }
            require(listed == expected, f"the {board} board shows {listed}, and a recount gives {expected}")
