"""This module defines a party entrant's table as a kind of game, and holds parties in memory.

`parties.py` runs the parties themselves.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from bot.game import lobby, turns
from bot.game.errors import Refused
from bot.game.game import Game
from bot.game.party import MAX_MINUTES, Entrant, Party, PartyResults, ticket_for
from bot.game.rules import Dice
from bot.game.table import Table
from bot.recent import Recent
from bot.storage.store import Store
from bot.tables.kind import TableKind

_KEPT_AFTER_THE_END = 16


@dataclass
class Room:
    """A room is a party together with its entrants, as held in memory."""

    party: Party
    entrants: dict[int, Entrant] = field(default_factory=dict)
    """The key is the id of the entrant's table."""
    arriving: Counter[int] = field(default_factory=Counter)
    """The users whose entry is being saved."""
    results: PartyResults | None = None
    """The ranking, once it has been worked out. Set it to None when an entrant changes."""


class Rooms:
    """This holds the rooms of the live parties, and of a few that have just ended, by party id."""

    def __init__(self, store: Store) -> None:
        self._exclusions = store.exclusions
        self.live: dict[int, Room] = {}
        self.ended = Recent[int, Room](_KEPT_AFTER_THE_END)

    def results(self, room: Room) -> PartyResults:
        if room.results is None:
            party = room.party
            hidden = {
                each.game_id
                for each in room.entrants.values()
                if not each.user_id or self._exclusions.has(party.place.community_id, each.user_id)
            }
            left_out = hidden if party.left_out is None else party.left_out
            room.results = PartyResults(room.entrants.values(), left_out, hidden)
        return room.results


class PartyEntry(TableKind):
    """An entry is one entrant's private boxes. They count as at any table.

    The party decides when time is up, so an entry's own clock never runs out first.
    """

    counts = True
    is_kept = True

    def __init__(self, store: Store, dice: Dice, rooms: Rooms) -> None:
        super().__init__(store, dice)
        self._rooms = rooms

    def slot(self, table: Table) -> Hashable:
        return table.kind, table.party_id, table.game.seats[0].user_id

    def begin(self, table: Table) -> Game:
        """Deal the box without rolling, so that a stray tap on `Play` puts no score on record."""
        return lobby.deal(table.game, self._dice)

    def with_target(self, table: Table, game: Game) -> Game:
        """Note the leader's score on the box, so that chasing it is no mistake in a review."""
        room = self._rooms.live.get(table.party_id or 0)
        if game.is_over or room is None:
            return game
        target = self._rooms.results(room).target(game.total(0))
        return game if target is None else turns.chasing(game, target)

    def allowance(self, table: Table) -> float:
        return 2 * MAX_MINUTES * 60  # longer than any party

    def ticket(self, table: Table) -> bytes:
        return ticket_for(self._store.secret, table.party_id or 0, table.game.seats[0].user_id or 0)

    async def finished_attempt(self, table: Table) -> None:
        """Refuse a used ticket.

        `Parties` finds any entry that still exists before this is asked.
        """
        if await self._store.parties.is_used(table.party_id or 0, self.ticket(table)):
            raise Refused("You have already played in this party. You can join the next one.")
