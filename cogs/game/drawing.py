"""Gathers what a table's screen needs, and draws it."""

from contextlib import nullcontext
from dataclasses import replace
from datetime import date
from enum import Enum, auto

import discord

from bot.game import daily, lobby
from bot.game.boards import DailyResult
from bot.game.errors import DailyUsed
from bot.game.game import Phase
from bot.game.party import Party
from bot.game.table import Kind, Table
from bot.game.timing import Clock
from bot.storage.store import Store
from bot.tables.parties import Parties
from bot.tables.tables import Tables
from bot.ui import notices, text
from bot.ui.emoji import Art
from bot.ui.layout import View
from bot.ui.looks import LOOKS
from bot.ui.names import anonymous, seat_name
from bot.workers import prepare
from cogs.daily import puzzle_cards
from cogs.daily.box_cards import daily_card, daily_nudge
from cogs.game.cards import scorepad
from cogs.game.cards.lobby import challenge_card, lobby_card
from cogs.game.cards.result import result_card
from cogs.game.cards.turn import odds_target, turn_card
from cogs.party.cards import entrant_notes
from cogs.support.language import in_public
from cogs.support.permissions import bot_may_post

_DAILY_NUDGE_EVERY = 5
_CLOCK_MATTERS_SECONDS = 30 * 60
"""Someone playing alone is shown their clock once it has no more than this on it."""


class Aside(Enum):
    """Something that one answer adds to a card. It is not saved, so the next redraw drops it."""

    HINT = auto()
    """The solver's advice, in practice."""
    GIVING_UP = auto()
    """The question "Give up this box?", in place of the moves."""
    UNPINGED = auto()
    """On a challenge, the note that its opponent was pinged too recently to be pinged again."""


class TableCards:
    def __init__(self, store: Store, clock: Clock, tables: Tables, parties: Parties) -> None:
        self.art = Art()
        self._store, self._clock = store, clock
        self._tables = tables
        self._parties = parties
        self._closed_channels: set[int] = set()
        """Those with a relaxed game in which the bot was last found unable to post."""

    def note_permissions(self, table: Table, interaction: discord.Interaction) -> None:
        if LOOKS[table.kind].needs_pings:
            self._closed_channels.discard(table.channel_id)
            if not bot_may_post(interaction):
                self._closed_channels.add(table.channel_id)

    def warn_of_no_pings(self, table: Table) -> bool:
        """Note that Discord refused a ping. Returns whether the table's card should now change."""
        is_news = LOOKS[table.kind].needs_pings and table.channel_id not in self._closed_channels
        if is_news:
            self._closed_channels.add(table.channel_id)
        return is_news

    async def table(self, table: Table, aside: Aside | None = None, *, names: bool = True) -> View:
        """A private table is in the language of whoever is clicking. A public one keeps to its own."""
        is_public = self._tables.kind_of(table).is_public
        with in_public(self._store, table.guild_id, table.language) if is_public else nullcontext():
            return await self._draw(table if names else without_names(table), aside)

    def moved(self, table: Table | Party) -> View:
        """What an older copy of a game's card becomes."""
        with in_public(self._store, table.place.community_id, table.language):
            return notices.moved_to_card(notices.link_to(table.place, table.message_id))

    async def _draw(self, table: Table, aside: Aside | None) -> View:
        game, store, kind = table.game, self._store, self._tables.kind_of(table)
        pings = store.servers[table.guild_id].turn_pings and table.channel_id not in self._closed_channels
        teach = await store.games.newcomers.any_of(table.guild_id, [seat.user_id for seat in game.seats])
        if kind.gives_hints:
            await prepare(game.rules.mode, [None])
        time_left = table.deadline - self._clock() if kind.has_fixed_end else kind.allowance(table)
        show_clock = game.is_group or kind.is_slow or time_left <= _CLOCK_MATTERS_SECONDS
        if table.kind is Kind.PUZZLE:
            return await self._puzzle(table, teach, show_clock)
        if game.phase is Phase.PLAYING:
            await prepare(game.rules.mode, [odds_target(game)])
            return turn_card(
                table,
                self.art,
                hint=aside is Aside.HINT,
                giving_up=aside is Aside.GIVING_UP,
                notes=await self._at_the_party(table),
                pings=pings,
                teach=teach,
                show_clock=show_clock,
            )
        if game.phase is Phase.LOBBY:
            tally, unpinged = await self._tally(table), aside is Aside.UNPINGED
            if lobby.challenged(game):
                return challenge_card(
                    table, self.art, unpinged=unpinged, tally=tally, pings=pings, teach=teach
                )
            return lobby_card(table, self.art, tally=tally, pings=pings, teach=teach)
        if table.kind is Kind.DAILY and table.day and game.phase is Phase.FINISHED:
            return daily_card(table, self.art, await self.daily_result(table, table.day))
        return result_card(table, self.art, notes=await self._afterword(table), teach=teach)

    async def _puzzle(self, table: Table, teach: bool, show_clock: bool) -> View:
        if table.game.phase is Phase.PLAYING:
            puzzle = await self._tables.puzzles.of(table)
            return puzzle_cards.puzzle_card(table, puzzle, self.art, teach=teach, show_clock=show_clock)
        if table.day and table.game.boxes and not table.game.box.standing:
            return puzzle_cards.solved_card(table, self.art, await self.daily_result(table, table.day))
        return puzzle_cards.unsolved_card(table)

    async def daily_result(self, table: Table, day: date) -> DailyResult:
        store, calendar = self._store, self._store.servers[table.guild_id].calendar
        today, user_id = calendar.daily_at(self._clock()), table.game.seats[0].user_id
        other = Kind.PUZZLE if table.kind is Kind.DAILY else Kind.DAILY
        await prepare(daily.RULES.mode, [None])
        return DailyResult(
            *await store.dailies.place(table.id),
            streak=await store.dailies.streak(table.guild_id, user_id, today) if user_id else 0,
            perfect=daily.perfect_total(daily.seed_for(store.secret, table.guild_id, day)),
            next_at=calendar.end_of(day) if day >= today else None,
            at=self._clock(),
            has_other_to_play=await self.is_still_to_play(table.changed(kind=other, day=today)),
        )

    async def is_still_to_play(self, attempt: Table) -> bool:
        """Whether a daily attempt has yet to be begun, or to be finished with a result that counts."""
        try:
            earlier = await self._tables.earlier_attempt(attempt)
        except DailyUsed:
            return False
        return not (earlier and (earlier.game.is_over or earlier.uncounted))

    async def _afterword(self, table: Table) -> list[str | None]:
        game, notes = table.game, await self._at_the_party(table)
        if game.is_group and game.phase is Phase.FINISHED:
            notes.append(text.small(scorepad.tally(game, await self._tally(table))))
            people = [
                (seat.user_id, seat_name(game, n)) for n, seat in enumerate(game.seats) if not seat.level
            ]
            match people:
                case [(int(first), name), (int(second), other)]:
                    record = await self._store.records.head_to_head(table.guild_id, first, second)
                    notes.append(text.small(scorepad.head_to_head(name, other, record)))
        elif (
            table.usual is not None
            and table.id % _DAILY_NUDGE_EVERY == 0
            and await self._may_miss_daily(table)
        ):
            notes.append(daily_nudge())
        if (rematch := self._tables.in_play.rematch_of(table)) and rematch.message_id:
            notes.append(notices.rematch_line(rematch))
        return notes

    async def _may_miss_daily(self, table: Table) -> bool:
        settings = self._store.servers[table.guild_id]
        today, user_id = settings.calendar.daily_at(self._clock()), table.game.seats[0].user_id or 0
        return not (
            settings.daily_post.is_on
            or await self._store.dailies.finished_game(table.guild_id, today, user_id)
        )

    async def _at_the_party(self, table: Table) -> list[str | None]:
        if table.kind is Kind.PARTY and table.party_id:
            return entrant_notes(*await self._parties.get(table.party_id), table, now=self._clock())
        return []

    async def _tally(self, table: Table) -> dict[int, int]:
        return await self._store.records.wins_in_series(table.series_id) if table.series_id else {}


def without_names(table: Table) -> Table:
    """For a server whose AutoMod blocks a player's name."""
    return table.changed(game=replace(table.game, seats=anonymous(table.game.seats)))
