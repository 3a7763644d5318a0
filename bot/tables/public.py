"""This module defines the ordinary game that `/shutbox start` opens."""

from collections.abc import Hashable

from bot.game import lobby, timing, turns
from bot.game.game import Game, Phase, Seat
from bot.game.rules import Dice
from bot.game.table import Table
from bot.storage.store import Store
from bot.tables.kind import TableKind


class Public(TableKind):
    """A public game is played on one message in a channel, and counts on the leaderboards."""

    counts = True
    is_kept = True
    can_be_stopped = True

    def __init__(self, store: Store, dice: Dice, turn_seconds: int, solo_seconds: int) -> None:
        super().__init__(store, dice)
        self._turn_seconds = turn_seconds
        self._solo_seconds = solo_seconds

    def slot(self, table: Table) -> Hashable:
        """A channel has room for one lobby or group, and for one solo game for each person."""
        people = table.game.people
        if table.game.phase is Phase.LOBBY or len(people) != 1:
            return table.channel_id
        return table.kind, table.channel_id, people[0].user_id

    def allowance(self, table: Table) -> float:
        if table.game.phase is Phase.LOBBY:
            return timing.LOBBY_SECONDS
        usual = self._turn_seconds if table.game.is_group else self._solo_seconds
        return self._store.servers[table.community_id].turn_seconds or usual

    def run_out(self, table: Table) -> Game:
        """Close a lobby, or end the idle player's box. A game that was never posted is closed."""
        if table.game.phase is Phase.LOBBY:
            return lobby.lapse(table.game)
        return turns.time_out(table.game) if table.message_id else turns.close(table.game)

    def again(self, table: Table, seat: Seat) -> Game:
        """After a challenge, `Play again` challenges the other player. Otherwise it repeats the
        game.
        """
        game = table.game
        others = [
            Seat(each.user_id, each.name) for each in game.people if each.user_id != seat.user_id
        ]
        if table.is_challenge and game.boxes and len(others) == 1 and others[0].user_id:
            return lobby.challenge(Game(game.rules, (seat,)), others[0])
        return lobby.again(game, seat, self._dice)
