"""What the process does for its operator, connected or not: its status, its heartbeat and its backups."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

import aiohttp

from bot import __version__
from bot.game.timing import Clock
from bot.process.health import Health, LastHour
from bot.settings import Settings
from bot.storage.backups import back_up, own_copies
from bot.storage.errors import UnusableDatabase
from cogs.support.app import App
from cogs.support.background import Routine

log = logging.getLogger(__name__)

_REPORT_SECONDS, _HEARTBEAT_SECONDS, _BACKUP_SECONDS = 15, 60, 600
_FIRST_BACKUP_SECONDS = 5


class Watch:
    def __init__(self, settings: Settings, clock: Clock = time.time) -> None:
        self._settings, self._clock, self._started_at = settings, clock, clock()
        self._app: App | None = None
        self.answers = LastHour()
        self._reported: Health | None = None
        self._beat_at = float("-inf")
        self._is_unheard = self._is_stopping = False
        self._backup_trouble: str | None = None

    def follow(self, app: App) -> None:
        """Call it with each new client's app."""
        self._app = app

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        routine = Routine(asyncio.sleep)
        routine.every(1, self.report, "reporting the bot's status")
        routine.every(1, self.beat, "sending the heartbeat")
        routine.every(_BACKUP_SECONDS, self.back_up, "backing up", after=_FIRST_BACKUP_SECONDS)
        try:
            yield
        finally:
            self._is_stopping = True
            routine.stop()

    def health(self) -> Health:
        app = self._app
        return Health(
            __version__,
            self._started_at,
            is_connected=app is not None and app.tables.referee.line.is_connected,
            can_save=app is None or app.tables.referee.can_save,
            servers=len(app.client.guilds) if app else 0,
            answers=self.answers.total(),
            backup_trouble=self._backup_trouble,
            at=self._clock(),
        )

    async def report(self) -> None:
        health, last = self.health(), self._reported
        if last is None or health != last or abs(health.at - last.at) >= _REPORT_SECONDS:
            with suppress(OSError):  # on a full disk, `status` goes by the silence
                await asyncio.to_thread(health.write, self._settings.database)
                self._reported = health

    async def beat(self) -> None:
        """Fetch the heartbeat's address, if it is time and all is well. No error's text is logged."""
        url, now = self._settings.heartbeat_url, time.monotonic()
        if not url or now - self._beat_at < _HEARTBEAT_SECONDS - 0.5:
            return
        if not ((health := self.health()).is_connected and health.can_save):
            return
        self._beat_at = now
        try:
            async with aiohttp.request("GET", url, timeout=aiohttp.ClientTimeout(10)) as answer:
                trouble = None if answer.ok else f"HTTP {answer.status}"
        except (aiohttp.ClientError, OSError, ValueError) as error:
            trouble = type(error).__name__
        if trouble and not self._is_unheard:
            log.warning("SHUTBOX_HEARTBEAT_URL could not be fetched (%s). Trying every minute", trouble)
        self._is_unheard = bool(trouble)

    async def back_up(self) -> None:
        settings, today = self._settings, datetime.fromtimestamp(self._clock(), UTC).date()
        trouble = None
        try:
            if settings.backups:
                job = (settings.database, today, settings.backups, lambda: not self._is_stopping)
                await asyncio.to_thread(back_up, *job)
            elif old := await asyncio.to_thread(own_copies, settings.database):
                trouble = (
                    f"SHUTBOX_BACKUPS is 0, so the old copies in {old[0].parent} stay until you delete them."
                )
        except UnusableDatabase as error:
            trouble = f"{error} Trying again every 10 minutes."
        if trouble and not self._backup_trouble:
            log.warning("%s", trouble)
        self._backup_trouble = trouble
