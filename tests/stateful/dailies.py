"""The daily box's and the puzzle's rolls, results and points are what a recount gives."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.game.boards import Board, BoardQuery
from bot.game.calendar import Period, Span
from bot.game.rules import CLASSIC
from bot.ui.buttons import PlayPuzzle, PuzzleHint, PuzzleVerb
from tests.stateful.slots import TICK_SECONDS
from tests.world import text
from tools import recount

SPANS = (Span.MONTH, Span.WEEK, Span.LAST_MONTH, Span.LAST_WEEK, Span.ALL_TIME)


class DailyCheck:
    def __init__(self, club):
        self._club = club
        self._results, self._ended, self._began_at = {}, set(), {}
        self._attempts, self._rolls = {}, {}
        self._midnights, self._hint_seconds, self._stalls = {}, {}, Counter()
        self._excluded, self._ranked = set(), None

    async def check(self):
        stored = self._club.stored
        for game in stored.games.values():
            if game.kind in recount.DAILY_KINDS and game.id not in self._ended:
                self._follow(game)
        self._erase(stored.deleted, stored.cleared)
        rows = {
            game_id: row._replace(user_id=max(row.user_id, 0))
            for game_id, row in stored.dailies.items()
        }
        assert rows.keys() == self._results.keys(), f"dailies has {rows}, not {self._results}"
        for game_id, row in rows.items():
            due = self._results[game_id]
            # A time is in whole seconds, and the bot can time a stall only to the nearest tick.
            slack = 1 + self._stalls[game_id] if due.kind == "puzzle" else 0
            assert row == due._replace(total=pytest.approx(due.total, abs=slack)), (
                f"{row} should be {due}"
            )
        self._excluded = self._club.excluded()
        await self._check_points(rows)

    def check_answer(self, answer):
        """Nobody is shown the solution of a puzzle that they can still finish."""
        club, pressed = self._club, self._club.pressed
        if not isinstance(pressed, PlayPuzzle) or pressed.verb is not PuzzleVerb.SOLUTION:
            return
        day = str(date.fromordinal(pressed.number))
        attempt = self._attempts.get(("puzzle", day, club.actor))
        if attempt and attempt not in self._ended and club.now() < self._ends_at(attempt):
            assert "The solution" not in text(answer), f"{attempt} can still be finished"
            club.seen["solution kept back"] += 1

    def due(self, span):
        """Return each player's figures on the standings: their points, or their titles."""
        club = self._club
        guild_id, today = club.world.guild.id, club.today()
        listed = {
            game: each._replace(user_id=max(each.user_id, 0))
            for game, each in club.stored.dailies.items()
            if each.user_id not in self._excluded
        }
        if span is Span.ALL_TIME:
            return recount.titles(listed, guild_id, today)
        periods = (*recount.periods(today), *recount.past_periods(today))
        seasons = recount.standings(listed, guild_id, periods[SPANS.index(span)])
        return {user_id: (each.points, each.played) for user_id, each in seasons.items()}

    def is_settled(self):
        """The titles go by the stored points, which the bot brings up to date once a minute."""
        sql = "SELECT 1 FROM unsettled_days WHERE day < ?"
        return not self._club.world.query(sql, str(self._club.today()))

    def note_outage(self, seconds, is_stall):
        if is_stall:
            self._stalls.update(self._began_at.keys() - self._ended)
        self._began_at = {game_id: at + seconds for game_id, at in self._began_at.items()}

    def _follow(self, game):
        club, user_id = self._club, game.seats[0].user_id
        began_at = self._began_at.setdefault(game.id, club.now())
        if user_id:
            first = self._attempts.setdefault((game.kind, game.day, user_id), game.id)
            assert first == game.id, f"{game.id} is a second attempt"
        for number, box in enumerate(game.boxes):
            for nth, roll in enumerate(box.rolls):
                for die, face in enumerate(roll):
                    first = self._rolls.setdefault((game.kind, game.day, number, nth, die), face)
                    assert face == first, f"{game.id} has other dice than the rest of that day"
        self._check_hints(game)
        self._check_time(game)
        if game.phase == "playing":
            return
        self._ended.add(game.id)
        if game.phase == "finished" and user_id and club.stored.counts(game, user_id):
            total = game.total()
            if game.kind == "puzzle":
                assert total == 0, "a puzzle has finished unsolved"
                total = club.now() - began_at + game.seconds_for_hints
            self._results[game.id] = recount.Daily(
                game.guild_id, game.day, game.kind, user_id, total
            )

    def _ends_at(self, game_id):
        return self._midnights[game_id] + recount.AFTER_MIDNIGHT_SECONDS

    def _check_hints(self, game):
        added = game.seconds_for_hints - self._hint_seconds.get(game.id, 0)
        self._hint_seconds[game.id] = game.seconds_for_hints
        if added:
            assert isinstance(self._club.pressed, PuzzleHint), f"{game.id} got a hint unasked"
            assert added == recount.HINT_SECONDS, f"a hint added {added} seconds to {game.id}"
            self._club.seen["hint"] += 1

    def _check_time(self, game):
        """A game belongs to the day on which it began, and lasts until an hour after midnight."""
        club, now = self._club, self._club.now()
        if game.id not in self._midnights:
            assert game.day == str(club.today()), f"{game.id} was begun for {game.day}"
            zone = ZoneInfo(club.settings.calendar.zone)
            midnight = datetime.combine(club.today() + timedelta(1), time(), zone)
            self._midnights[game.id] = midnight.timestamp()
        left = self._ends_at(game.id) - now
        if game.phase == "playing":
            assert left > -TICK_SECONDS, f"{game.id} has outlived the hour after midnight"
        elif game.phase == "finished":
            assert left > 0, f"{game.id} was finished too late"
            club.seen["after midnight"] += now > self._midnights[game.id]
        elif game.seats[0].user_id:
            assert left <= 0, f"{game.id} was closed {left} seconds early"

    def _erase(self, deleted, cleared):
        """A deleted player's results stay, with no name, if others were ranked against them."""
        is_everyone = len(cleared) > 1
        for game_id, result in list(self._results.items()):
            if (
                is_everyone
                or result.user_id in cleared
                or (result.user_id == deleted and deleted in self._excluded)
            ):
                del self._results[game_id]
            elif result.user_id == deleted:
                self._results[game_id] = result._replace(user_id=0)

    async def _check_points(self, results):
        club, today = self._club, self._club.today()
        is_settled = self.is_settled()
        state = (results, self._excluded, today, is_settled, club.now() // 600)
        ranked, self._ranked = self._ranked, state
        if not results or ranked == state:
            return
        for span in SPANS if is_settled else SPANS[:-1]:
            question = BoardQuery(
                club.world.guild.id, Board.STANDINGS, CLASSIC, Period.ALL_TIME, today, span
            )
            page = await club.app.store.rankings.page(question, 1, 0)
            shown = {row.user_id: (row.value, row.out_of) for row in page.rows}
            assert shown == self.due(span), f"the standings for {span} are {shown}"
        club.seen["points"] += 1
