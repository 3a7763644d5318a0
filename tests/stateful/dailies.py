"""The daily box's and the puzzle's rolls, results and points are what a recount gives."""

import pytest

from bot.game.boards import Board, BoardQuery
from bot.game.calendar import Period, Span
from bot.game.rules import CLASSIC
from tools import recount


class DailyCheck:
    def __init__(self, club):
        self._club = club
        self._results, self._ended, self._began_at = {}, set(), {}
        self._attempts, self._rolls = {}, {}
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
            slack = 1 if due.kind == "puzzle" else 0  # Its time is in whole seconds.
            assert row == due._replace(total=pytest.approx(due.total, abs=slack)), (
                f"{row} should be {due}"
            )
        self._excluded = self._club.excluded()
        await self._check_points(rows)

    def note_outage(self, seconds):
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
        if game.phase == "playing":
            return
        self._ended.add(game.id)
        if game.phase == "finished" and user_id and club.stored.counts(game, user_id):
            total = game.total()
            if game.kind == "puzzle":
                assert total == 0, "a puzzle has finished unsolved"
                total = club.now() - began_at
            self._results[game.id] = recount.Daily(
                game.guild_id, game.day, game.kind, user_id, total
            )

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
        club, store = self._club, self._club.app.store
        guild_id, now = club.world.guild.id, club.now()
        today = store.servers[guild_id].calendar.date_at(now)
        ranked, self._ranked = self._ranked, (results, self._excluded, today, now // 600)
        if not results or ranked == self._ranked:
            return
        listed = {
            game: each for game, each in results.items() if each.user_id not in self._excluded
        }
        for span, period in zip((Span.MONTH, Span.WEEK), recount.periods(today), strict=True):
            seasons = recount.standings(listed, guild_id, period)
            due = {user_id: season.points for user_id, season in seasons.items()}
            question = BoardQuery(guild_id, Board.STANDINGS, CLASSIC, Period.ALL_TIME, today, span)
            page = await store.rankings.page(question, 1, 0)
            shown = {row.user_id: row.value for row in page.rows}
            assert shown == due, f"points for the {span} are {shown}, not {due}"
        club.seen["points"] += 1
