"""Records that a turn has had its ping."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.game import timing
from bot.game.table import Table

if TYPE_CHECKING:
    from bot.tables._tables import Tables


async def note_ping(tables: "Tables", asked: Table, ping_id: int | None) -> bool:
    """Save the message that pinged the player in `asked`. False if that turn has moved on."""

    def is_waiting(table: Table) -> bool:
        return timing.awaits_first_roll(table.game) and len(table.game.boxes) == len(asked.game.boxes)

    def note(table: Table) -> Table:
        return replace(table, ping_at=None, ping_id=ping_id) if is_waiting(table) else table

    return is_waiting(await tables.amend(asked.id, note))
