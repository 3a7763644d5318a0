"""What a deletion or a reset does to the tables in play."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from bot.game import exits
from bot.game.game import Phase
from bot.game.table import Table
from bot.storage.erasure import Reset
from bot.storage.erasure_requests import ErasureRequest
from bot.storage.store import Store

if TYPE_CHECKING:
    from bot.tables.parties import Parties
    from bot.tables.tables import Tables


async def carry_out(
    request: ErasureRequest,
    store: Store,
    tables: "Tables",
    parties: "Parties",
    on_leaving: Callable[[Table], None],
) -> None:
    """Do a recorded deletion or reset. `on_leaving` is told of each table that a player is taken from."""
    if request.guild_id:
        reset = Reset(request.guild_id, request.user_id, request.before)
        await parties.discount(reset)
        await reset_results(store, tables, reset)
    elif request.user_id:
        # First, so that no entry to a party can finish after its name is taken off.
        await unseat(tables, request.user_id, on_leaving)
        await parties.forget_player(request.user_id)
        await erase_player(store, tables, request.user_id, on_leaving)
        parties.forget_ended()


async def unseat(tables: "Tables", user_id: int, on_leaving: Callable[[Table], None]) -> None:
    """Take a player, and their name, out of each live table."""

    def vanish(table: Table) -> Table:
        return table.changed(game=exits.vanish(table.game, user_id))

    for table in tables.in_play.of_player(user_id):
        on_leaving(await tables.amend(table.id, vanish))


async def erase_player(
    store: Store, tables: "Tables", user_id: int, on_leaving: Callable[[Table], None]
) -> None:
    """Unseat a player, then delete all that is stored about them."""
    try:
        await unseat(tables, user_id, on_leaving)
        await store.erasure.erase_player(user_id)
    finally:
        tables.in_play.forget_ended()
        store.games.newcomers.forget()


async def reset_results(store: Store, tables: "Tables", reset: Reset) -> None:
    """Clear results. The games in play go on, and count nowhere for those who were reset."""
    begun = [t for t in tables.in_play.all() if t.guild_id == reset.guild_id and t.id < reset.before]
    await asyncio.gather(
        *(stop_counting(tables, t.id, reset.user_id) for t in begun if t.game.phase is Phase.PLAYING)
    )
    await store.erasure.reset(reset)


async def stop_counting(tables: "Tables", game_id: int, user_id: int | None) -> None:
    """Keep the rest of a game off the leaderboards, for one player or with None for all."""

    def mark(table: Table) -> Table:
        seats = sum(1 << n for n, seat in enumerate(table.game.seats) if user_id in (None, seat.user_id))
        return table.changed(uncounted=table.uncounted | seats) if seats else table

    await tables.amend(game_id, mark)
