"""This module keeps each server's settings, and notes which servers no longer use the bot."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date

from bot.game.calendar import Calendar, days_cut_short
from bot.game.rules import MODES
from bot.game.server import DailyPost, ServerSettings
from bot.game.table import Place
from bot.locks import Locks
from bot.storage.database import Database, Row, fetch
from bot.storage.sql import KNOW_PLACE, Values, place_row, upsert

_DEFAULTS = ServerSettings()
_POST = ("daily_post", "daily_channel", "daily_hour", "daily_language", "daily_role")
"""These columns hold the fields of `DailyPost`, in order."""
_COLUMNS = ("zone", "earliest_daily", "turn_seconds", "mode", "turn_pings", "language", *_POST)
_SAVE = upsert("servers", ["guild_id"], _COLUMNS)


class Servers:
    """This holds every server's settings in memory. Call `load`, then read `servers[id]`.

    A community that has changed nothing gets the defaults.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._settings: dict[int, ServerSettings] = {}
        self._changing = Locks()

    def __getitem__(self, community_id: int) -> ServerSettings:
        return self._settings.get(community_id, _DEFAULTS)

    async def load(self) -> None:
        rows = await self._database.report(
            f"SELECT guild_id, {', '.join(_COLUMNS)} FROM servers WHERE zone IS NOT NULL"
        )
        self._settings = {row["guild_id"]: _read(row) for row in rows}

    def with_daily_post(self) -> list[int]:
        return [
            community_id
            for community_id, settings in self._settings.items()
            if settings.daily_post.goes_out
        ]

    async def change(
        self, community_id: int, edit: Callable[[ServerSettings], ServerSettings], now: float
    ) -> ServerSettings:
        """Save what `edit` makes of a server's settings, and return it.

        A new time zone never takes the date back, and breaks no streak.
        """
        async with self._changing.hold(community_id):
            old = self[community_id]
            new = edit(old)
            async with self._database.transaction() as db:
                if new.calendar.zone != old.calendar.zone:
                    new = replace(
                        new, calendar=Calendar(new.calendar.zone, old.calendar.date_at(now))
                    )
                    days = days_cut_short(old.calendar, new.calendar, now)
                    absences = await fetch(db, "SELECT since, until FROM absences")
                    days += old.calendar.days_mostly_within(
                        (since, min(until, now)) for since, until in absences if since < now
                    )
                    excused = [(community_id, str(day)) for day in days]
                    await db.executemany(
                        "INSERT OR IGNORE INTO excused_days (guild_id, day) VALUES (?, ?)", excused
                    )
                await db.execute(_SAVE, (community_id, *_write(new)))
            self._settings[community_id] = new
        return new

    async def remember(self, place: Place, interaction_id: int, now: float) -> None:
        """Give a place its row in `servers`, by which its data is swept one day.

        Call it before storing anything about the place, other than a game.
        """
        await self._database.write(KNOW_PLACE, place_row(place, interaction_id, now))

    async def known(self) -> dict[int, float | None]:
        """Return each stored server that added the bot, with the time it removed the bot,
        or None.
        """
        rows = await self._database.report(
            "SELECT guild_id, removed_at FROM servers WHERE guest_at IS NULL"
        )
        return {row["guild_id"]: row["removed_at"] for row in rows}

    async def unvisited(self, since: float) -> list[int]:
        """Return the chats, and the servers where the bot is a guest, with no game since then."""
        rows = await self._database.report(
            "SELECT guild_id FROM servers WHERE guest_at < ?", (since,)
        )
        return [row["guild_id"] for row in rows]

    def forget(self, community_id: int) -> None:
        """Drop a server's settings from memory, once its row is erased."""
        self._settings.pop(community_id, None)

    async def set_removed(self, community_ids: Iterable[int], at: float | None) -> None:
        """Note when these servers removed the bot, or with None that it is back."""
        if rows := [(at, community_id) for community_id in community_ids]:
            async with self._database.transaction() as db:
                await db.executemany(
                    "UPDATE servers SET removed_at = ?, guest_at = NULL WHERE guild_id = ?", rows
                )


def _write(settings: ServerSettings) -> Values:
    calendar = (settings.calendar.zone, settings.calendar.earliest.isoformat())
    play = (settings.turn_seconds, settings.mode.name, settings.turn_pings)
    return (*calendar, *play, settings.language, *settings.daily_post)


def _read(row: Row) -> ServerSettings:
    calendar = Calendar(row["zone"], date.fromisoformat(row["earliest_daily"]))
    is_on, *post = (row[column] for column in _POST)
    return ServerSettings(
        calendar=calendar,
        turn_seconds=row["turn_seconds"],
        mode=MODES.get(row["mode"], _DEFAULTS.mode),
        turn_pings=bool(row["turn_pings"]),
        daily_post=DailyPost(bool(is_on), *post),
        language=row["language"],
    )
