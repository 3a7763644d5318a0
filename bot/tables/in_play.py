"""This module holds the live tables in memory, with the indexes that find one without a query."""

from collections.abc import Awaitable, Callable, Hashable
from datetime import date
from typing import Literal, TypeVar

from bot.agenda import Agenda
from bot.game import lobby
from bot.game.daily import DAILY_GAMES
from bot.game.party import Party
from bot.game.table import Table
from bot.game.timing import Clock
from bot.recent import Recent
from bot.tables.kind import TableKind

POSTING_SECONDS = 3
"""A new game holds its slot this long with no message. Discord refuses a later first answer."""

_G = TypeVar("_G", Table, Party)


class FirstMessages:
    """This tracks whether a new public game's first message has reached its channel.

    A game is saved before it is posted, and the post can fail. Such a game must not hold the
    channel, so after three seconds with no message it counts as never having arrived.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._expected_since: dict[int, float] = {}

    def expect(self, game_id: int) -> None:
        """Note that a game's first message is on its way."""
        self._expected_since[game_id] = self._clock()

    def never_arrived(self, game: Table | Party) -> bool:
        is_on_its_way = abs(self._clock() - self._expected_since.get(game.id, 0)) < POSTING_SECONDS
        return not (game.message_id or is_on_its_way)

    async def note(
        self,
        game_id: int,
        message_id: int | None,
        amend: Callable[[int, Callable[[_G], _G]], Awaitable[_G]],
    ) -> _G:
        """Save a message as a game's home, unless it has a newer one. None says that none arrived.

        `amend` is the method of `Tables` or `Parties` that saves a change.
        """

        def move(game: _G) -> _G:
            is_newer = (message_id or 0) > (game.message_id or 0)
            return game._replace(message_id=message_id) if is_newer else game

        try:
            return await amend(game_id, move)
        finally:
            self._expected_since.pop(game_id, None)


KEPT_AFTER_THE_END = 256
"""This many finished tables stay in memory, since Play again and Review usually follow at once."""


class LiveTables:
    """This holds every table in play, and a few that have just ended.

    Only `Tables` changes it, with `keep`, after a save. Everything else uses it to find a table: by
    id, slot, channel, player or series.
    """

    def __init__(self, kind_of: Callable[[Table], TableKind], homes: FirstMessages) -> None:
        self._kind_of = kind_of
        self._homes = homes
        self.by_id: dict[int, Table] = {}
        self._just_ended = Recent[int, Table](KEPT_AFTER_THE_END)
        self._index: dict[tuple[str, Hashable], list[int]] = {}
        self._pings = Agenda()

    def get(self, game_id: int) -> Table | None:
        return self.by_id.get(game_id) or self._just_ended.get(game_id)

    def all(self) -> list[Table]:
        return list(self.by_id.values())

    def in_slot(self, slot: Hashable) -> Table | None:
        """Return the table in a slot, as `TableKind.slot` names it. A channel's slot is its id."""
        return next(iter(self._find("slot", slot)), None)

    def shown_in(self, channel_id: int) -> list[Table]:
        """Return every public table in a channel, including solo and relaxed games."""
        return [table for table in self._find("channel", channel_id) if table.kind.is_public]

    def of_player(self, user_id: int) -> list[Table]:
        return self._find("user", user_id)

    def of_day(self, community_id: int, day: date) -> list[Table]:
        """Return the attempts at that day's daily games which have yet to be finished."""
        return [each for each in self._find("day", (community_id, day)) if each.kind in DAILY_GAMES]

    def rematch_of(self, table: Table) -> Table | None:
        """Return the live game that follows a finished one in its series, if there is one.

        A solo game and a group game never count as each other's rematch.
        """
        alone = lobby.lone_player(table.game)
        later = [
            t for t in self._find("series", table.series) if lobby.lone_player(t.game) == alone
        ]
        return next(
            (each for each in later if each.id != table.id and not self.was_never_posted(each)),
            None,
        )

    def was_never_posted(self, table: Table) -> bool:
        """Whether a public table's first message has failed to arrive."""
        return table.kind.is_public and self._homes.never_arrived(table)

    def take_pings(self, now: float) -> list[Table]:
        """The tables whose player is due a ping. Each comes up once, unless it changes."""
        tables = [self.by_id[each] for each in self._pings.take_due(now) if each in self.by_id]
        for table in tables:
            if table.ping_at and table.ping_at > now:
                self._pings.note(table.id, table.ping_at)
        return [table for table in tables if table.ping_at and table.ping_at <= now]

    def keep(self, table: Table) -> None:
        """Hold a table's newest state, in place of any older one."""
        old = self.by_id.get(table.id)
        game = table.game
        if old is None or old.game.phase is not game.phase or old.game.seats is not game.seats:
            self._file(old, table)
        if not game.is_over:
            self.by_id[table.id] = table
            if table.ping_at:
                self._pings.note(table.id, table.ping_at)
            return
        self.by_id.pop(table.id, None)
        self._pings.drop(table.id)
        self._just_ended[table.id] = table

    def forget_ended(self) -> None:
        """Drop the finished tables. Call it after deleting games from storage."""
        self._just_ended.clear()

    def _find(
        self, by: Literal["slot", "channel", "series", "user", "day"], key: Hashable
    ) -> list[Table]:
        """List the tables filed under a key, oldest first."""
        return [self.by_id[each] for each in sorted(self._index.get((by, key), ()))]

    def _file(self, old: Table | None, table: Table) -> None:
        for key in self._keys(old) if old else ():
            self._index[key].remove(table.id)
            if not self._index[key]:
                del self._index[key]
        for key in () if table.game.is_over else self._keys(table):
            self._index.setdefault(key, []).append(table.id)

    def _keys(self, table: Table) -> list[tuple[str, Hashable]]:
        keys = [
            ("slot", self._kind_of(table).slot(table)),
            ("channel", table.channel_id),
            ("series", table.series),
        ]
        if table.day:
            keys.append(("day", (table.community_id, table.day)))
        return keys + [("user", seat.user_id) for seat in table.game.seats if seat.user_id]
