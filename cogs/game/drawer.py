"""A drawer gathers the facts that a table's card needs, and picks the card to draw."""

from contextlib import nullcontext
from dataclasses import replace

import discord

from bot.game import lobby, timing, turns
from bot.game.game import Phase
from bot.game.table import Table
from bot.ui import text
from bot.ui.layout import View
from bot.ui.looks import LOOKS
from bot.ui.names import numbered_player, seat_name
from bot.ui.notices import link
from bot.ui.words import say
from bot.workers import prepare
from cogs.game.cards import scorepad
from cogs.game.cards.lobby import challenge_card, lobby_card
from cogs.game.cards.result import result_card
from cogs.game.cards.turn import Extra, odds_target, turn_card
from cogs.leaderboard.stats_card import head_to_head
from cogs.support.app import App
from cogs.support.permissions import bot_may_post

_CLOCK_MATTERS_SECONDS = 30 * 60
"""Someone playing alone is shown their clock once it has no more than this on it."""


class TableDrawer:
    """This draws an ordinary table. A kind of game whose cards differ has a subclass."""

    def __init__(self, app: App) -> None:
        self.app = app
        self._store = app.store
        self._tables = app.tables
        self._closed_channels: set[int] = set()
        """The channels of relaxed games in which the bot was last found unable to post."""

    def note_permissions(self, table: Table, interaction: discord.Interaction) -> None:
        if table.kind.is_slow:
            self._closed_channels.discard(table.channel_id)
            if not bot_may_post(interaction):
                self._closed_channels.add(table.channel_id)

    def warn_of_no_pings(self, table: Table) -> bool:
        """Note that Discord refused a ping. Returns whether the table's card should now change."""
        is_news = table.kind.is_slow and table.channel_id not in self._closed_channels
        if is_news:
            self._closed_channels.add(table.channel_id)
        return is_news

    async def card(self, table: Table, extra: Extra | None = None, *, names: bool = True) -> View:
        """Draw a table. Without `names`, the players are numbered, to get past AutoMod.

        A public table keeps to one language. A private one is in the language of whoever is
        clicking.
        """
        is_public = table.kind.is_public
        if self._tables.has_ended(table):
            table = table._replace(game=turns.close(table.game))
        with self.app.in_public(table.community_id, table.language) if is_public else nullcontext():
            seated = [seat.user_id for seat in table.game.seats]
            teach = await self._store.games.newcomers.any_of(table.community_id, seated)
            return await self._draw(table if names else without_names(table), extra, teach)

    async def _draw(self, table: Table, extra: Extra | None, teach: bool) -> View:
        game = table.game
        art = self.app.art
        pings = self._store.servers[table.community_id].turn_pings
        pings &= table.channel_id not in self._closed_channels
        if LOOKS[table.kind].has_hint or game.phase is Phase.FINISHED:
            await prepare(game.rules.mode, [None])
        if game.phase is Phase.PLAYING:
            await prepare(game.rules.mode, [odds_target(game)])
            notes = await self._notes(table)
            clock = self._shows_clock(table)
            return turn_card(
                table, art, extra, notes=notes, pings=pings, teach=teach, show_clock=clock
            )
        if game.phase is not Phase.LOBBY:
            return result_card(table, art, notes=await self._afterword(table), teach=teach)
        tally = await self._tally(table)
        if lobby.challenged(game):
            return challenge_card(
                table, art, unpinged=extra is Extra.UNPINGED, tally=tally, pings=pings, teach=teach
            )
        return lobby_card(table, art, tally=tally, pings=pings, teach=teach)

    async def _notes(self, table: Table) -> list[str | None]:
        """Further lines for a turn or a result."""
        return []

    def _shows_clock(self, table: Table) -> bool:
        kind = self._tables.kind_of(table)
        if kind.has_fixed_end:
            midnight = table.deadline - timing.AFTER_MIDNIGHT_SECONDS
            return midnight - self.app.clock() <= _CLOCK_MATTERS_SECONDS
        return (
            table.game.is_group
            or table.kind.is_slow
            or kind.allowance(table) <= _CLOCK_MATTERS_SECONDS
        )

    async def _afterword(self, table: Table) -> list[str | None]:
        game = table.game
        notes = await self._notes(table)
        if game.is_group and game.phase is Phase.FINISHED:
            notes.append(text.small(await self._record(table)))
        rematch = self._tables.in_play.rematch_of(table)
        if (
            rematch
            and rematch.message_id
            and await self._store.records.game_before(rematch) == table.id
        ):
            notes.append(say("[Go to the next game]({link})", link=link(rematch)))
        return notes

    async def _record(self, table: Table) -> str | None:
        """Return the tally of the game's series, or else of its two people against each other."""
        game = table.game
        if table.series_id:
            return scorepad.tally(game, await self._tally(table))
        match [
            (seat.user_id, seat_name(game, n))
            for n, seat in enumerate(game.seats)
            if not seat.level
        ]:
            case [(int(first), name), (int(second), other)]:
                record = await self._store.records.head_to_head(
                    table.community_id, first, second, up_to=table
                )
                return head_to_head(name, other, record)
        return None

    async def _tally(self, table: Table) -> dict[int, int]:
        return await self._store.records.wins_in_series(table) if table.series_id else {}


def without_names(table: Table) -> Table:
    """Return a table with its players numbered, for a server whose AutoMod blocks a name."""
    seats = tuple(
        replace(seat, name=numbered_player(n)) for n, seat in enumerate(table.game.seats, 1)
    )
    return table._replace(game=replace(table.game, seats=seats))
