"""Puzzles: opening them, and their moves. Sharing a result is the daily cog's."""

from datetime import date

import discord
from discord import app_commands

from bot.game.calendar import DAY
from bot.game.errors import UnknownButton
from bot.game.game import Game, Rules
from bot.game.puzzle import Puzzle
from bot.game.table import PUZZLES, Kind
from bot.ui import picker
from bot.ui.buttons import PlayPuzzle, PuzzleFlip, PuzzleVerb, StartOver
from cogs.daily.puzzle_cards import opening_card, solution_card
from cogs.game.messages import TableCog
from cogs.support.reply import Reply, new_table


class PuzzleCog(TableCog):
    """This cog opens puzzles, and plays their moves."""

    async def cog_load(self) -> None:
        self.app.gate.route(PlayPuzzle, self._press)
        self.app.gate.route(PuzzleFlip, self._move)
        self.app.gate.route(StartOver, self._move)

    @app_commands.command(description=picker.PUZZLE)
    async def puzzle(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await self._press(reply, PlayPuzzle(PuzzleVerb.OPEN))

    async def _press(self, reply: Reply, button: PlayPuzzle) -> None:
        tables = self.app.tables
        await (
            tables.referee.give_back()
        )  # so that no outage or step of the clock lands on the wrong side
        today = self.app.store.servers[reply.community_id].calendar.date_at(self.app.clock())
        match button.verb:
            case PuzzleVerb.OPEN:
                await self._open(reply, today)
            case PuzzleVerb.SOLUTION:
                await self._reveal(reply, today - DAY)
            case PuzzleVerb.START:
                game = (await tables.puzzles.on(reply.community_id, today)).begin(reply.seat)
                attempt = await tables.attempt(new_table(reply, Kind.PUZZLE, game, day=today))
                await self.messages.update(reply, attempt)
            case _:
                puzzle = await tables.puzzles.on(reply.community_id, today, reply.interaction.id)
                table = new_table(reply, Kind.PRACTICE_PUZZLE, puzzle.begin(reply.seat), day=today)
                show = (
                    self.messages.post
                    if button.verb is PuzzleVerb.PRACTICE
                    else self.messages.update
                )
                await show(
                    reply,
                    await tables.open(table._replace(started_at=self.app.clock()), replacing=True),
                )

    async def _open(self, reply: Reply, day: date) -> None:
        """The puzzle is made while its cover is read."""
        tables = self.app.tables
        mode = (await tables.puzzles.series(reply.community_id)).recipe(day).mode
        attempt = new_table(reply, Kind.PUZZLE, Game(Rules(mode), (reply.seat,)), day=day)
        if earlier := await tables.earlier_attempt(attempt):
            await self.messages.post(reply, earlier)
        else:
            await reply.send(opening_card(day, mode, self.app.art))
            await tables.puzzles.on(reply.community_id, day)

    async def _reveal(self, reply: Reply, day: date) -> None:
        """After a change of zone, yesterday's can still be in play."""
        tables = self.app.tables
        for table in tables.in_play.of_player(reply.user_id):
            if (table.kind, table.day, table.community_id) == (
                Kind.PUZZLE,
                day,
                reply.community_id,
            ):
                await self.messages.post(reply, table)
                return
        await reply.send(
            solution_card(day, await tables.puzzles.on(reply.community_id, day), self.app.art)
        )

    async def _move(self, reply: Reply, move: PuzzleFlip | StartOver) -> None:
        await self.app.tables.referee.give_back()
        table = await self.app.tables.get(move.game)
        if table.kind not in PUZZLES:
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
