"""The methods that a release offered on `Tables`, and whose work now lies elsewhere."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from typing_extensions import deprecated

from bot.game import daily
from bot.game.game import Game, Seat
from bot.game.place import Place, Venue
from bot.game.table import Kind, Table
from bot.storage.erasure import Reset
from bot.tables import _erasure, _pings

if TYPE_CHECKING:
    from bot.tables._tables import Tables


class DeprecatedMethods:
    @property
    def _real(self) -> "Tables":
        return cast("Tables", self)

    @property
    @deprecated("Use `deadlines.last_failed_save`.")
    def last_failed_save(self) -> float:
        return self._real.deadlines.last_failed_save

    @last_failed_save.setter
    def last_failed_save(self, at: float) -> None:
        self._real.deadlines.last_failed_save = at

    @deprecated("Use `in_play.all`.")
    def live(self) -> list[Table]:
        return self._real.in_play.all()

    @deprecated("Use `in_play.by_id`.")
    def has_live(self) -> bool:
        return bool(self._real.in_play.by_id)

    @deprecated("Use `in_play.by_id`.")
    def find_live(self, game_id: int) -> Table | None:
        return self._real.in_play.by_id.get(game_id)

    @deprecated("Use `in_play.in_slot`.")
    def in_channel(self, channel_id: int) -> Table | None:
        return self._real.in_play.in_slot(channel_id)

    @deprecated("Use `in_play.shown_in`.")
    def shown_in(self, channel_id: int) -> list[Table]:
        return self._real.in_play.shown_in(channel_id)

    @deprecated("Use `in_play.of_player`.")
    def of_player(self, user_id: int) -> list[Table]:
        return self._real.in_play.of_player(user_id)

    @deprecated("Use `in_play.rematch_of`.")
    def rematch_of(self, table: Table) -> Table | None:
        return self._real.in_play.rematch_of(table)

    @deprecated("Use `in_play.is_unseen`.")
    def is_unseen(self, table: Table) -> bool:
        return self._real.in_play.is_unseen(table)

    @deprecated("Use `in_play.overdue`.")
    def overdue(self) -> list[Table]:
        return self._real.in_play.overdue(self._real._clock())

    @deprecated("Use `in_play.take_pings`.")
    def take_pings(self) -> list[Table]:
        return self._real.in_play.take_pings(self._real._clock())

    @deprecated("Use `in_play.forget_ended`.")
    def forget_ended(self) -> None:
        self._real.in_play.forget_ended()

    @deprecated("Use `kind_of(table).guests_may_start_at`.")
    def guests_may_start_at(self, table: Table) -> float:
        return self._real.kind_of(table).guests_may_start_at(table)

    @deprecated("Read the server's settings, or else the operator's.")
    def turn_seconds(self, guild_id: int) -> int:
        return self._real._store.servers[guild_id].turn_seconds or self._real._turn_seconds

    @deprecated("Read `table.deadline`.")
    def due_at(self, table: Table) -> float:
        return table.deadline

    @deprecated("Use `attempt`.")
    async def open_daily(
        self,
        game_id: int,
        guild_id: int,
        channel_id: int,
        user_id: int,
        name: str,
        venue: Venue = Venue.SERVER,
    ) -> Table:
        game = Game(daily.RULES, (Seat(user_id, name),))
        return await self._real.attempt(
            Table.at(Place(guild_id, channel_id, venue), game_id, Kind.DAILY, game)
        )

    @deprecated("The pings cog records its own pings.")
    async def note_ping(self, asked: Table, ping_id: int | None) -> bool:
        return await _pings.note_ping(self._real, asked, ping_id)

    @deprecated("Use `App.erasures`.")
    async def unseat(self, user_id: int, on_leaving: Callable[[Table], None]) -> None:
        await _erasure.unseat(self._real, user_id, on_leaving)

    @deprecated("Use `App.erasures`.")
    async def erase_player(self, user_id: int, on_leaving: Callable[[Table], None]) -> None:
        await _erasure.erase_player(self._real._store, self._real, user_id, on_leaving)

    @deprecated("Use `App.erasures`.")
    async def reset(self, reset: Reset) -> None:
        await _erasure.reset_results(self._real._store, self._real, reset)

    @deprecated("Use `App.erasures`.")
    async def discount(self, game_id: int, user_id: int | None) -> None:
        """Keep the rest of a game off the leaderboards, for one player or with None for all."""
        await _erasure.stop_counting(self._real, game_id, user_id)
