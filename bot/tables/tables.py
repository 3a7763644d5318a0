"""`Tables` is the only way in which a game is opened, changed or saved."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial

from bot.game import opponents, timing, turns
from bot.game.errors import DailyUsed, NoSuchGame, Refused
from bot.game.game import Game, Phase
from bot.game.rules import Chance, Dice
from bot.game.table import Kind, SlotTaken, Table
from bot.locks import Locks
from bot.settings import Settings
from bot.storage.errors import NotSaved
from bot.storage.games import Change
from bot.storage.ledger import Entry
from bot.storage.store import Store
from bot.tables.connection import Outage
from bot.tables.daily import Daily
from bot.tables.in_play import FirstMessages, LiveTables
from bot.tables.kind import TableKind
from bot.tables.party import PartyEntry, Rooms
from bot.tables.practice import Practice
from bot.tables.public import Public
from bot.tables.puzzle import PracticePuzzle, PuzzleAttempt
from bot.tables.puzzles import Puzzles
from bot.tables.referee import Referee
from bot.tables.relaxed import Relaxed
from bot.tables.scoring import has_ended_a_box, score
from bot.workers import run_solver

Action = Callable[[Game, Dice], Game]
"""An action is given a game and its dice, and returns the next game or raises `Refused`."""


class Tables:
    """This opens tables and applies actions to them, one at a time for each table.

    Use `open` or `attempt` to start a game, `act` to make a move, and `amend` for any other change.
    A live table occupies a slot, such as its channel, which `TableKind.slot` names. Each method
    returns once the change is on disk, or raises and changes nothing. Memory changes only after the
    save, so nobody is shown a move that could be lost.
    """

    def __init__(self, store: Store, chance: Chance, referee: Referee, settings: Settings) -> None:
        self._store = store
        self._chance = chance
        self.referee = referee
        self.clock = referee.clock
        times = (settings.turn_seconds, settings.solo_seconds)
        self.rooms = Rooms(store)
        self.kinds: dict[Kind, TableKind] = {
            Kind.PUBLIC: Public(store, chance, *times),
            Kind.RELAXED: Relaxed(store, chance, *times),
            Kind.PRACTICE: Practice(store, chance),
            Kind.DAILY: Daily(store, chance),
            Kind.PUZZLE: PuzzleAttempt(store, chance),
            Kind.PRACTICE_PUZZLE: PracticePuzzle(store, chance),
            Kind.PARTY: PartyEntry(store, chance, self.rooms),
        }
        self.puzzles = Puzzles(store)
        self._homes = FirstMessages(self.clock)
        self.in_play = LiveTables(self.kind_of, self._homes)
        """The tables held in memory, and the ways to find one."""
        self._locks = Locks()
        self._slot_locks = Locks()
        self.watchers: list[Callable[[Table, Table], None]] = []
        """Each is told of every saved change, as (before, after)."""
        self.audience: list[Callable[[Table], None]] = []
        """Each is told of a change that no click made, such as a timeout, so that it can redraw."""

    async def restore(self) -> None:
        """Load the games that were in play when the bot last stopped."""
        for table in await self._store.games.load_live():
            # If Discord refused a turn's ping, a restart is the time to try it again.
            lacks_ping = timing.awaits_first_roll(table.game) and not (
                table.ping_at or table.ping_id
            )
            self._keep(table._replace(ping_at=self.clock()) if lacks_ping else table)

    async def deal_waiting_puzzles(self) -> None:
        """Give the day's puzzle to each attempt that has none. Its clock starts with its next card.

        A migration leaves an attempt so when it cannot tell what that attempt's rolls were.
        """
        for table in self.in_play.all():
            if table.kind is Kind.PUZZLE and table.day and not table.puzzle:
                puzzle = await self.puzzles.of_day(table.community_id, table.day)
                game = puzzle.begin(table.game.seats[0])
                deal = partial(Table._replace, game=game, puzzle=puzzle, started_at=self.clock())
                await self.amend(table.id, deal)

    def announce(self, table: Table) -> None:
        """Tell the `audience` that a table's card needs redrawing."""
        for listener in self.audience:
            listener(table)

    def kind_of(self, table: Table) -> TableKind:
        return self.kinds[table.kind]

    def has_ended(self, table: Table) -> bool:
        """Whether a daily game's time is up, even if the referee has yet to close it."""
        return (
            self.kind_of(table).has_fixed_end
            and not table.game.is_over
            and table.deadline <= self.clock()
        )

    def is_open_to(self, table: Table, revision: int | None) -> bool:
        """Whether a button of that revision may still act on a table. None stands for any."""
        return (revision is None or table.is_as_at(revision)) and not self.has_ended(table)

    async def get(self, game_id: int) -> Table:
        """Return a table, live or finished, or raise `NoSuchGame`."""
        table = self.in_play.get(game_id) or await self._store.games.load(game_id)
        if table is None:
            raise NoSuchGame
        return table

    # Opening

    async def open(self, table: Table, *, replacing: bool = False) -> Table:
        """Save a new table, or raise `SlotTaken` if another is in its slot.

        With `replacing`, the other is closed instead, as is one that was never posted. For a public
        table, call `posted` afterwards, even if its message could not be sent.
        """
        kind = self.kind_of(table)
        async with self._slot_locks.hold(slot := kind.slot(table)):
            await self._clear(slot, replacing)
            table = await self._seat_and_save(None, table)
            if table.kind.is_public and not table.message_id:
                self._homes.expect(table.id)
            return table

    async def attempt(self, table: Table) -> Table:
        """Start a game that a player gets one attempt at, or return the attempt that they have
        made.
        """
        kind = self.kind_of(table)
        table = kind.dated(table, self.clock())
        async with self._slot_locks.hold(kind.slot(table)):
            if earlier := await self.earlier_attempt(table):
                return earlier
            await kind.require_open(table, self.clock())
            return await self._save(None, table._replace(game=kind.begin(table)))

    async def earlier_attempt(self, table: Table) -> Table | None:
        """Return the player's live or finished attempt at the same game, if they have one."""
        kind = self.kind_of(table)
        table = kind.dated(table, self.clock())
        if (live := self.in_play.in_slot(kind.slot(table))) and not self.has_ended(live):
            return live
        finished = await kind.finished_attempt(table)
        return await self.get(finished) if finished else None

    async def is_still_to_play(self, attempt: Table) -> bool:
        """Whether the player can still earn a result in this attempt's game."""
        try:
            earlier = await self.earlier_attempt(attempt)
        except DailyUsed:
            return False
        return not (earlier and (earlier.game.is_over or earlier.uncounted))

    async def close_days(self, community_id: int | None = None) -> None:
        """Store the points of the days that are over, in one community or in all."""
        servers = self._store.servers
        now = self.clock()
        await self._store.seasons.settle(
            lambda each: servers[each].calendar.date_at(now), community_id
        )

    async def posted(self, game_id: int, message_id: int | None) -> Table:
        """Note the message that shows a table, or with None that it did not arrive.

        The newest one counts.
        """
        return await self._homes.note(game_id, message_id, self.amend)

    # Playing

    async def act(self, game_id: int, action: Action, revision: int | None = None) -> Table:
        """Apply an action, and return the saved table.

        `revision` is the one that the player's button showed. If the position has changed since,
        nothing is done.
        """

        def apply(table: Table) -> Table:
            kind = self.kind_of(table)
            if not self.is_open_to(table, revision):
                return table
            game = action(kind.with_target(table, table.game), kind.dice(table))
            return table if game is table.game else table._replace(game=game)

        return await self.amend(game_id, apply)

    async def expire(self, game_id: int) -> Table:
        """Time a table out, if its time is up. If a move may have failed to save, extend its
        deadline.
        """

        def apply(table: Table) -> Table:
            if not self._is_up(table):
                return table
            kind = self.kind_of(table)
            if not kind.has_fixed_end and (fair := self.referee.reprieve(kind.allowance(table))):
                return table._replace(deadline=fair)
            if table.message_id and self.referee.is_unseen(table.id) and not table.ping_id:
                # Nobody is scored for a turn that they were neither shown nor told of.
                return table._replace(game=turns.abandon(table.game))
            return table._replace(game=kind.run_out(table))

        before = await self.get(game_id)
        table = await self.amend(game_id, apply)
        if table.revision != before.revision:
            self.announce(table)
        return table

    async def stop_counting(self, game_id: int, user_id: int | None) -> None:
        """Keep the rest of a game off the leaderboards, for one player, or with None for all."""

        def mark(table: Table) -> Table:
            uncounted = table.uncounted
            for number, seat in enumerate(table.game.seats):
                if user_id in (None, seat.user_id):
                    uncounted |= 1 << number
            return table if uncounted == table.uncounted else table._replace(uncounted=uncounted)

        await self.amend(game_id, mark)

    async def give_back(self, game_id: int, outage: Outage) -> Table:
        """Add the time that an outage took to a table's clock."""

        def apply(table: Table) -> Table:
            return (
                table
                if table.game.is_over
                else self.kind_of(table).after_outage(outage, table, self.clock())
            )

        return await self.amend(game_id, apply)

    async def start_clock(self, table: Table) -> Table:
        """Return an unseen table as its card should show it. Call it just before the card is sent.

        If the card is late, the time limit starts again from now.
        """
        kind = self.kind_of(table)
        if kind.has_fixed_end:
            # A puzzle's clock must run from the moment that its rolls may be on show.
            self.referee.card_arrived(table.id)
        if kind.with_clock_restarted(table, now := self.clock()) is not table:
            with suppress(NotSaved):
                return await self.amend(
                    table.id, lambda t: t if t.game.is_over else kind.with_clock_restarted(t, now)
                )
        return table

    def note_shown(self, shown: Table) -> None:
        """Start a table's clock, now that its card has arrived, unless the game has moved on."""
        table = self.in_play.by_id.get(shown.id)
        if table and self.referee.is_unseen(table.id) and table.is_as_at(shown.revision):
            self.referee.card_arrived(table.id, self.clock() - self.kind_of(table).began_at(table))

    # Lock, apply, save

    async def amend(self, game_id: int, change: Callable[[Table], Table]) -> Table:
        """Save what `change` makes of a table, under the table's lock, and return that.

        If `change` returns the table that it was given, nothing is saved. A lobby that starts may
        move to another slot, and raises `SlotTaken` if that one is not free.
        """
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
        """Free a slot whose lock is held, or raise `SlotTaken`."""

        def make_way(old: Table) -> Table:
            if old.game.is_over or self.kind_of(old).slot(old) != slot:
                return old
            if not (replacing or self.in_play.was_never_posted(old)):
                raise SlotTaken(old)
            return old._replace(game=turns.close(old.game))

        if occupant := self.in_play.in_slot(slot):
            await self.amend(occupant.id, make_way)

    async def _seat_and_save(self, before: Table | None, table: Table) -> Table:
        """Save a change that may seat somebody, unless they have too many games of its kind."""
        if (most := self.kind_of(table).most_per_player) is None:
            return await self._save(before, table)
        async with self._locks.hold(table.kind):
            for user_id in table.game.players - (before.game.players if before else set()):
                theirs = [t for t in self.in_play.of_player(user_id) if user_id in t.game.players]
                if (
                    sum(
                        t.kind is table.kind and not self.in_play.was_never_posted(t)
                        for t in theirs
                    )
                    >= most
                ):
                    raise Refused(
                        "You are in {games} relaxed games, which is the limit. "
                        "Finish or leave one first.",
                        games=most,
                    )
            return await self._save(before, table)

    async def _save(self, before: Table | None, table: Table) -> Table:
        """Let any bots play, score the boxes that have ended, save it all, and tell the
        watchers.
        """
        kind = self.kind_of(table)
        entries: list[Entry] = []
        if before is None or table.game is not before.game:
            game = kind.with_target(table, table.game)
            if opponents.is_bots_turn(game):
                game = await run_solver(partial(opponents.play_bots, game, self._chance))
            if game is not table.game:
                table = table._replace(game=game)
            table = kind.next_revision(before, table, self.clock())
            if before and kind.counts and has_ended_a_box(before.game, game):
                table, entries = await score(self._store, before.game, table, self.clock())
        change = Change(before, table, entries, None if before else kind.ticket(table))
        await self.referee.saving(self._store.games.save(change))
        self._keep(table)
        if table.game.phase is Phase.PLAYING and kind.waits_for_its_card(before, table):
            self.referee.wait_for_card(table.id)
        if before:
            for watcher in self.watchers:
                watcher(before, table)
        return table

    def _keep(self, table: Table) -> None:
        self.in_play.keep(table)
        if table.game.is_over:
            self.referee.release(table.id)
        else:
            self.referee.follow(table, self, table.deadline)

    def _is_up(self, table: Table) -> bool:
        """Whether a live table's time is up. A daily game's end comes even during an outage."""
        if table.game.is_over or table.deadline > self.clock():
            return False
        if self.kind_of(table).has_fixed_end:
            return not self.referee.connection.doubts_the_clock()
        return self.referee.has_passed(table)
