"""`TableKind` is what each kind of game must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Hashable

from bot.game import exits, lobby, timing, turns
from bot.game.errors import UnknownButton
from bot.game.game import Game, Phase, Seat
from bot.game.rules import Dice
from bot.game.table import Table
from bot.storage.store import Store
from bot.tables.connection import Outage

_LATE_CARD_SECONDS = 10


class TableKind(ABC):
    """A kind says which slot a game takes, where its dice come from, and how its clock runs.

    To add one, subclass this, give it an `allowance`, and list it in `Tables.kinds`. The defaults
    describe a private game for one, on live dice, that counts nowhere. No method here saves
    anything: each returns a value for `Tables` to save.
    """

    counts = False
    """Whether its boxes and wins go on the leaderboards."""
    is_kept = False
    """Whether a finished game stays in the database. Otherwise it is swept away a day later."""
    can_be_stopped = False
    """Whether `/shutbox stop` reaches it."""
    has_fixed_end = False
    """Whether its deadline is set once, when it opens.

    Otherwise each roll or flip restarts the clock.
    """
    ping_after: float = timing.PING_SECONDS
    """How many seconds into their turn a player in a group is pinged, if they have not rolled."""
    most_per_player: int | None = None
    """How many such games one person may have at once, where the slot does not already say."""

    def __init__(self, store: Store, dice: Dice) -> None:
        self._store = store
        self._dice = dice

    def slot(self, table: Table) -> Hashable:
        """Return what a live table occupies.

        No two share a slot, so this limits what can be open.
        """
        return table.kind, table.community_id, table.game.seats[0].user_id

    def dice(self, table: Table) -> Dice:
        return self._dice

    @abstractmethod
    def allowance(self, table: Table) -> float:
        """Return the time limit for a move, in seconds."""

    def run_out(self, table: Table) -> Game:
        """Return the game as it is once its time has run out."""
        return turns.time_out(table.game)

    def stop(self, game: Game, user_id: int, *, moderator: bool) -> Game:
        """Return the game as it is after `/shutbox stop`."""
        return exits.stop(game, user_id, moderator=moderator)

    def again(self, table: Table, seat: Seat) -> Game:
        """Return the game that `Play again` opens for whoever pressed it."""
        raise UnknownButton

    def others_may_start_at(self, table: Table) -> float:
        """Return when players other than the host may start a lobby.

        Only the host restarts a lobby's clock, so that tells when they were last there.
        """
        return self.began_at(table) + timing.HOST_AWAY_SECONDS

    def began_at(self, table: Table) -> float:
        """Return when the table's current time limit started."""
        return table.deadline - self.allowance(table)

    def after_outage(self, outage: Outage, table: Table, now: float) -> Table:
        """Return a live table with the time that an outage took given back."""
        if self.has_fixed_end:
            return table
        deadline = timing.after_downtime(table.deadline, outage.seconds, now, self.allowance(table))
        if table.ping_at and outage.seconds < 0:  # the clock was set back
            table = table._replace(ping_at=table.ping_at + outage.seconds)
        return table._replace(deadline=deadline)

    def waits_for_its_card(self, before: Table | None, table: Table) -> bool:
        """Whether this change starts a clock that must not run until the player can see the
        move.
        """
        # `same_since` is set when somebody only came or went, which leaves the position as it was.
        is_new = before is None or (table.revision != before.revision and not table.same_since)
        return table.kind.is_public and is_new and table.game.phase is Phase.PLAYING

    def with_clock_restarted(self, table: Table, now: float) -> Table:
        """Return the table with its time limit starting now, if its card is going out late."""
        if now - self.began_at(table) > _LATE_CARD_SECONDS:
            return table._replace(deadline=now + self.allowance(table))
        return table

    def with_target(self, table: Table, game: Game) -> Game:
        """Return the game with the score to beat noted on its box, if that is set elsewhere."""
        return game

    # From here to `finished_attempt` is for kinds with one attempt each. See `Tables.attempt`.

    def dated(self, table: Table, now: float) -> Table:
        """Return the table with whatever says which attempt it is, such as its day."""
        return table

    async def require_open(self, table: Table, now: float) -> None:  # noqa: B027 - most allow it
        """Raise `Refused` if no attempt may be started now."""

    def begin(self, table: Table) -> Game:
        """Return the game as the attempt opens."""
        return lobby.start(table.game, table.game.seats[0].user_id or 0, self.dice(table))

    def ticket(self, table: Table) -> bytes | None:
        """Return the code that marks the attempt as used, without naming the player."""
        return None

    async def finished_attempt(self, table: Table) -> int | None:
        """Return the id of the player's finished attempt, if any.

        Raise `Refused` if it was deleted.
        """
        return None

    def next_revision(self, before: Table | None, table: Table, now: float) -> Table:
        """Return the table as it is to be saved after a move, with its clock and its ping set."""
        game = table.game
        revision = table.revision + 1
        if before and not timing.restarts_clock(before.game, game):
            return table._replace(revision=revision, same_since=table.same_since or table.revision)
        if game.is_over:
            deadline = now
        elif self.has_fixed_end:
            deadline = table.deadline
        else:
            deadline = now + self.allowance(table)
        ping_at = None
        if timing.awaits_first_roll(game):
            ping_at = now + self.ping_after
        elif table.kind.is_slow and game.is_over and timing.awaiting_the_result(game):
            ping_at = now
        return table._replace(
            revision=revision, same_since=None, deadline=deadline, ping_at=ping_at, ping_id=None
        )
