"""This module is `/shutbox puzzle`: opening the day's puzzle or a practice one, and playing it."""

from collections.abc import Callable
from datetime import date

import discord
from discord import app_commands

from bot.game import puzzle_making, puzzle_moves
from bot.game.calendar import DAY
from bot.game.errors import Refused, UnknownButton
from bot.game.game import Game, Rules
from bot.game.rules import THAI
from bot.game.table import PUZZLES, Kind, Table
from bot.storage.puzzles import KEPT_DAYS
from bot.ui import picker
from bot.ui.buttons import (
    ChooseLevel,
    PlayPuzzle,
    PuzzleFlip,
    PuzzleHint,
    PuzzleVerb,
    ShowSolution,
    StartOver,
    Undo,
)
from bot.ui.layout import View
from cogs.daily.puzzle_cards import cover_card
from cogs.daily.solution_cards import solution_card
from cogs.game.messages import TableCog
from cogs.support.reply import Reply, new_table

_Move = Callable[[Table, int], Table]
"""One of `puzzle_moves`, which is given the table and the id of whoever pressed the button."""


class PuzzleCog(TableCog):
    """This cog opens puzzles, plays their moves, and shows their solutions."""

    async def cog_load(self) -> None:
        gate = self.app.gate
        gate.route(PlayPuzzle, self._press)
        gate.route(ChooseLevel, self._choose_level)
        gate.route(PuzzleFlip, self._flip)
        gate.route(Undo, self._undo)
        gate.route(StartOver, self._start_over)
        gate.route(PuzzleHint, self._hint)
        gate.route(ShowSolution, self._show_practice_solution)

    @app_commands.command(description=picker.PUZZLE)
    async def puzzle(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await self._press(reply, PlayPuzzle(PuzzleVerb.OPEN))

    # Opening

    async def _press(self, reply: Reply, button: PlayPuzzle) -> None:
        # Any outage is repaid first, or it would be taken off a clock that starts after it.
        await self.app.tables.referee.give_back()
        today = self.app.store.servers[reply.community_id].calendar.date_at(self.app.clock())
        match button.verb:
            case PuzzleVerb.OPEN:
                await self._open(reply, today, in_place=False)
            case PuzzleVerb.START if button.number == today.toordinal():
                await self._start(reply, today)
            case PuzzleVerb.START:  # an old cover must not start today's clock
                await self._open(reply, today, in_place=True)
            case PuzzleVerb.SOLUTION:
                days_ago = today.toordinal() - button.number if button.number else 1
                await self._show_daily_solution(reply, today, days_ago)
            case PuzzleVerb.PRACTICE | PuzzleVerb.PRACTICE_AGAIN:
                await self._practise(reply, today, button)

    async def _choose_level(self, reply: Reply, _: ChooseLevel) -> None:
        if not reply.choice.isdecimal():
            raise UnknownButton
        await self._press(reply, PlayPuzzle(PuzzleVerb.PRACTICE_AGAIN, int(reply.choice)))

    async def _open(self, reply: Reply, day: date, *, in_place: bool) -> None:
        """Show the player's attempt at the day's puzzle, or its cover if they have made none."""
        tables = self.app.tables
        attempt = new_table(reply, Kind.PUZZLE, Game(Rules(THAI), (reply.seat,)), day=day)
        if earlier := await tables.earlier_attempt(attempt):
            await self._show(reply, earlier, in_place=in_place)
            return
        await tables.kind_of(attempt).require_open(attempt, self.app.clock())
        stored = await self.app.store.puzzles.find(reply.community_id, day)
        if stored:
            cover = cover_card(day, stored.mode, puzzle_making.level_of(stored), self.app.art)
        else:
            cover = cover_card(day, THAI, puzzle_making.level_on(day), self.app.art)
        await _answer(reply, cover, in_place=in_place)
        if not stored:  # it is made while its cover is being read
            await tables.puzzles.of_day(reply.community_id, day)

    async def _start(self, reply: Reply, day: date) -> None:
        puzzle = await self.app.tables.puzzles.of_day(reply.community_id, day)
        table = new_table(reply, Kind.PUZZLE, puzzle.begin(reply.seat), day=day, puzzle=puzzle)
        await self.messages.update(reply, await self.app.tables.attempt(table))

    async def _practise(self, reply: Reply, today: date, button: PlayPuzzle) -> None:
        """Start a practice puzzle at the level asked for, or else today's.

        A beginner gets level 1.
        """
        tables = self.app.tables
        community_id = reply.community_id
        level = 1
        if await self.app.store.games.newcomers.has_solved_a_puzzle(community_id, reply.user_id):
            level = button.number or puzzle_making.level_on(today)
        if level not in puzzle_making.LEVELS:
            raise UnknownButton
        puzzle = await tables.puzzles.for_practice(community_id, today, level, reply.interaction.id)
        game = puzzle.begin(reply.seat)
        table = new_table(
            reply, Kind.PRACTICE_PUZZLE, game, puzzle=puzzle, started_at=self.app.clock()
        )
        table = await tables.open(table, replacing=True)
        await self._show(reply, table, in_place=button.verb is PuzzleVerb.PRACTICE_AGAIN)

    async def _show(self, reply: Reply, table: Table, *, in_place: bool) -> None:
        if in_place:
            await self.messages.update(reply, table)
        else:
            await self.messages.post(reply, table)

    # Solutions

    async def _show_daily_solution(self, reply: Reply, today: date, days_ago: int) -> None:
        """Show an earlier day's solution. Someone who can still finish it gets their attempt."""
        tables = self.app.tables
        if days_ago < 1:
            raise UnknownButton
        if days_ago > KEPT_DAYS:
            raise Refused("That puzzle is over a month old, and its solution is no longer kept.")
        day = today - days_ago * DAY
        for table in tables.in_play.of_day(reply.community_id, day):
            is_theirs = table.kind is Kind.PUZZLE and reply.user_id in table.game.players
            if is_theirs and not tables.has_ended(table):
                await self.messages.post(reply, table)
                return
        puzzle = await tables.puzzles.of_day(reply.community_id, day)
        await reply.send(solution_card(puzzle, self.app.art, day))

    async def _show_practice_solution(self, reply: Reply, button: ShowSolution) -> None:
        """Seeing the solution counts as a hint, so the puzzle can no longer be flawless."""
        table = await self.app.tables.get(button.game)
        if table.kind is not Kind.PRACTICE_PUZZLE:
            raise UnknownButton
        if table.game.is_over or not table.puzzle:
            await self.messages.update(reply, table)
            return
        await self._apply(reply, table.id, None, puzzle_moves.take_hint)
        await reply.send(solution_card(table.puzzle, self.app.art))

    # Moves

    async def _flip(self, reply: Reply, move: PuzzleFlip) -> None:
        numbers = move.tiles.split("+")
        if not all(map(str.isdecimal, numbers)):
            raise UnknownButton
        tiles = frozenset(map(int, numbers))
        await self._play(
            reply,
            move.game,
            move.revision,
            lambda table, user: puzzle_moves.flip(table, user, tiles),
        )

    async def _undo(self, reply: Reply, move: Undo) -> None:
        await self._play(reply, move.game, move.revision, puzzle_moves.undo)

    async def _start_over(self, reply: Reply, move: StartOver) -> None:
        """Start over from any position, so that it works even if the card is a flip behind."""
        await self._play(reply, move.game, None, puzzle_moves.start_over)

    async def _hint(self, reply: Reply, move: PuzzleHint) -> None:
        await self._play(reply, move.game, move.revision, puzzle_moves.take_hint)

    async def _play(self, reply: Reply, game_id: int, revision: int | None, move: _Move) -> None:
        await self.messages.update(reply, await self._apply(reply, game_id, revision, move))

    async def _apply(self, reply: Reply, game_id: int, revision: int | None, move: _Move) -> Table:
        tables = self.app.tables

        def apply(table: Table) -> Table:
            if table.kind not in PUZZLES:
                raise UnknownButton
            if table.game.is_over or not tables.is_open_to(table, revision):
                return table
            return move(table, reply.user_id)

        # The last flip stops the clock, so any outage must be taken off it first.
        await tables.referee.give_back()
        return await tables.amend(game_id, apply)


async def _answer(reply: Reply, card: View, *, in_place: bool) -> None:
    if in_place:
        await reply.edit(card)
    else:
        await reply.send(card)
