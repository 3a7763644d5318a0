"""This module works out from the stored moves what the leaderboards and standings should hold.

It is docs/playing.md, read afresh, and both the fault runs and the stateful test hold the bot to
it. It uses none of the bot's SQL or rules. Only the cost of a box's mistakes comes from the bot, as
that needs the solver.
"""

import json
import sqlite3
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from bot.game.review import review
from bot.game.rules import MODES
from bot.storage.notation import read_boxes
from tools.stored import query

AT_A_TABLE = ("public", "relaxed")
DAILY_KINDS = ("daily", "puzzle")
HINT_SECONDS = 30
AFTER_MIDNIGHT_SECONDS = 3600
_TILES = {"ten": 10, "twelve": 12}
_DAYS_IN_A_WEEKS_POINTS = 4


# Boxes and games


class Box(NamedTuple):
    line: str
    """This is the box as it is stored, in the notation of bot/storage/notation.py."""
    rolls: list[list[int]]
    standing: frozenset[int]
    score: int
    is_over: bool


class Seat(NamedTuple):
    number: int
    user_id: int | None
    name: str
    level: str | None
    absence: str | None


@dataclass
class Game:
    """A game is a row of `games`, with its seats, and with its moves replayed."""

    id: int
    kind: str
    guild_id: int
    channel_id: int
    message_id: int | None
    party_id: int | None
    day: str | None
    mode: str
    rounds: int
    instant_win: int
    is_challenge: int
    phase: str
    hints: str | None
    seats: list[Seat]
    boxes: list[Box]

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.level]

    @property
    def seconds_for_hints(self) -> int:
        return HINT_SECONDS * len(json.loads(self.hints or "[]"))

    @property
    def has_a_roll(self) -> bool:
        return any(box.rolls for box in self.boxes)

    def total(self, seat: int = 0) -> int:
        return sum(box.score for box in self.boxes[seat :: len(self.seats)])


def read_games(database: Path) -> dict[int, Game]:
    """Read every game, by id. The database must have the newest format."""
    seats = defaultdict(list)
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
        db.execute("BEGIN")  # A running bot must not change anything between the two reads.
        for game_id, *seat in db.execute(
            f"SELECT game_id, {', '.join(Seat._fields)} FROM seats ORDER BY game_id, number"
        ):
            seats[game_id].append(Seat(*seat))
        db.row_factory = sqlite3.Row
        rows = db.execute(
            """SELECT id, kind, guild_id, channel_id, message_id, party_id, day, mode, rounds,
                instant_win, is_challenge, phase, hints, boxes FROM games"""
        ).fetchall()
    games = {}
    for row in map(dict, rows):
        boxes = [read_box(row["mode"], line) for line in row.pop("boxes").splitlines()]
        games[row["id"]] = Game(**row, seats=seats[row["id"]], boxes=boxes)
    return games


@cache
def read_box(mode: str, line: str) -> Box:
    """Replay a stored box, and raise `AssertionError` if it breaks the rules."""
    moves, ending, _ = line.split("|")
    tiles = frozenset(range(1, _TILES.get(mode, 9) + 1))
    rolls = []
    for move in moves.split():
        roll, _, flip = move.partition(":")
        dice = _numbers(roll)
        rolls.append(dice)
        if len(dice) == 1 and (mode == "thai" or max(tiles) > 6):
            raise AssertionError(f"one die was rolled too soon in {line}")
        if flipped := frozenset(_numbers(flip)):
            if flipped not in flips(mode, tiles, dice):
                raise AssertionError(f"a flip does not fit in {line}")
            tiles -= flipped
    if ending == "stuck" and flips(mode, tiles, rolls[-1]):
        raise AssertionError(f"something still fits in {line}")
    if ending == "shut" and tiles:
        raise AssertionError(f"tiles are still open in {line}")
    return Box(line, rolls, tiles, _score(mode, tiles), bool(ending))


def flips(mode: str, tiles: Collection[int], dice: Sequence[int]) -> list[frozenset[int]]:
    """List the sets of open tiles that a roll may flip."""
    if mode == "thai":
        return [frozenset([tile]) for tile in sorted(tiles) if tile in (*dice, sum(dice))]
    choices = (some for size in range(1, 5) for some in combinations(sorted(tiles), size))
    return [frozenset(some) for some in choices if sum(some) == sum(dice)]


def _numbers(text: str) -> list[int]:
    return [int(each) for each in text.split("+") if each]


def _score(mode: str, tiles: Collection[int]) -> int:
    if mode == "missionary":
        return len(tiles)
    if mode == "digital":
        return int("".join(map(str, sorted(tiles))) or 0)
    return sum(tiles)


@cache
def _given_away(mode: str, line: str) -> int:
    (box,) = read_boxes(MODES[mode], line)
    return round(review(box).choices * 1000)


# Who won


def table_winners(game: Game) -> set[int]:
    """Return the seats that won a game at a table. If nobody rolled, nobody did."""
    if game.phase != "finished" or not game.has_a_roll:
        return set()
    if game.instant_win:
        for number, box in enumerate(game.boxes):
            if not box.standing:
                return {number % len(game.seats)}
    rolled = {number % len(game.seats) for number, box in enumerate(game.boxes) if box.rolls}
    stayed = {seat.number for seat in game.seats if seat.absence != "forfeited"}
    totals = {seat: game.total(seat) for seat in rolled & stayed or stayed}
    return {seat for seat, total in totals.items() if total == min(totals.values())}


class PartyOutcome(NamedTuple):
    winners: list[Seat]
    """These are the people to whom the scoreboard gives the trophy."""
    wins: dict[int, bool]
    """This says whether each entry won, by its game's id. It is empty unless two people played."""
    scores: list[int]
    """These are the scores that hold a rank, the best first."""


def party_outcome(entries: Iterable[Game], excluded: Collection[int] = ()) -> PartyOutcome:
    """Judge a finished party by its entries, and by who was excluded when it ended.

    Someone who is excluded or has deleted their data by then has no rank, even if the exclusion is
    undone. They still make it a contest.
    """
    # A deletion in mid-play closes an entry and wipes its boxes.
    played = [each for each in entries if each.has_a_roll or each.phase == "closed"]
    finished = [each for each in played if each.phase == "finished" and each.seats[0].user_id]
    ranked = [each for each in finished if each.seats[0].user_id not in excluded]
    scores = sorted(each.total() for each in ranked)
    if not ranked or len(played) < 2:
        return PartyOutcome([], {}, scores)
    winners = [each.seats[0] for each in ranked if each.total() == scores[0]]
    return PartyOutcome(winners, {each.id: each.total() == scores[0] for each in ranked}, scores)


# Leaderboards


class Result(NamedTuple):
    """A result is a finished box, or a win or a loss. It mirrors a row of `results`."""

    game_id: int
    kind: str
    number: int
    guild_id: int
    user_id: int
    mode: str
    score: int | None = None
    given_away: int | None = None
    won: bool | None = None


class Total(NamedTuple):
    """A total sums up some of a player's results. It mirrors a row of `totals`."""

    boxes: int
    points: int
    shuts: int
    given_away: int
    games: int
    wins: int


def results(
    games: Iterable[Game], party_wins: Mapping[int, bool], counts: Callable[[Game, int], bool]
) -> set[Result]:
    """Work out every result that these games should have put on the leaderboards.

    `party_wins` joins the `wins` of every finished party. `counts` says whether a game still counts
    for a player, which it does not after a reset.
    """
    found = set()
    for game in games:
        if game.kind not in (*AT_A_TABLE, "party"):
            continue
        winners = table_winners(game)
        for seat in game.seats:
            if not (seat.user_id and counts(game, seat.user_id)):
                continue
            whose = (game.guild_id, seat.user_id, game.mode)
            for number in range(seat.number, len(game.boxes), len(game.seats)):
                box = game.boxes[number]
                if box.rolls and box.is_over:
                    given_away = _given_away(game.mode, box.line)
                    found.add(Result(game.id, "box", number, *whose, box.score, given_away))
            if winners and len(game.people) > 1:
                found.add(Result(game.id, "game", seat.number, *whose, won=seat.number in winners))
            elif game.id in party_wins:
                found.add(Result(game.id, "game", 0, *whose, won=party_wins[game.id]))
    return found


def totals(counted: Iterable[Result]) -> dict[tuple[int, str, int], Total]:
    """Add up results by community, mode and player."""
    sums = defaultdict[tuple[int, str, int], Counter[str]](Counter)
    for result in counted:
        own = sums[result.guild_id, result.mode, result.user_id]
        if result.kind == "box":
            own.update(boxes=1, points=result.score or 0, given_away=result.given_away or 0)
            if result.score == 0:
                own["shuts"] += 1
        else:
            own["games"] += 1
            if result.won:
                own["wins"] += 1
    return {whose: Total(*(own[name] for name in Total._fields)) for whose, own in sums.items()}


def check_leaderboards(database: Path, due: set[Result], today: date) -> None:
    """Raise `AssertionError` unless `results` holds just these, and `totals` holds their sums.

    The moves do not say when they were made, so each result's day is taken on trust. The totals of
    a week or a month that no board shows any more may have been deleted.
    """
    rows = query(database, f"SELECT day, {', '.join(Result._fields)} FROM results")
    days = {Result(*rest): date.fromisoformat(day) for day, *rest in rows}
    if days.keys() != due:
        raise AssertionError(f"results has {days.keys() - due} and lacks {due - days.keys()}")
    for period in ("all", *past_periods(today), *periods(today)):
        within = (each for each in due if period in ("all", *periods(days[each])))
        sums = {(*whose, *total) for whose, total in totals(within).items()}
        columns = ", ".join(("guild_id", "mode", "user_id", *Total._fields))
        saved = set(query(database, f"SELECT {columns} FROM totals WHERE period = ?", period))
        if saved != sums:
            raise AssertionError(f"totals for {period} has {saved - sums} and lacks {sums - saved}")


# Daily points


class Daily(NamedTuple):
    """This is a finished daily game. It mirrors a row of `dailies`."""

    guild_id: int
    day: str
    kind: str
    user_id: int
    """It is not above 0 for someone who has deleted their data."""
    total: int


class Season(NamedTuple):
    """This is one player's week or month. It mirrors a row of `seasons`."""

    points: int
    played: int
    fourth: int


def earned(dailies: Mapping[int, Daily]) -> dict[int, int]:
    """Return each game's points: 1 for playing, and 1 for each player beaten that day."""
    contests = defaultdict(list)
    for each in sorted(dailies.values(), key=lambda each: each.total):
        contests[each.guild_id, each.day, each.kind].append(each.total)
    points = {}
    for game_id, each in dailies.items():
        scores = contests[each.guild_id, each.day, each.kind]
        points[game_id] = 1 + len(scores) - bisect_right(scores, each.total)
    return points


def periods(day: date) -> tuple[str, str]:
    """Return the stored names of a day's month and of its week."""
    return f"{day:%Y-%m}", str(day - timedelta(day.weekday()))


def past_periods(day: date) -> tuple[str, str]:
    """Return the stored names of the month and of the week before a day's."""
    return periods(day - timedelta(day.day))[0], periods(day - timedelta(7))[1]


def seasons(
    dailies: Mapping[int, Daily], points: Mapping[int, int]
) -> dict[tuple[int, str, int], Season]:
    """Add up the games that have `points`, by community, period and player."""
    games = defaultdict(list)
    for game_id in points:
        daily = dailies[game_id]
        if daily.user_id > 0:
            for period in periods(date.fromisoformat(daily.day)):
                games[daily.guild_id, period, daily.user_id].append(game_id)

    def add_up(period: str, own: list[int]) -> Season:
        days = Counter[str]()
        for game_id in own:
            days[dailies[game_id].day] += points[game_id]
        if len(period) == len("2030-01"):
            return Season(days.total(), len(own), 0)
        best = sorted(days.values(), reverse=True)[:_DAYS_IN_A_WEEKS_POINTS]
        fourth = best[-1] if len(best) == _DAYS_IN_A_WEEKS_POINTS else 0
        return Season(sum(best), len(own), fourth)

    return {whose: add_up(whose[1], own) for whose, own in games.items()}


def standings(dailies: Mapping[int, Daily], guild_id: int, period: str) -> dict[int, Season]:
    """Return each player's season in one community, with today's games counted as they stand."""
    every = seasons(dailies, earned(dailies))
    return {whose[2]: season for whose, season in every.items() if whose[:2] == (guild_id, period)}


def titles(dailies: Mapping[int, Daily], guild_id: int, today: date) -> dict[int, tuple[int, int]]:
    """Return how many weeks and how many months each player has won, if they have won any."""
    tables = defaultdict[str, dict[int, int]](dict)
    for (guild, period, user_id), season in seasons(dailies, earned(dailies)).items():
        if guild == guild_id:
            tables[period][user_id] = season.points
    this_month, this_week = periods(today)
    weeks, months = Counter[int](), Counter[int]()
    for period, points in tables.items():
        won, current = (
            (months, this_month) if len(period) == len(this_month) else (weeks, this_week)
        )
        if period < current:
            won.update(each for each in points if points[each] == max(points.values()))
    return {user_id: (weeks[user_id], months[user_id]) for user_id in weeks | months}
