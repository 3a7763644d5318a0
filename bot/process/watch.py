"""This module looks after the bot for its operator, whether or not it is connected to Discord."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import aiohttp

from bot import __version__
from bot.game.calendar import DAY_SECONDS, Calendar
from bot.game.timing import Clock
from bot.process.health import Health, LastHour
from bot.settings import Settings
from bot.storage.errors import NotSaved, UnusableDatabase
from bot.storage.files.backups import back_up, own_copies
from bot.storage.store import Store
from cogs.support.app import App
from cogs.support.routine import Routine

log = logging.getLogger(__name__)

_REPORT_SECONDS = 15
_HEARTBEAT_SECONDS = 20
_BACKUP_SECONDS = 600
_FIRST_BACKUP_SECONDS = 5
_OVERDUE_SECONDS = 2 * DAY_SECONDS


class Watch:
    """The watch reports the bot's health, sends its heartbeat, and makes its daily backup.

    It does so within `async with watch.running()`.
    """

    def __init__(self, settings: Settings, store: Store, clock: Clock = time.time) -> None:
        self._database = store.database
        self._notes = store.notes
        self._settings = settings
        self._clock = clock
        self._started_at = clock()
        self._app: App | None = None
        self.answers = LastHour()
        self._reported: Health | None = None
        self._beat_at = float("-inf")
        self._is_unheard = False
        self._is_stopping = False
        self._is_backup_overdue = False
        self._is_off_disk = False
        self._backup_trouble: str | None = None

    def follow(self, app: App) -> None:
        """Report on this app from now on. Each new connection to Discord has a new one."""
        self._app = app

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        routine = Routine()
        routine.every(1, self.stay_on_disk, "putting the database's files back")
        routine.every(_REPORT_SECONDS, self.look_for_damage, "looking for damage to the database")
        routine.every(1, self.report, "reporting the bot's status")
        routine.every(1, self.beat, "sending the heartbeat")
        routine.every(_BACKUP_SECONDS, self.back_up, "backing up", after=_FIRST_BACKUP_SECONDS)
        try:
            yield
        finally:
            self._is_stopping = True
            await routine.stop()

    def health(self) -> Health:
        app = self._app
        return Health(
            __version__,
            self._started_at,
            is_connected=app is not None and app.tables.referee.connection.is_connected,
            can_save=not self._is_off_disk and (app is None or app.tables.referee.can_save),
            servers=len(app.client.guilds) if app else 0,
            answers=self.answers.total(),
            backup_trouble=self._backup_trouble,
            is_backup_overdue=self._is_backup_overdue,
            damage=self._database.damage,
            at=self._clock(),
        )

    async def stay_on_disk(self) -> None:
        try:
            await self._database.stay_on_disk()
        except NotSaved:
            self._is_off_disk = True
            raise
        self._is_off_disk = False

    async def look_for_damage(self) -> None:
        await self._database.look_for_damage(thoroughly=bool(self._database.damage))

    async def report(self) -> None:
        health = self.health()
        last = self._reported
        if last is None or health != last or abs(health.at - last.at) >= _REPORT_SECONDS:
            with suppress(OSError):  # on a full disk, `status` goes by the silence
                await asyncio.to_thread(health.write, self._settings.database)
                self._reported = health

    async def beat(self) -> None:
        """Fetch the heartbeat's address, if it is time and all is well.

        No error's text is logged.
        """
        url = self._settings.heartbeat_url
        now = time.monotonic()
        if not url or now - self._beat_at < _HEARTBEAT_SECONDS - 0.5:
            return
        if self.health().problems:
            return
        self._beat_at = now
        try:
            async with aiohttp.request(
                "GET", url, allow_redirects=False, timeout=aiohttp.ClientTimeout(10)
            ) as answer:
                trouble = None if answer.status < 300 else f"HTTP {answer.status}"
        except (aiohttp.ClientError, OSError, ValueError) as error:
            trouble = type(error).__name__
        if trouble and not self._is_unheard:
            log.warning(
                "SHUTBOX_HEARTBEAT_URL could not be fetched (%s). Trying every 20 s", trouble
            )
        self._is_unheard = bool(trouble)

    async def back_up(self) -> None:
        settings = self._settings
        now = self._clock()
        trouble = None
        if settings.backups:
            trouble = await self._make_todays_copy(now)
        elif old := await asyncio.to_thread(own_copies, settings.database):
            trouble = (
                "SHUTBOX_BACKUPS is 0, "
                f"so the old copies in {old[0].parent} stay until you delete them."
            )
        if trouble and not self._backup_trouble:
            log.warning("%s", trouble)
        self._backup_trouble = trouble

    async def _make_todays_copy(self, now: float) -> str | None:
        """Make today's backup if it is missing, and return what went wrong, if anything.

        The time of the last good one is kept in the database, since `backups/` may be what is
        missing.
        """
        notes = self._notes
        day_of = Calendar().date_at
        trouble = None
        good_at = float(await notes.get("backed_up_at") or 0)
        since = good_at or float(await notes.get("backups_fail_since") or now)
        is_overdue = now - since > _OVERDUE_SECONDS
        kept = self._settings.backups
        if is_overdue:  # the clock may have leapt, and that must not push a good copy out
            kept += 1
        try:
            job = (self._settings.database, day_of(now), kept, lambda: not self._is_stopping)
            await asyncio.to_thread(back_up, *job)
        except UnusableDatabase as error:
            trouble = f"{error} Trying again every 10 minutes."
            await self._database.look_for_damage(thoroughly=True)
        self._is_backup_overdue = is_overdue and bool(trouble)
        with suppress(NotSaved):
            if trouble and not good_at:
                await notes.set("backups_fail_since", str(min(since, now)))
            elif not trouble and day_of(good_at) != day_of(now):
                await notes.set("backed_up_at", str(now))
        return trouble
