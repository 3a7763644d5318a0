"""An entrant's own boxes at a party. They count as at any table, and the party says when time is up."""

from collections.abc import Hashable

from bot.game import lobby, party
from bot.game.errors import EntryUsed
from bot.game.game import Game
from bot.game.table import Table
from bot.tables._kind import TableKind


class PartyEntry(TableKind):
    counts = True

    def slot(self, table: Table) -> Hashable:
        return table.kind, table.party_id, table.game.seats[0].user_id

    def begin(self, table: Table) -> Game:
        """With no roll yet, so that a stray tap on Play counts no box."""
        return lobby.deal(table.game, self._dice)

    def allowance(self, table: Table) -> float:
        return 2 * party.MAX_MINUTES * 60  # longer than any party

    def ticket(self, table: Table) -> bytes:
        return party.ticket_for(self._store.secret, table.party_id or 0, table.game.seats[0].user_id or 0)

    async def finished_attempt(self, table: Table) -> None:
        """`Parties` knows the finished entries. Any other used ticket is one whose player was deleted."""
        if await self._store.parties.is_used(table.party_id or 0, self.ticket(table)):
            raise EntryUsed
