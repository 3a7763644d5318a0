"""Compares the database with what players were shown."""

import asyncio
import re
from collections.abc import Collection
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from bot.storage.files import deletions
from tools import recount, stored
from tools.chaos.club import Club, require
from tools.chaos.dailies import DailyAudit
from tools.chaos.outbox import OutboxAudit
from tools.chaos.regulars import (
    Confirmation,
    Leavers,
    Puzzlers,
    Regulars,
    Resetters,
    Strangers,
    day_on,
    move_on,
)
from tools.recount import Game, Total
from tools.wire import player
from tools.wire.messages import EPHEMERAL, Json, buttons, text
from tools.wire.player import Listed
from tools.wire.standin import until

_LIVE = """SELECT message_id FROM games WHERE phase IN ('lobby', 'playing') AND {here}
    UNION SELECT message_id FROM parties WHERE stage NOT IN ('finished', 'stopped') AND {here}"""
_FEWEST_NAMED = 4
"""If more people than this share a party's win, its scoreboard may only count the rest."""


class _Saved(NamedTuple):
    """This is the part of a game's row that every format has."""

    revision: int
    phase: str
    boxes: str
    mode: str
    day: str | None


_SWEPT = _Saved(0, "closed", "", "", None)
"""This stands for a game that has no row, as the upkeep deletes closed games."""


class _Row(NamedTuple):
    """This is a player's recounted row on a leaderboard. Its figure is an exact fraction."""

    amount: int
    out_of: int
    played: int

    def rounded_like(self, shown: Listed | None) -> Listed:
        """A page has one decimal, or two if it needs them to tell its players apart."""
        has_two = shown and shown.figure.as_tuple().exponent == -2
        step = Decimal("0.01" if has_two else "0.1")
        return Listed(
            (Decimal(self.amount) / self.out_of).quantize(step, ROUND_HALF_UP), self.played
        )


class Audit:
    def __init__(self, club: Club, *, follows_release: bool = False) -> None:
        """`follows_release` says that an earlier release began the database."""
        self._club, self._discord, self._follows_release = club, club.discord, follows_release
        self.dailies, self.outbox = (
            DailyAudit(club),
            OutboxAudit(club, follows_release=follows_release),
        )
        self.recorded: set[int] = set()
        """The cards on which a deletion or a reset was recorded."""
        self._moves: dict[int, str] = {}
        self._days: dict[int, str] = {}
        """This is the day of each daily game that has been seen in play."""
        self._restored: dict[int, int] = {}
        """The revision of each game that the last restore left."""
        self._checked: dict[str, Json] = {}

    def start_again(self, recorded: set[int]) -> None:
        """Take a restored database as given. `recorded` is from before its backup was made."""
        self.recorded = recorded | {card for (card,) in self.query("SELECT card_id FROM erasures")}
        # The next start deletes again whoever was deleted since the backup, as they are listed.
        self.recorded |= deletions.listed(self._discord.database).keys()
        self._moves, self._checked = {}, dict(self._discord.rest.messages)
        # Start takes any revision, so on a card that is ahead of its lobby it uses up a later one.
        self._restored = dict(self.query("SELECT id, revision + (phase = 'lobby') FROM games"))
        homes = {str(message) for (message,) in self.query(_LIVE.format(here="message_id"))}
        for channel in self._club.channels:
            channel.start_again(homes)
            channel.confirmed = [each for each in channel.confirmed if each.card in self.recorded]
        self.dailies.start_again()
        self.outbox.start_again()
        self.at_rest()

    def query(self, sql: str) -> list[Any]:
        return stored.query(self._discord.database, sql)

    def moves(self) -> None:
        """Nothing shown is lost, no click counted twice, and no saved move has changed."""
        rows = self.query(f"SELECT id, {', '.join(_Saved._fields)} FROM games")
        saved = {game: _Saved(*rest) for game, *rest in rows}
        today = self._discord.today
        for game, moves in self._moves.items():
            now = saved.get(game, _SWEPT)
            if now.phase == "closed" and game in self._days and self._is_too_late(self._days[game]):
                continue  # Its time ran out first, which wiped it.
            # Every card gets through in the end, so nobody can have missed a turn.
            require(now.phase != "abandoned", f"game {game} was abandoned")
            kept = moves
            if now.phase == "stopped":  # A stop drops the box in play.
                kept = moves.rpartition("\n")[0]
            require(now.boxes.startswith(kept), f"game {game} is {now}, and began {kept!r}")
        if any(channel.confirmed for channel in self._club.channels):
            self.recorded |= {card for (card,) in self.query("SELECT card_id FROM erasures")}
        for channel in self._club.channels:
            for game in channel.clicked:
                self._follow(channel, game, saved.get(game, _SWEPT))
        for message in self._discord.rest.messages.values():
            if self._checked.get(message["id"]) is not message:
                self._checked[message["id"]] = message
                _check_card(message, saved, today)
        self.dailies.note_results()

    def _is_too_late(self, day: str) -> bool:
        """Whether the hour after this day's end has passed."""
        midnight = datetime.fromisoformat(day).replace(tzinfo=UTC) + timedelta(1)
        return self._discord.now >= midnight.timestamp() + recount.AFTER_MIDNIGHT_SECONDS

    def _follow(self, channel: Regulars, game: int, now: _Saved) -> None:
        """Check that a game has moved no more often than it had cause to, and note its moves."""
        clicked = channel.clicked[game]
        most = self._restored.get(game, 1) + len(clicked) + channel.outside_changes(game)
        if now.phase == "closed":
            most += 1
        if self._follows_release and isinstance(channel, Puzzlers):
            most += 1  # The upgrade deals an attempt afresh if nobody has solved its puzzle.
        if now.revision > most:
            raise AssertionError(
                f"game {game} of {type(channel).__name__} moved twice at once: {now}, "
                f"after clicks on {sorted(clicked)}, restored at {self._restored.get(game)}"
            )
        if now.boxes and not isinstance(channel, Puzzlers):  # Starting over takes moves back.
            self._moves[game] = now.boxes.rsplit("|", 2)[0]
        else:
            self._moves.pop(game, None)
        if now.day and now.phase == "playing":
            self._days[game] = now.day
        else:
            self._days.pop(game, None)

    def at_rest(self) -> dict[str, int]:
        """The checks that hold whenever the bot is killed. Returns how much it has sent unasked."""
        self.moves()
        self.dailies.check_stored(self._deleted())
        return self.outbox.nothing_is_doubled(self.dailies)

    def screens_are_current(self) -> None:
        """Every public table shows exactly its saved position."""
        saved = dict(self.query("SELECT id, revision FROM games"))
        public = [
            each for each in self._discord.rest.messages.values() if not each["flags"] & EPHEMERAL
        ]
        for game, revision in filter(None, map(move_on, public)):
            require(
                saved[game] == revision, f"game {game} shows revision {revision}, not {saved[game]}"
            )

    async def all(self, *, of_each: bool = False, tracebacks: int = 0) -> str:
        """Finish every game, check everything, and say how much was played.

        `of_each` allows no zero. `tracebacks` is how many the log should hold.
        """
        await self.outbox.nothing_is_unsent()
        await asyncio.gather(*map(self._finish, self._club.channels))
        await until(lambda: not self.query("SELECT 1 FROM erasures WHERE done_at IS NULL"))
        await self.outbox.nothing_is_unsent()
        self.at_rest()  # This notes who has been deleted, whom the standings must leave out.
        await self.dailies.check_standings()
        sent, deleted = self.at_rest(), self._deleted()
        self.dailies.check_cards()
        await self.outbox.posts_show_the_results(self.dailies)
        self.nothing_is_left_of(deleted)
        require(self.query("PRAGMA integrity_check") == [("ok",)], "the integrity check failed")
        games = recount.read_games(self._discord.database).values()
        parties = self.check_parties(games)
        party_wins = {game: won for each in parties for game, won in each.wins.items()}
        resets = self._resets()
        results = recount.results(
            games, party_wins, lambda game, _: game.id > max(resets.get(game.guild_id) or [0])
        )
        recount.check_leaderboards(self._discord.database, results, self._discord.today)
        totals = recount.totals(results)
        communities = {each.guild or each.channel: each for each in self._club.channels}
        for community, channel in communities.items():
            here = {key[2]: own for key, own in totals.items() if key[:2] == (community, "classic")}
            await self._check_boards(channel, here)
        require(not self._discord.rest.faults, self._discord.rest.faults)
        log = self._discord.log
        require(log.count("Traceback") == tracebacks, log.partition("Traceback")[2][:3000])
        counts = {
            "games": len(games),
            "counted boxes": sum(own.boxes for own in totals.values()),
            "parties": len(parties),
            "practice puzzles": sum(each.kind == "practice_puzzle" for each in games),
            "puzzles": sum(each.kind == "puzzle" for each in self.dailies.results.values()),
            "finishes after midnight": len(self.dailies.after_midnight),
            **sent,
            "taps on a redrawn card": sum(each.late_taps for each in self._club.channels),
            "deletions": len(deleted),
            "resets": sum(map(len, resets.values())),
        }
        require(
            all(counts.values()) if of_each else counts["counted boxes"],
            f"too little happened: {counts}",
        )
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)

    def check_parties(self, games: Collection[Game]) -> list[recount.PartyOutcome]:
        """Check that nobody entered twice, and that each scoreboard names the right winners.

        Return the outcome of each finished party.
        """
        twice = """SELECT 1 FROM games JOIN seats ON game_id = id
            WHERE party_id AND user_id GROUP BY party_id, user_id HAVING count(*) > 1"""
        require(not self.query(twice), "somebody entered a party twice")
        outcomes = []
        finished = self.query("SELECT id, message_id FROM parties WHERE stage = 'finished'")
        for party, message in finished:
            outcome = recount.party_outcome(each for each in games if each.party_id == party)
            outcomes.append(outcome)
            winners = {seat.user_id for seat in outcome.winners}
            shown = "".join(re.findall("🏆.*", text(self._discord.rest.messages[str(message)])))
            named = {player.user_named(name) for name in re.findall(r"player\d+", shown)}
            complaint = f"party {party} ends {shown!r}, and was won by {winners}"
            require(named <= winners, complaint)
            require(len(named) >= min(len(winners), _FEWEST_NAMED), complaint)
        return outcomes

    async def _finish(self, channel: Regulars) -> None:
        """Play on until the channel has nothing left in play, which fails if anything is stuck."""
        here = f"channel_id = {channel.channel} AND message_id"
        live = _LIVE.format(here=here)
        channel.is_closing_time = True
        for _ in range(500):
            if channel.is_between_games and not self.query(live):
                return
            if channel.is_between_games and channel.is_restored:  # they have lost track of a game
                await channel.find_game()
            await channel.step()
        raise AssertionError(
            f"{type(channel).__name__} are stuck: {self.query(live)} {channel.card()}"
        )

    async def _check_boards(self, channel: Regulars, totals: dict[int, Total]) -> None:
        """Compare the pages of a community's leaderboards with each player's recounted total."""
        boards: dict[str, dict[int, _Row]] = {"average": {}, "skill": {}, "wins": {}, "shuts": {}}
        for user, own in totals.items():
            if own.boxes:
                boards["average"][user] = _Row(own.points, own.boxes, own.boxes)
                boards["skill"][user] = _Row(own.given_away, own.boxes * 1000, own.boxes)
            if own.wins:
                boards["wins"][user] = _Row(own.wins, 1, own.games)
            if own.shuts:
                boards["shuts"][user] = _Row(own.shuts, 1, own.boxes)
        for board, rows in boards.items():
            listed = await player.whole_board(self._discord, **channel.place, board=board)
            due = {user: row.rounded_like(listed.get(user)) for user, row in rows.items()}
            require(listed == due, f"the {board} board shows {listed}, and a recount gives {due}")

    def _deleted(self) -> set[int]:
        channels = [*self._club.every(Leavers), *self._club.every(Strangers)]
        return {each.user for channel in channels for each in self._carried_out(channel)}

    def nothing_is_left_of(self, users: set[int]) -> None:
        for table in ("seats", "players", "newcomers", "results", "totals", "dailies", "seasons"):
            left = {user for (user,) in self.query(f"SELECT DISTINCT user_id FROM {table}")} & users
            require(not left, f"{table} still holds {left}")

    def _resets(self) -> dict[int, list[int]]:
        """The click on each `Yes, reset` that took effect, by server."""
        return {
            c.guild: [each.click for each in self._carried_out(c)]
            for c in self._club.every(Resetters)
        }

    def _carried_out(self, channel: Regulars) -> list[Confirmation]:
        """One that was cut off may or may not have been recorded.

        One that was answered must have been.
        """
        for each in (each for each in channel.confirmed if each.card not in self.recorded):
            shown = text(self._discord.rest.messages[str(each.card)])
            is_promised = "is deleted" in shown or "Results cleared" in shown
            require(not is_promised, f"no record of {shown!r}")
        return [each for each in channel.confirmed if each.card in self.recorded]


def _check_card(message: Json, saved: dict[int, _Saved], today: date) -> None:
    """Check that a card shows nothing that was not saved."""
    if (review := buttons(message).get("Review", "")).startswith("review:"):
        game = int(review.split(":")[1])
        require(saved[game].phase not in ("lobby", "playing"), f"game {game} lost its ending")
        return
    if not (move := move_on(message)):
        return
    game, revision = move
    if game not in saved:
        # A daily game that was not finished in time is swept away a whole day later.
        if "-# Practice puzzle" in text(message):
            return  # So is a practice puzzle that another has replaced.
        require("-# Daily" in text(message), f"game {game} is lost")
        day = day_on(message) or today
        require(day < today - timedelta(1), f"game {game} of {day} was swept on {today}")
        return
    require(saved[game].revision >= revision, f"game {game} lost a move that was shown")
    if saved[game].revision == revision and player.flips(message):
        box = recount.read_box(saved[game].mode, saved[game].boxes.splitlines()[-1])
        standing = player.standing(message)
        require(standing == box.standing, f"game {game} shows {standing} open after {box.line}")
        if "Start over" not in buttons(message):
            roll = list(player.roll(message))
            require(roll == box.rolls[-1], f"game {game} shows a roll of {roll} after {box.line}")
