"""The bot is killed again and again as it upgrades a release's database."""

import asyncio
import shutil
import time
from collections import Counter
from pathlib import Path

from tools import stored
from tools.chaos.audit import Audit
from tools.chaos.club import Club, require
from tools.chaos.crashes import DAY, play_release
from tools.wire.release import Release
from tools.wire.rest import Mishap
from tools.wire.standin import until

_REWRITTEN = ("notes", "servers", "seasons")
"""An upgrade may change these tables. The audit recounts `seasons`."""
_SHAPE = "SELECT sql, user_version FROM sqlite_master, pragma_user_version"


async def under_kills(club: Club, old: Release, count: int) -> str:
    """Each start goes on from what the last kill left.

    Once one gets through, it all begins again.
    """
    discord, audit = club.discord, Audit(club, follows_release=True)
    data, kept = discord.database.parent, discord.home / "kept"
    discord.set_clock(time.time() - 3 * DAY)  # so that the upgrade has past days to work out
    await play_release(club, old, audit)
    # A bot that gets through the upgrade finishes any erasure that was cut off, which changes rows.
    while old.format >= 2 and audit.query("SELECT 1 FROM erasures WHERE done_at IS NULL"):
        await play_release(club, old, audit)
    shutil.copytree(data, kept)
    columns = stored.columns(discord.database)

    def rows_of(file: Path) -> dict[str, set[tuple[object, ...]]]:
        tables = columns.keys() - _REWRITTEN
        return {table: stored.kept_rows(file, table, columns[table]) for table in tables}

    backup = data / f"{discord.database.name}.format-{old.format}.backup"
    shape = audit.query(_SHAPE)
    rows = rows_of(discord.database)
    met = Counter[str]()
    discord.set_clock(time.time())
    # A bot that gets through the upgrade cannot log in.
    discord.rest.misbehave = lambda *_: Mishap(status=500)
    for _ in range(count):
        if audit.query(_SHAPE) != shape:
            shutil.rmtree(data)
            shutil.copytree(kept, data)
        backup.unlink(missing_ok=True)
        process = await discord.spawn()
        await until(lambda: discord.log.count("Upgrading") > met.total(), every=0.002)
        if club.random.random() < 0.8:
            await until(backup.exists, every=0.001)
            await asyncio.sleep(club.random.uniform(0, 0.025))
        await discord.kill(process)
        require(audit.query("PRAGMA integrity_check") == [("ok",)], "a kill damaged the database")
        is_old = audit.query("PRAGMA user_version") == [(old.format,)]
        require(not is_old or audit.query(_SHAPE) == shape, "a kill left half an upgrade")
        for file in filter(lambda file: file.exists(), (discord.database, backup)):
            require(rows_of(file) == rows, f"{file.name} lost rows")
        met["after it" if not is_old else "in it" if backup.exists() else "in its backup"] += 1
    require(count < 10 or met["in it"], f"no kill came in mid-upgrade: {met}")
    discord.rest.misbehave = lambda *_: None
    await discord.launch()
    where = ", ".join(f"{kills} {when}" for when, kills in met.items())
    return f"{count} kills around the upgrade left every row ({where}); {await audit.all()}"
