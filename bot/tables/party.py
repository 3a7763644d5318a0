"""An entrant's own table, and the parties held in memory."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial

from bot.game import lobby, turns
from bot.game.errors import Refused
from bot.game.game import Game
from bot.game.party import MAX_MINUTES, Entrant, Party, Standings, ticket_for
from bot.game.rules import Dice
from bot.game.table import Table
from bot.recent import Recent
from bot.storage.store import Store
from bot.tables.kind import TableKind

_KEPT_AFTER_THE_END = 16


@dataclass
class Room:
    """A party with its entrants, as held in memory."""

    party: Party
    entrants: dict[int, Entrant] = field(default_factory=dict)
    """By game."""
    arriving: Counter[int] = field(default_factory=Counter)
    """The users whose entry is being saved."""
    standings: Standings | None = None


class Rooms:
    def __init__(self, store: Store) -> None:
        self._exclusions = store.exclusions
        self.live: dict[int, Room] = {}
        self.ended = Recent[int, Room](_KEPT_AFTER_THE_END)

    def standings(self, room: Room) -> Standings:
        if room.standings is None:
            is_excluded = partial(self._exclusions.has, room.party.place.community_id)
            room.standings = Standings(room.entrants.values(), is_excluded)
        return room.standings


class PartyEntry(TableKind):
    """An entrant's own boxes. They count as at any table, and the party says when time is up."""

    counts = is_kept = True

    def __init__(self, store: Store, dice: Dice, rooms: Rooms) -> None:
        super().__init__(store, dice)
        self._rooms = rooms

    def slot(self, table: Table) -> Hashable:
        return table.kind, table.party_id, table.game.seats[0].user_id

    def begin(self, table: Table) -> Game:
        """With no roll yet, so that a stray tap on Play counts no box."""
        return lobby.deal(table.game, self._dice)

    def with_target(self, table: Table, game: Game) -> Game:
        """Chasing the score that the card shows is free in a review, as at a table."""
        room = not game.is_over and self._rooms.live.get(table.party_id or 0)
        target = self._rooms.standings(room).target(game.total(0)) if room else None
        return game if target is None else turns.chasing(game, target)

    def allowance(self, table: Table) -> float:
        return 2 * MAX_MINUTES * 60  # longer than any party

    def ticket(self, table: Table) -> bytes:
        return ticket_for(self._store.secret, table.party_id or 0, table.game.seats[0].user_id or 0)

    async def finished_attempt(self, table: Table) -> None:
        """`Parties` knows the finished entries. Any other used ticket is one whose player was deleted."""
        if await self._store.parties.is_used(table.party_id or 0, self.ticket(table)):
            raise Refused("You have had your entry, and then deleted your data. Join the next party.")
