"""What a kind of game must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Hashable

from bot.game import exits, lobby, timing, turns
from bot.game.errors import UnknownButton
from bot.game.game import Game, Phase, Seat
from bot.game.rules import Dice
from bot.game.table import Table
from bot.storage.store import Store
from bot.tables.line import Outage


class TableKind(ABC):
    """The defaults describe a private game for one, on live dice, that counts nowhere."""

    is_public = False
    """Whether everyone in the channel sees it, on one message that is its home."""
    counts = False
    """Whether its boxes and wins go on the leaderboards."""
    is_kept = False
    """Whether a finished game stays in the database. Otherwise it is swept away a day later."""
    gives_hints = False
    can_be_stopped = False
    """Whether `/shutbox stop` reaches it."""
    is_slow = False
    """Whether it runs for days, so that it is seldom the game on its player's mind."""
    has_fixed_end = False
    """Whether its deadline is set once, when it opens. Otherwise every move restarts the clock."""
    ping_after: float = timing.PING_SECONDS
    """How long a player in a group has the box before they are pinged."""
    most_each: int | None = None
    """How many such games one person may have at once, where the slot does not already say."""

    def __init__(self, store: Store, dice: Dice) -> None:
        self._store, self._dice = store, dice

    def slot(self, table: Table) -> Hashable:
        """What a live table occupies. No two share a slot."""
        return table.kind, table.community_id, table.game.seats[0].user_id

    def dice(self, table: Table) -> Dice:
        return self._dice

    @abstractmethod
    def allowance(self, table: Table) -> float:
        """The most seconds that can be on its clock."""

    def run_out(self, table: Table) -> Game:
        """The game after its deadline."""
        return turns.time_out(table.game)

    def stop(self, game: Game, user_id: int, *, moderator: bool) -> Game:
        """The game after `/shutbox stop`."""
        return exits.stop(game, user_id, moderator=moderator)

    def again(self, table: Table, seat: Seat) -> Game:
        """The game that `Play again` opens for whoever pressed it."""
        raise UnknownButton

    def guests_may_start_at(self, table: Table) -> float:
        """Only the host restarts a lobby's clock, so its deadline tells when they were last there."""
        return self.began_at(table) + timing.HOST_AWAY_SECONDS

    def began_at(self, table: Table) -> float:
        return table.deadline - self.allowance(table)

    def after(self, outage: Outage, table: Table, now: float) -> Table:
        """The live table with the time of an outage given back."""
        if self.has_fixed_end:
            return table
        deadline = timing.after_downtime(table.deadline, outage.seconds, now, self.allowance(table))
        return table.changed(
            deadline=deadline, ping_at=table.ping_at and table.ping_at + min(outage.seconds, 0)
        )

    def waits_for_its_card(self, before: Table | None, table: Table) -> bool:
        """Whether this change starts a clock that must not run until the position is on show."""
        is_new = before is None or (table.revision != before.revision and not table.same_since)
        return self.is_public and is_new and table.game.phase is Phase.PLAYING

    def from_now(self, table: Table, now: float) -> Table:
        """With that clock started afresh, if its card is so late that the time on it would mislead."""
        return (
            table.changed(deadline=now + self.allowance(table)) if now - self.began_at(table) > 10 else table
        )

    def with_target(self, table: Table, game: Game) -> Game:
        """The game with the score to beat noted on its box, where that comes from outside the table."""
        return game

    def dated(self, table: Table, now: float) -> Table:
        """For a game with one attempt each: the table with whatever says which attempt it is."""
        return table

    def begin(self, table: Table) -> Game:
        """For a game with one attempt each: the game as that attempt opens."""
        return lobby.start(table.game, table.game.seats[0].user_id or 0, self.dice(table))

    def ticket(self, table: Table) -> bytes | None:
        """For a game with one attempt each: what marks the attempt as used, without naming the player."""
        return None

    async def finished_attempt(self, table: Table) -> int | None:
        """The id of the player's earlier attempt, if there is one. Refuses if it has been deleted."""
        return None

    def next_revision(self, before: Table | None, table: Table, now: float) -> Table:
        """The table as it is saved after a change to its game, with its clock and its ping set."""
        game, revision = table.game, table.revision + 1
        if before and not timing.restarts_clock(before.game, game):
            return table.changed(revision=revision, same_since=table.same_since or table.revision)
        deadline = (
            now if game.is_over else table.deadline if self.has_fixed_end else now + self.allowance(table)
        )
        ping_at = now + self.ping_after if timing.awaits_first_roll(game) else None
        return table.changed(
            revision=revision, same_since=None, deadline=deadline, ping_at=ping_at, ping_id=None
        )
