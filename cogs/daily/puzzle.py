"""The daily puzzle: opening it, and its moves. Sharing its result is the daily cog's."""

import discord
from discord import app_commands

from bot.game.calendar import DAY
from bot.game.errors import UnknownButton
from bot.game.game import Game
from bot.game.puzzle import Puzzle
from bot.game.table import Kind
from bot.ui import picker
from bot.ui.buttons import PlayPuzzle, PuzzleFlip, PuzzleVerb, StartOver
from cogs.daily.puzzle_cards import opening_card, solution_card
from cogs.game.messages import TableCog
from cogs.support.reply import Reply, new_table


class PuzzleCog(TableCog):
    async def cog_load(self) -> None:
        self.app.gate.route(PlayPuzzle, self._press)
        self.app.gate.route(PuzzleFlip, self._move)
        self.app.gate.route(StartOver, self._move)

    @app_commands.command(description=picker.PUZZLE)
    async def puzzle(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await self._press(reply, PlayPuzzle(PuzzleVerb.OPEN))

    async def _press(self, reply: Reply, button: PlayPuzzle) -> None:
        tables, art = self.app.tables, self.app.art
        await (
            tables.referee.give_back()
        )  # so that no outage or step of the clock is counted on the wrong side
        today = self.app.store.servers[reply.community_id].calendar.date_at(self.app.clock())
        day = today - DAY if button.verb is PuzzleVerb.SOLUTION else today
        puzzle = await tables.puzzles.on(reply.community_id, day)
        attempt = new_table(reply, Kind.PUZZLE, puzzle.begin(reply.seat), day=day)
        # After a change of zone, yesterday's can still be in play.
        is_in_play = any(
            (t.kind, t.day) == (Kind.PUZZLE, day)
            for t in tables.in_play.of_player(reply.user_id)
            if t.community_id == reply.community_id
        )
        if button.verb is PuzzleVerb.SOLUTION and not is_in_play:
            await reply.send(solution_card(day, puzzle, art))
        elif button.verb is PuzzleVerb.START:
            await self.messages.update(reply, await tables.attempt(attempt))
        elif earlier := await tables.earlier_attempt(attempt):
            await self.messages.post(reply, earlier)
        else:
            await reply.send(opening_card(today, art))

    async def _move(self, reply: Reply, move: PuzzleFlip | StartOver) -> None:
        await self.app.tables.referee.give_back()
        table = await self.app.tables.get(move.game)
        if table.kind is not Kind.PUZZLE:
            raise UnknownButton
        puzzle = await self.app.tables.puzzles.of(table)
        table = await self.app.tables.act(
            table.id, lambda game, _: _played(game, puzzle, move, reply.user_id), move.revision
        )
        await self.messages.update(reply, table)


def _played(game: Game, puzzle: Puzzle, move: PuzzleFlip | StartOver, user_id: int) -> Game:
    if isinstance(move, StartOver):
        return puzzle.start_over(game, user_id)
    if not all(map(str.isdecimal, tiles := move.tiles.split("+"))):
        raise UnknownButton
    return puzzle.flip(game, user_id, frozenset(map(int, tiles)))
