"""One action on one game: check, apply, save. Knows neither Discord nor SQL.

Live tables are held in memory, and a table there changes only after the change is on disk.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from bot.game import daily, exits, lobby, opponents, results, timing, turns
from bot.game.chance import Chance, Dice
from bot.game.errors import DailyUsed, NoSuchGame, Refusal
from bot.game.game import Game, Phase, Seat
from bot.game.highlights import highlight
from bot.game.table import Kind, Table
from bot.locks import Locks
from bot.storage.errors import NotSaved
from bot.storage.games import Change
from bot.storage.ledger import Entry, entry_for
from bot.storage.store import Store
from bot.thinking import prepare, think

Action = Callable[[Game, Dice], Game]
Clock = Callable[[], float]

POSTING_SECONDS = 3
"""How long a table holds its channel with no word of its first message. Discord accepts none later."""

KEPT_AFTER_THE_END = 256
"""This many finished tables stay in memory, since Play again and Review usually follow at once."""


class PlaceTaken(Refusal):
    """The channel already has a table, or the player a practice game."""

    def __init__(self, table: Table) -> None:
        self.table = table


class Tables:
    """Every method that changes a table returns once it is saved, or raises and changes nothing."""

    def __init__(self, store: Store, chance: Chance, clock: Clock, turn_seconds: int) -> None:
        self._store, self._chance, self._clock, self._turn_seconds = store, chance, clock, turn_seconds
        self._live: dict[int, Table] = {}
        self._just_ended: dict[int, Table] = {}
        self._occupants: dict[Hashable, int] = {}
        self._posting_until: dict[int, float] = {}
        self._locks = Locks()
        self.last_failed_save = float("-inf")
        self.watchers: list[Callable[[Table, Table], None]] = []
        """Each is told of every saved change, as (before, after)."""

    async def restore(self) -> None:
        """Pick up the games that were live when the bot last stopped."""
        for table in await self._store.games.load_live():
            self._keep(table)

    # Looking

    def live(self) -> list[Table]:
        return list(self._live.values())

    def in_channel(self, channel_id: int) -> Table | None:
        return self._occupant(channel_id)

    async def get(self, game_id: int) -> Table:
        table = (
            self._live.get(game_id) or self._just_ended.get(game_id) or await self._store.games.load(game_id)
        )
        if table is None:
            raise NoSuchGame
        return table

    def turn_seconds(self, guild_id: int) -> int:
        return self._store.servers[guild_id].turn_seconds or self._turn_seconds

    def due_at(self, table: Table) -> float:
        """When the table's time runs out. A daily box follows the server's zone, which can change."""
        return self._store.servers[table.guild_id].calendar.end_of(table.day) if table.day else table.deadline

    # Opening

    async def open(self, table: Table, *, replacing: bool = False) -> Table:
        """Open a public or practice table. Follow a public one with `posted`, whether or not it was.

        Raises `PlaceTaken` if another is in its place, unless `replacing` or that one was never shown.
        """

        def make_way(old: Table) -> Table:
            if old.game.is_over:
                return old
            is_on_its_way = self._clock() < self._posting_until.get(old.id, 0)
            is_unseen = old.kind is Kind.PUBLIC and not old.message_id and not is_on_its_way
            if not (replacing or is_unseen):
                raise PlaceTaken(old)
            return replace(old, game=turns.close(old.game))

        async with self._locks.hold(place := _place(table)):
            if occupant := self._occupant(place):
                await self._change(occupant.id, make_way)
            table = await self._save(None, table)
            if table.kind is Kind.PUBLIC:
                self._posting_until[table.id] = self._clock() + POSTING_SECONDS
            return table

    async def open_daily(
        self, game_id: int, guild_id: int, channel_id: int, user_id: int, name: str
    ) -> Table:
        """Today's daily box for this player: begun, resumed, or already finished."""
        async with self._locks.hold(place := (Kind.DAILY, guild_id, user_id)):
            if (old := self._occupant(place)) and not (old := await self.expire(old.id)).game.is_over:
                return old
            day = self._store.servers[guild_id].calendar.daily_at(self._clock())
            if finished := await self._store.dailies.finished_game(guild_id, day, user_id):
                return await self.get(finished)
            ticket = daily.ticket_for(self._store.secret, guild_id, day, user_id)
            if await self._store.dailies.is_used(guild_id, day, ticket):
                raise DailyUsed
            table = Table(
                game_id, Kind.DAILY, guild_id, channel_id, Game(daily.RULES, (Seat(user_id, name),)), day
            )
            game = lobby.start(table.game, user_id, self._dice_for(table))
            return await self._save(None, replace(table, game=game), ticket)

    async def posted(self, game_id: int, message_id: int | None) -> Table:
        """Note the message that shows a table, or with None that it did not arrive. The newest one counts."""

        def move(table: Table) -> Table:
            is_newer = message_id is not None and message_id > (table.message_id or 0)
            return replace(table, message_id=message_id) if is_newer else table

        try:
            return await self._change(game_id, move)
        finally:
            self._posting_until.pop(game_id, None)

    # Playing

    async def act(self, game_id: int, action: Action, revision: int | None = None) -> Table:
        """Apply an action. If it was meant for another revision, just return the table as it is."""

        def apply(table: Table) -> Table:
            if table.day and self._is_due(table):
                return replace(table, game=timing.run_out(table))
            if revision is not None and revision != table.revision:
                return table
            return replace(table, game=action(table.game, self._dice_for(table)))

        return await self._change(game_id, apply)

    async def expire(self, game_id: int, playable_since: float = float("-inf")) -> Table:
        """Time a table out if it is due. A public one gets a fresh clock if the bot was away meanwhile."""

        def apply(table: Table) -> Table:
            if not self._is_due(table):
                return table
            allowance = timing.allowance(table, self.turn_seconds(table.guild_id))
            fair = max(playable_since, self.last_failed_save) + allowance
            if table.kind is Kind.PUBLIC and fair > self._clock():
                return replace(table, deadline=fair)
            return replace(table, game=timing.run_out(table))

        return await self._change(game_id, apply)

    async def note_ping(self, asked: Table, ping_id: int | None) -> bool:
        """Record that the turn in `asked` has had its ping. False if that turn has moved on."""

        def is_waiting(table: Table) -> bool:
            return timing.awaits_first_roll(table.game) and len(table.game.boxes) == len(asked.game.boxes)

        def note(table: Table) -> Table:
            return replace(table, ping_at=None, ping_id=ping_id) if is_waiting(table) else table

        return is_waiting(await self._change(asked.id, note))

    async def erase_player(self, user_id: int, on_leaving: Callable[[Table], None]) -> None:
        """Take a player out of each live table, then delete all that is stored about them."""

        def vanish(table: Table) -> Table:
            return replace(table, game=exits.vanish(table.game, user_id))

        try:
            for table in self.live():
                if table.game.seat_of(user_id) is not None:
                    on_leaving(await self._change(table.id, vanish))
            await self._store.erasure.erase_player(user_id)
        finally:
            self.forget_ended()

    def forget_ended(self) -> None:
        """Drop the finished tables held in memory. Call it after deleting games from storage."""
        self._just_ended.clear()

    # The one path to disk

    async def _change(self, game_id: int, change: Callable[[Table], Table]) -> Table:
        async with self._locks.hold(game_id):
            before = await self.get(game_id)
            after = change(before)
            return before if after is before else await self._save(before, after)

    async def _save(self, before: Table | None, table: Table, ticket: bytes | None = None) -> Table:
        entries: list[Entry] = []
        if before is None or table.game is not before.game:
            if opponents.is_bots_turn(table.game):
                table = replace(
                    table, game=await think(partial(opponents.play_bots, table.game, self._chance))
                )
            table = self._next_revision(before, table)
            if before and table.kind is Kind.PUBLIC and before.game.phase is Phase.PLAYING:
                table, entries = await self._count(before.game, table)
        try:
            await self._store.games.save(Change(before, table, entries, ticket))
        except NotSaved:
            self.last_failed_save = self._clock()
            raise
        if before:
            self._release(before)
        self._keep(table)
        if before:
            for watcher in self.watchers:
                watcher(before, table)
        return table

    def _next_revision(self, before: Table | None, table: Table) -> Table:
        if before and not timing.restarts_clock(before.game, table.game):
            return replace(table, revision=table.revision + 1)
        now = self._clock()
        if table.game.is_over:
            deadline = now
        elif table.day:
            deadline = self.due_at(table)
        else:
            deadline = now + timing.allowance(table, self.turn_seconds(table.guild_id))
        ping_at = now + timing.PING_SECONDS if timing.awaits_first_roll(table.game) else None
        return replace(table, revision=table.revision + 1, deadline=deadline, ping_at=ping_at, ping_id=None)

    async def _count(self, before: Game, table: Table) -> tuple[Table, list[Entry]]:
        """What the change adds to the leaderboards, and the table with its highlight if it has ended."""
        game = table.game
        if len(game.boxes) == len(before.boxes) and not game.is_over:
            return table, []
        await prepare(game.rules.mode, (None, *before.box.targets))
        now = self._clock()
        day = self._store.servers[table.guild_id].calendar.date_at(now)
        entries = [entry_for(table, result, now, day) for result in results.new_results(before, game)]
        if game.phase is Phase.FINISHED:
            table = replace(
                table, highlight=highlight(game, await self._store.rankings.records_before(table))
            )
        return table, entries

    def _dice_for(self, table: Table) -> Dice:
        if table.day is None:
            return self._chance
        seed, boxes = daily.seed_for(self._store.secret, table.guild_id, table.day), table.game.boxes
        return (
            daily.DailyDice(seed, len(boxes) - 1, len(boxes[-1].rolls)) if boxes else daily.DailyDice(seed, 0)
        )

    def _is_due(self, table: Table) -> bool:
        return not table.game.is_over and self.due_at(table) <= self._clock()

    def _occupant(self, place: Hashable) -> Table | None:
        return self._live.get(self._occupants.get(place, 0))

    def _keep(self, table: Table) -> None:
        if not table.game.is_over:
            self._live[table.id] = table
            self._occupants[_place(table)] = table.id
            return
        self._just_ended[table.id] = table
        if len(self._just_ended) > KEPT_AFTER_THE_END:
            del self._just_ended[next(iter(self._just_ended))]

    def _release(self, table: Table) -> None:
        if self._live.pop(table.id, None):
            del self._occupants[_place(table)]


def _place(table: Table) -> Hashable:
    """What a live table occupies: its channel, or if it is private, its player's one slot of that kind."""
    if table.kind is Kind.PUBLIC:
        return table.channel_id
    return table.kind, table.guild_id, table.game.seats[0].user_id
