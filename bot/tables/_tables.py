"""The one path to disk. A table in memory changes only after the change is saved."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from bot.game import exits, lobby, opponents, timing, turns
from bot.game.chance import Chance, Dice
from bot.game.errors import NoSuchGame, PlaceTaken, TooManyGames
from bot.game.game import Game, Phase, Seat
from bot.game.place import Place, Venue
from bot.game.table import Kind, Table
from bot.game.timing import Clock
from bot.locks import Locks
from bot.storage.erasure import Reset
from bot.storage.errors import NotSaved
from bot.storage.games import Change
from bot.storage.ledger import Entry
from bot.storage.store import Store
from bot.tables._daily import Daily
from bot.tables._kind import TableKind
from bot.tables._live import LiveTables
from bot.tables._party import PartyEntry
from bot.tables._practice import Practice
from bot.tables._public import Public
from bot.tables._relaxed import Relaxed
from bot.tables._scoring import score
from bot.thinking import run_solver

Action = Callable[[Game, Dice], Game]

POSTING_SECONDS = 3
"""How long a table holds its slot with no word of its first message. Discord accepts none later."""


class Tables:
    """Every method that changes a table returns once it is saved, or raises and changes nothing."""

    def __init__(
        self, store: Store, chance: Chance, clock: Clock, turn_seconds: int, solo_seconds: int | None = None
    ) -> None:
        self._store, self._chance, self._clock, self._turn_seconds = store, chance, clock, turn_seconds
        times = (turn_seconds, solo_seconds or turn_seconds)
        self._daily = Daily(store, chance)
        self._kinds: dict[Kind, TableKind] = {
            Kind.PUBLIC: Public(store, chance, *times),
            Kind.RELAXED: Relaxed(store, chance, *times),
            Kind.PRACTICE: Practice(store, chance),
            Kind.DAILY: self._daily,
            Kind.PARTY: PartyEntry(store, chance),
        }
        self._live = LiveTables(lambda table: self.kind_of(table).slot(table))
        self._posting_since: dict[int, float] = {}
        self._locks, self._slot_locks = Locks(), Locks()
        self.last_failed_save = float("-inf")
        self.watchers: list[Callable[[Table, Table], None]] = []
        """Each is told of every saved change, as (before, after)."""

    async def restore(self) -> None:
        """Pick up the games that were live when the bot last stopped."""
        for table in await self._store.games.load_live():
            self._live.keep(table)

    # Looking

    def kind_of(self, table: Table) -> TableKind:
        return self._kinds[table.kind]

    def live(self) -> list[Table]:
        return list(self._live.by_id.values())

    def in_channel(self, channel_id: int) -> Table | None:
        """The table that holds a channel."""
        return self._live.in_slot(channel_id)

    async def get(self, game_id: int) -> Table:
        table = self._live.get(game_id) or await self._store.games.load(game_id)
        if table is None:
            raise NoSuchGame
        return table

    def shown_in(self, channel_id: int) -> list[Table]:
        """Every public table in a channel, whether or not it holds it."""
        return [table for table in self._live.find("channel", channel_id) if self.kind_of(table).is_public]

    def of_player(self, user_id: int) -> list[Table]:
        return self._live.find("user", user_id)

    def rematch_of(self, table: Table) -> Table | None:
        """The live game that has followed a finished one. Someone who went on alone blocks nobody."""
        alone = lobby.lone_player(table.game)
        later = [t for t in self._live.find("series", table.series) if lobby.lone_player(t.game) == alone]
        return next((each for each in later if each.id != table.id and not self.is_unseen(each)), None)

    def is_unseen(self, table: Table) -> bool:
        """Whether a public table's first message has failed to arrive."""
        is_on_its_way = abs(self._clock() - self._posting_since.get(table.id, 0)) < POSTING_SECONDS
        return self.kind_of(table).is_public and not table.message_id and not is_on_its_way

    def guests_may_start_at(self, table: Table) -> float:
        """Only the host restarts a lobby's clock, so its deadline tells when they were last there."""
        return table.deadline - self.kind_of(table).allowance(table) + timing.HOST_AWAY_SECONDS

    def find_live(self, game_id: int) -> Table | None:
        return self._live.by_id.get(game_id)

    def has_live(self) -> bool:
        return bool(self._live.by_id)

    def overdue(self) -> list[Table]:
        return self._live.overdue(self._clock())

    def take_pings(self) -> list[Table]:
        return self._live.take_pings(self._clock())

    def turn_seconds(self, guild_id: int) -> int:
        return self._store.servers[guild_id].turn_seconds or self._turn_seconds

    def due_at(self, table: Table) -> float:
        """Deprecated: read `table.deadline`."""
        return table.deadline

    # Opening

    async def open(self, table: Table, *, replacing: bool = False) -> Table:
        """Open a table. Follow a public one that has no message yet with `posted`, whether or not it was.

        Raises `PlaceTaken` if another is in its slot, unless `replacing` or that one was never shown.
        """
        kind = self.kind_of(table)
        async with self._slot_locks.hold(slot := kind.slot(table)):
            await self._clear(slot, replacing)
            table = await self._seat_and_save(None, table)
            if kind.is_public and not table.message_id:
                self._posting_since[table.id] = self._clock()
            return table

    async def attempt(self, table: Table) -> Table:
        """Start a game that a player gets one attempt at, or return the attempt that they have made."""
        kind = self.kind_of(table)
        async with self._slot_locks.hold(slot := kind.slot(table)):
            if (old := self._live.in_slot(slot)) and not (old := await self.expire(old.id)).game.is_over:
                return old
            if finished := await kind.finished_attempt(table):
                return await self.get(finished)
            return await self._save(None, replace(table, game=kind.begin(table)))

    async def open_daily(
        self,
        game_id: int,
        guild_id: int,
        channel_id: int,
        user_id: int,
        name: str,
        venue: Venue = Venue.SERVER,
    ) -> Table:
        """Today's daily box for this player: begun, resumed, or already finished."""
        place = Place(guild_id, channel_id, venue)
        return await self.attempt(self._daily.new_table(game_id, place, Seat(user_id, name), self._clock()))

    async def posted(self, game_id: int, message_id: int | None) -> Table:
        """Note the message that shows a table, or with None that it did not arrive. The newest one counts."""

        def move(table: Table) -> Table:
            is_newer = message_id is not None and message_id > (table.message_id or 0)
            return replace(table, message_id=message_id) if is_newer else table

        try:
            return await self._change(game_id, move)
        finally:
            self._posting_since.pop(game_id, None)

    # Playing

    async def act(self, game_id: int, action: Action, revision: int | None = None) -> Table:
        """Apply an action. If the position has changed since `revision`, just return the table as it is."""

        def apply(table: Table) -> Table:
            kind = self.kind_of(table)
            if kind.has_fixed_end and self._is_due(table):
                return replace(table, game=kind.run_out(table))
            if revision is not None and not table.is_as_at(revision):
                return table
            return replace(table, game=action(table.game, kind.dice(table)))

        return await self._change(game_id, apply)

    async def expire(self, game_id: int, playable_since: float = float("-inf")) -> Table:
        """Time a table out if it is due. A public one gets longer if its player could not have moved.

        `playable_since` is deprecated: use `give_back`.
        """

        def apply(table: Table) -> Table:
            if not self._is_due(table):
                return table
            kind = self.kind_of(table)
            allowance = kind.allowance(table)
            fair = max(
                playable_since + allowance, self.last_failed_save + min(allowance, timing.MOVE_SECONDS)
            )
            if kind.is_public and fair > self._clock():
                return replace(table, deadline=fair)
            return replace(table, game=kind.run_out(table))

        return await self._change(game_id, apply)

    async def give_back(self, game_id: int, lost: float) -> Table:
        """Put the seconds in which nobody could play back on a table's clock."""

        def apply(table: Table) -> Table:
            kind, now = self.kind_of(table), self._clock()
            if table.game.is_over or kind.has_fixed_end:
                return table
            deadline = timing.after_downtime(table.deadline, lost, now, kind.allowance(table))
            return replace(table, deadline=deadline, ping_at=table.ping_at and table.ping_at + min(lost, 0))

        return await self._change(game_id, apply)

    async def note_ping(self, asked: Table, ping_id: int | None) -> bool:
        """Record that the turn in `asked` has had its ping. False if that turn has moved on."""

        def is_waiting(table: Table) -> bool:
            return timing.awaits_first_roll(table.game) and len(table.game.boxes) == len(asked.game.boxes)

        def note(table: Table) -> Table:
            return replace(table, ping_at=None, ping_id=ping_id) if is_waiting(table) else table

        return is_waiting(await self._change(asked.id, note))

    async def unseat(self, user_id: int, on_leaving: Callable[[Table], None]) -> None:
        """Take a player, and their name, out of each live table."""

        def vanish(table: Table) -> Table:
            return replace(table, game=exits.vanish(table.game, user_id))

        for table in self.of_player(user_id):
            on_leaving(await self._change(table.id, vanish))

    async def erase_player(self, user_id: int, on_leaving: Callable[[Table], None]) -> None:
        """Unseat a player, then delete all that is stored about them."""
        try:
            await self.unseat(user_id, on_leaving)
            await self._store.erasure.erase_player(user_id)
        finally:
            self.forget_ended()

    async def reset(self, reset: Reset) -> None:
        """Clear results. The games in play go on, and count nowhere for those who were reset."""
        begun = [t for t in self.live() if t.guild_id == reset.guild_id and t.id < reset.before]
        await asyncio.gather(
            *(self.discount(t.id, reset.user_id) for t in begun if t.game.phase is Phase.PLAYING)
        )
        await self._store.erasure.reset(reset)

    async def discount(self, game_id: int, user_id: int | None) -> None:
        """Keep the rest of a game off the leaderboards, for one player or with None for all."""

        def apply(table: Table) -> Table:
            seats = sum(1 << n for n, seat in enumerate(table.game.seats) if user_id in (None, seat.user_id))
            return replace(table, uncounted=table.uncounted | seats) if seats else table

        await self._change(game_id, apply)

    def forget_ended(self) -> None:
        """Drop the finished tables held in memory. Call it after deleting games from storage."""
        self._live.just_ended.clear()

    # Lock, apply, save

    async def _change(self, game_id: int, change: Callable[[Table], Table]) -> Table:
        async with self._locks.hold(game_id):
            before = await self.get(game_id)
            after = change(before)
            if after is before:
                return before
            if before.game.phase is not Phase.LOBBY or after.game.is_over:
                return await self._save(before, after)
            slot_of = self.kind_of(before).slot
            if (slot := slot_of(after)) == slot_of(before):
                return await self._seat_and_save(before, after)
            async with self._slot_locks.hold(slot):
                await self._clear(slot)
                return await self._seat_and_save(before, after)

    async def _clear(self, slot: Hashable, replacing: bool = False) -> None:
        """Free a slot whose lock is held, or raise `PlaceTaken`."""

        def make_way(old: Table) -> Table:
            if old.game.is_over or self.kind_of(old).slot(old) != slot:
                return old
            if not (replacing or self.is_unseen(old)):
                raise PlaceTaken(old)
            return replace(old, game=turns.close(old.game))

        if occupant := self._live.in_slot(slot):
            await self._change(occupant.id, make_way)

    async def _seat_and_save(self, before: Table | None, table: Table) -> Table:
        """Save a change that may seat somebody, unless they have too many games of its kind."""
        if (most := self.kind_of(table).most_each) is None:
            return await self._save(before, table)
        async with self._locks.hold(table.kind):
            for user_id in table.game.players - (before.game.players if before else set()):
                theirs = [
                    t for t in self.of_player(user_id) if user_id in t.game.players and not self.is_unseen(t)
                ]
                if sum(other.kind is table.kind for other in theirs) >= most:
                    raise TooManyGames
            return await self._save(before, table)

    async def _save(self, before: Table | None, table: Table) -> Table:
        kind = self.kind_of(table)
        entries: list[Entry] = []
        if before is None or table.game is not before.game:
            if opponents.is_bots_turn(table.game):
                game = await run_solver(partial(opponents.play_bots, table.game, self._chance))
                table = replace(table, game=game)
            table = kind.next_revision(before, table, self._clock())
            if before and kind.counts:
                table, entries = await score(self._store, before.game, table, self._clock())
        try:
            await self._store.games.save(
                Change(before, table, entries, None if before else kind.ticket(table))
            )
        except NotSaved:
            self.last_failed_save = self._clock()
            raise
        self._live.keep(table)
        if before:
            for watcher in self.watchers:
                watcher(before, table)
        return table

    def _is_due(self, table: Table) -> bool:
        return not table.game.is_over and table.deadline <= self._clock()
