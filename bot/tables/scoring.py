"""This module works out what a move adds to the leaderboards, for `Tables` to save with it."""

from fractions import Fraction

from bot.game import results
from bot.game.game import Game, Phase
from bot.game.results import highlight
from bot.game.table import Table
from bot.storage.ledger import Entry, entry_for
from bot.storage.store import Store
from bot.workers import prepare


def has_ended_a_box(before: Game, game: Game) -> bool:
    """Whether a change has finished a box, and so may have something to score."""
    return (len(game.boxes) != len(before.boxes) or game.is_over) and before.phase is Phase.PLAYING


async def score(store: Store, before: Game, table: Table, now: float) -> tuple[Table, list[Entry]]:
    """Return the table to save, and the results of the boxes that have ended since `before`.

    If the whole game has ended, the table gains what its result card will say: any personal best,
    and a solo player's usual score.
    """
    game = table.game
    ended = game.boxes[len(before.boxes) - 1 :]
    await prepare(game.rules.mode, (None, *(ended[0].targets if ended else ())))
    day = store.servers[table.community_id].calendar.date_at(now)
    entries = [
        entry_for(table, result, now, day)
        for result in results.new_results(before, game)
        if table.counts_for(result.user_id)
    ]
    if game.phase is Phase.FINISHED and not table.uncounted:
        records = await store.records.before(table)
        own = records.get(game.seats[0].user_id or 0) if len(game.seats) == 1 else None
        usual = Fraction(own.total, own.boxes) if own and own.boxes else None
        is_hidden = any(store.exclusions.has(table.community_id, user_id) for user_id in records)
        table = table._replace(
            highlight=None if is_hidden else highlight(game, records), usual=usual
        )
    return table, entries
