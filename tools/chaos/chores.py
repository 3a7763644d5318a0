"""Backups, `shutbox forget` and `shutbox restore`, each of which may be killed midway."""

import asyncio
import sys
from asyncio.subprocess import Process
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from bot.storage.files import checking, deletions
from tools import stored
from tools.chaos.audit import Audit
from tools.chaos.club import Club, require
from tools.chaos.regulars import Confirmation, Leavers, Strangers
from tools.wire.standin import until

_FIRST_BACKUP_SECONDS, _KEPT, _UNKNOWN_USER = 5, 7, 67


class Chores:
    def __init__(self, club: Club, audit: Audit) -> None:
        self._club, self._discord, self._audit = club, club.discord, audit
        self._backups = club.discord.database.parent / "backups"
        self._latest: tuple[Path, set[int]] | None = None
        """The last backup, and the deletions and resets that had been recorded before it."""
        self.counts = Counter[str]()

    async def back_up(self, *, is_cut: bool) -> None:
        """Start the bot, play through its daily backup, and kill it."""
        discord, recorded = self._discord, set(self._audit.recorded)
        copy, left = self._backups / f"shutbox-daily-{discord.today}.db", self._partial()
        if copy.exists():
            copy.unlink()
        self._latest = None if self._latest and self._latest[0] == copy else self._latest
        await discord.launch()
        await asyncio.sleep(_FIRST_BACKUP_SECONDS - 0.7)
        async with self._club.playing():
            await until(lambda: copy.exists() or (is_cut and self._partial() - left), every=0.001)
            await asyncio.sleep(self._club.random.uniform(0, 0.01))
            await discord.kill()
        if copy.exists():
            require(
                stored.query(copy, "PRAGMA integrity_check") == [("ok",)], f"{copy.name} is damaged"
            )
            self._latest = copy, recorded
        self.counts["backups" if copy.exists() else "backups cut off"] += 1
        kept = sorted(each.name for each in self._backups.iterdir())
        require(len(self._partial()) <= 1, f"unfinished backups pile up: {kept}")
        require(len(list(self._backups.glob("*.db"))) <= _KEPT + 2, f"backups pile up: {kept}")

    async def forget(self, *, is_cut: bool) -> None:
        """It begins beside a bot, which is then killed.

        The next bot must finish what it has recorded.
        """
        club, discord, query = self._club, self._discord, self._audit.query
        channels: list[Strangers | Leavers] = [*club.every(Strangers), *club.every(Leavers)]
        channel = club.random.choice(channels)
        user, earlier = channel.replace_friend(), set(deletions.listed(discord.database))
        await discord.launch()
        process = await discord.spawn("forget", str(user), "--yes")
        async with club.playing(pause=0.05):
            await self._while(
                process, lambda: deletions.listed(discord.database).keys() <= earlier, every=0.02
            )
            await discord.kill()
        if is_cut:  # it is looking for the bot twice a second
            await self._while(
                process,
                lambda: not query("SELECT 1 FROM notes WHERE key = 'stale_cards' AND value != ''"),
            )
            await self._cut(process)
        code = await discord.exit_code(process)
        require(
            code in (0, _UNKNOWN_USER) or (is_cut and code < 0),
            f"forget failed:\n{discord.log[-1500:]}",
        )
        requests = {
            card for card in deletions.listed(discord.database).keys() - earlier if card < 0
        }
        channel.confirmed += [Confirmation(user, card, 0) for card in requests]
        self._audit.recorded |= requests
        if code >= 0:
            self._audit.nothing_is_left_of({user})
        self.counts["forgets cut off" if code < 0 else "forgets"] += code != _UNKNOWN_USER

    async def restore(self, *, is_cut: bool) -> None:
        """It leaves one whole database or the other.

        If that is the backup, everything goes on from there.
        """
        if not self._latest:
            return
        (copy, recorded), discord, database = self._latest, self._discord, self._discord.database
        self._audit.at_rest()
        old = _contents(database)
        new = _contents(copy)
        staged = f"{database.name}.restoring*"
        left = set(database.parent.glob(staged))
        process = await discord.spawn("restore", str(copy))
        if is_cut:
            await self._while(process, lambda: set(database.parent.glob(staged)) <= left)
            if (
                self._club.random.random() < 0.7
            ):  # past the copy, to where the live files are touched
                await self._while(process, lambda: any(database.parent.glob(f"{staged}.partial")))
            await self._cut(process)
        code = await discord.exit_code(process)
        require(code == 0 or (is_cut and code < 0), f"restore failed:\n{discord.log[-1500:]}")
        require(
            checking.inspect(database, sys.maxsize), "a restore left no database"
        )  # as a start would
        require(
            stored.query(database, "PRAGMA quick_check") == [("ok",)],
            "a restore damaged the database",
        )
        found = _contents(database)
        require(found == new or (code and found == old), "a restore left neither database")
        aside = sorted(database.parent.glob(f"{database.name}.before-restore-*"))
        if found != old:
            require(aside, "a restore lost the old database")
            require(_contents(aside[0]) == old, "a restore changed the old database")
            self._audit.start_again(recorded)
        for file in database.parent.glob(f"{database.name}.before-restore-*"):
            file.unlink()
        self.counts["restores cut off" if code else "restores"] += 1

    def _partial(self) -> set[Path]:
        return set(self._backups.glob("*.partial"))

    async def _while(
        self, process: Process, condition: Callable[[], object], every: float = 0.001
    ) -> None:
        await until(lambda: process.returncode is not None or not condition(), every=every)

    async def _cut(self, process: Process) -> None:
        await asyncio.sleep(self._club.random.choice([0, self._club.random.uniform(0, 0.02)]))
        await self._discord.kill(process)


def _contents(database: Path) -> dict[str, list[object]]:
    """Read every table, but for those in which a restore carries over the posts that went out."""
    tables = stored.columns(database).keys() - {"daily_posts", "outbox"}
    return {table: stored.query(database, f"SELECT * FROM {table}") for table in tables}
