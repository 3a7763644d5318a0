"""This module runs parties, from opening one to saving its winner."""

import asyncio
from collections import Counter
from collections.abc import Callable

from bot.game import timing, turns
from bot.game.errors import GameOver, NoSuchGame, Refused
from bot.game.game import Game, Phase, Seat
from bot.game.party import (
    GRACE_SECONDS,
    MAX_ENTRANTS,
    Entrant,
    Party,
    PartyIsOn,
    PartyResults,
    Stage,
)
from bot.game.table import Kind, Table
from bot.locks import Locks
from bot.storage.erasure import Scope
from bot.storage.ledger import Entry
from bot.storage.store import Store
from bot.tables.connection import Outage
from bot.tables.in_play import FirstMessages
from bot.tables.party import Room
from bot.tables.tables import Tables


class Parties:
    """This opens parties, lets people enter, and takes each party through its stages.

    A party and its entrants are held in memory as a `Room`. A change to the party is saved before
    it is shown. An entrant's moves do not come through here: they have their own table in `Tables`,
    so entrants never wait for each other.
    """

    def __init__(self, store: Store, tables: Tables) -> None:
        self._store = store
        self._tables = tables
        self._referee = tables.referee
        self._clock = tables.clock
        self._rooms = tables.rooms.live
        self._ended = tables.rooms.ended
        self._results = tables.rooms.results
        self._by_channel: dict[int, Room] = {}
        self._homes = FirstMessages(self._clock)
        self._locks = Locks()
        self.watchers: list[Callable[[Party, Party], None]] = []
        """Each is told whenever a scoreboard should change, with the party before and after."""
        tables.watchers.append(lambda _, table: self._follow(table))

    async def restore(self) -> list[Party]:
        """Load the live parties at the start. Return them, with any whose end was never drawn."""
        parties = await self._store.parties.load_unshown()
        for party in parties:
            if not party.is_over:
                self._keep(await self._load(party))
        return parties

    # Looking

    def in_channel(self, channel_id: int) -> Party | None:
        room = self._by_channel.get(channel_id)
        return room.party if room else None

    async def get(self, party_id: int) -> tuple[Party, PartyResults]:
        room = await self._room(party_id)
        return room.party, self._results(room)

    # Changing

    async def open(self, party: Party) -> Party:
        """Save a new party, or raise `PartyIsOn` if its channel has one.

        Call `posted` afterwards, even if its scoreboard could not be sent.
        """
        async with self._locks.hold(("channel", party.place.channel_id)):
            if (ending := self.in_channel(party.place.channel_id)) and not ending.is_on:
                await self.expire(ending.id)
            if old := self._by_channel.get(party.place.channel_id):
                if not (old.party.is_on and self._homes.never_arrived(old.party)):
                    raise PartyIsOn(old.party)
                await self.stop(old.party.id)
            await self._store.parties.save(party)
            self._keep(Room(party))
            self._homes.expect(party.id)
            return party

    async def posted(self, party_id: int, message_id: int | None) -> Party:
        """Note the message that shows a party, or with None that it did not arrive.

        The newest one counts.
        """
        return await self._homes.note(party_id, message_id, self._change)

    async def enter(self, party_id: int, game_id: int, seat: Seat) -> Table:
        """Return a person's one entry, starting it if they have none.

        Whoever opened the party may still enter after the last call.
        """
        room = await self._room(party_id)
        user_id = seat.user_id or 0
        party = room.party
        if own := self._results(room).of(user_id):
            return await self._tables.get(own.game_id)
        if user_id not in room.arriving:
            if party.stage is not Stage.OPEN and not (party.is_on and user_id == party.opener_id):
                raise Refused(
                    "It is too late to join this party. Press **Play again** when it ends."
                )
            if len(room.entrants) + len(room.arriving) >= MAX_ENTRANTS:
                raise Refused(
                    "This party is full, with {entrants} players. Start another in a thread.",
                    entrants=MAX_ENTRANTS,
                )
        room.arriving[user_id] += 1
        try:
            game = Game(party.rules, (seat,))
            table = Table.at(
                party.place,
                game_id,
                Kind.PARTY,
                game,
                party_id=party_id,
                uncounted=int(party.uncounted),
            )
            self._follow(table := await self._tables.attempt(table))
            return table
        finally:
            room.arriving -= Counter([user_id])

    async def last_call(self, party_id: int, user_id: int, *, moderator: bool) -> Party:
        """Close entry, and give those still playing a short time to finish."""

        def close(party: Party) -> Party:
            if party.stage is Stage.OPEN and not (moderator or user_id == party.opener_id):
                raise Refused(
                    "Only the person who started the party, or a moderator, can press **Last "
                    "call**."
                )
            return self._closed_to_entry(party)

        return await self._change(party_id, close)

    async def stop(self, party_id: int) -> Party:
        """End a party with no winner. Finished boxes count, and those in play do not."""

        def halt(party: Party) -> Party:
            if not party.is_on:
                raise GameOver
            return party._replace(stage=Stage.STOPPING)

        await self._change(party_id, halt)
        return await self.expire(party_id)

    async def give_back(self, party_id: int, outage: Outage) -> None:
        """Add the time that an outage took to a party's deadline."""

        def extend(party: Party) -> Party:
            deadline = timing.after_downtime(
                party.deadline, outage.seconds, self._clock(), party.allowance
            )
            return party._replace(deadline=deadline) if party.is_on else party

        await self._change(party_id, extend)

    async def expire(self, party_id: int) -> Party:
        """Take a party through each stage that is due.

        Every step is saved, so a crash repeats none.
        """
        async with self._locks.hold(party_id):
            room = await self._room(party_id)
            while self._is_due(room):
                if self._is_waiting(room) and (
                    until := self._referee.reprieve(room.party.allowance)
                ):
                    await self._save(room, room.party._replace(deadline=until))
                elif room.party.stage is Stage.OPEN:
                    await self._save(room, self._closed_to_entry(room.party))
                elif room.party.stage is Stage.LAST_CALL:
                    await self._save(room, room.party._replace(stage=Stage.ENDING))
                else:
                    await self._end(room)
            return room.party

    async def stop_counting(self, reset: Scope) -> None:
        """Stop the live parties from counting for those whom a reset clears.

        As at a table, they play on.
        """
        for room in self._covered(reset):
            if reset.user_id is None:
                await self._change(room.party.id, lambda party: party._replace(uncounted=True))
            elif own := self._results(room).of(reset.user_id):
                await self._tables.stop_counting(own.game_id, reset.user_id)

    async def forget_player(self, scope: Scope) -> None:
        """Take a player off every scoreboard."""
        for room in self._covered(scope):
            if room.party.opener_id == scope.user_id:
                await self._change(room.party.id, lambda party: party._replace(opener_id=None))
            async with self._locks.hold(room.party.id):  # or the party might be saving their win
                if own := self._results(room).of(scope.user_id or 0):
                    self._note(room, own._replace(user_id=None, name=""))

    def _covered(self, scope: Scope) -> list[Room]:
        return [
            r for r in self._rooms.values() if scope.covers(r.party.place.community_id, r.party.id)
        ]

    def refresh_results(self, community_id: int) -> None:
        """Work out a community's results afresh.

        Call it when a player is excluded or brought back.
        """
        for room in (*self._rooms.values(), *self._ended.values()):
            if room.party.place.community_id == community_id:
                room.results = None
                for watcher in self.watchers if room.party.is_on else ():
                    watcher(room.party, room.party)

    # The steps

    async def _end(self, room: Room) -> None:
        """End the boxes that are still in play, and save the party's end with its wins."""
        party = room.party
        is_stopped = party.stage is Stage.STOPPING
        end = turns.stop if is_stopped else turns.time_out
        playing = [each.game_id for each in room.entrants.values() if each.phase is Phase.PLAYING]
        await asyncio.gather(
            *(
                self._tables.act(each, lambda game, _: game if game.is_over else end(game))
                for each in playing
            )
        )
        now = self._clock()
        results = self._results(room)
        wins = []
        if results.is_contest and not (is_stopped or party.uncounted):
            community = party.place.community_id
            best = results.winners[0].total
            day = self._store.servers[community].calendar.date_at(now).isoformat()
            when = (party.rules.mode.name, now, day)
            wins = [
                Entry(
                    each.game_id, "game", 0, community, each.user_id, *when, won=each.total == best
                )
                for each in results.finished
                if each.user_id and each.counts and each.has_played
            ]
        ended = party._replace(
            stage=Stage.STOPPED if is_stopped else Stage.FINISHED,
            deadline=now,
            opener_id=None,
            left_out=results.left_out,
        )
        await self._save(room, ended, wins)

    def _closed_to_entry(self, party: Party) -> Party:
        if party.stage is not Stage.OPEN:
            return party
        return party._replace(stage=Stage.LAST_CALL, deadline=self._clock() + GRACE_SECONDS)

    def _is_due(self, room: Room) -> bool:
        party = room.party
        if party.is_over or (room.arriving and party.stage is not Stage.OPEN):
            return False
        return not self._is_waiting(room) or self._referee.has_passed(party)

    def _is_waiting(self, room: Room) -> bool:
        """Whether only its deadline can move it on, as entry is open or somebody is still
        playing.
        """
        return room.party.stage is Stage.OPEN or (
            room.party.is_on and self._results(room).playing > 0
        )

    # Keeping memory in step with the disk

    async def _change(self, party_id: int, change: Callable[[Party], Party]) -> Party:
        async with self._locks.hold(party_id):
            room = await self._room(party_id)
            if (after := change(room.party)) is not room.party:
                await self._save(room, after)
            return after

    async def _save(self, room: Room, party: Party, wins: list[Entry] | None = None) -> None:
        await self._referee.saving(self._store.parties.save(party, wins or ()))
        before = room.party
        room.party = party
        room.results = None
        self._keep(room)
        for watcher in self.watchers:
            watcher(before, party)

    def _follow(self, table: Table) -> None:
        """Update the scoreboard if a table is a new or finished entry. Most moves are neither."""
        if room := self._rooms.get(table.party_id or 0):
            known = room.entrants.get(table.id)
            if known is None or table.game.is_over:
                self._note(room, Entrant.at(table))

    def _note(self, room: Room, entrant: Entrant) -> None:
        room.entrants[entrant.game_id] = entrant
        room.results = None
        if room.party.stage is Stage.LAST_CALL:  # this may have been the last to finish
            self._keep(room)
        for watcher in self.watchers:
            watcher(room.party, room.party)

    def _keep(self, room: Room) -> None:
        party = room.party
        if not party.is_over:
            self._rooms[party.id] = room
            self._by_channel.setdefault(party.place.channel_id, room)
            # If it has nobody to wait for, it is due at once.
            self._referee.follow(party, self, party.deadline if self._is_waiting(room) else 0)
            return
        self._rooms.pop(party.id, None)
        self._referee.release(party.id)
        if self._by_channel.get(party.place.channel_id) is room:
            del self._by_channel[party.place.channel_id]
        self._ended[party.id] = room

    async def _room(self, party_id: int) -> Room:
        if room := self._rooms.get(party_id) or self._ended.get(party_id):
            return room
        # It is loaded once, however many ask for it at the same moment.
        async with self._locks.hold(("loading", party_id)):
            if not (room := self._ended.get(party_id)):
                party = await self._store.parties.load(party_id)
                if party is None:
                    raise NoSuchGame
                room = await self._load(party)
                if party.is_over:  # a live one is held from `open` or `restore` on
                    self._keep(room)
            return room

    async def _load(self, party: Party) -> Room:
        return Room(
            party, {each.game_id: each for each in await self._store.parties.entrants(party.id)}
        )
