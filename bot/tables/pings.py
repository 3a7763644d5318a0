"""Whether a turn has had its ping."""

from typing import TYPE_CHECKING

from bot.game import timing
from bot.game.table import Table

if TYPE_CHECKING:
    from bot.tables.tables import Tables


def is_same_wait(asked: Table, table: Table) -> bool:
    """Whether a table is still waiting for the person, and the box, that it was in `asked`."""
    return timing.awaited(table.game) is not None and len(table.game.boxes) == len(asked.game.boxes)


def with_missing_ping_due(table: Table, now: float) -> Table:
    """A turn with no ping on record had it refused, or an earlier release gave up on it."""
    is_missing = timing.awaits_first_roll(table.game) and not (table.ping_at or table.ping_id)
    return table.changed(ping_at=now) if is_missing else table


async def note_ping(tables: "Tables", asked: Table, ping_id: int | None) -> bool:
    """Save the message that pinged the player in `asked`. False if that turn has moved on."""

    def note(table: Table) -> Table:
        return table.changed(ping_at=None, ping_id=ping_id) if is_same_wait(asked, table) else table

    return is_same_wait(asked, await tables.amend(asked.id, note))
