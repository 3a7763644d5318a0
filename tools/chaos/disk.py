"""The database cannot be written for a while."""

import asyncio
import resource
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from tools.chaos.audit import Audit
from tools.chaos.club import Club, require
from tools.wire.messages import text
from tools.wire.rest import Interaction
from tools.wire.standin import StandIn


@contextmanager
def full_disk(discord: StandIn) -> Iterator[None]:
    """The kernel refuses the process's writes to any file, as it does when a disk or a quota is
    full.
    """
    before = resource.prlimit(discord.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(discord.process.pid, resource.RLIMIT_FSIZE, (1, before[1]))
    yield
    resource.prlimit(discord.process.pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def locked(discord: StandIn) -> Iterator[None]:
    with closing(sqlite3.connect(discord.database, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


async def unwritable(club: Club, trouble: Callable[[StandIn], AbstractContextManager[None]]) -> str:
    discord, audit = club.discord, Audit(club)
    await discord.launch()
    await club.rounds(8)
    with trouble(discord):
        before = audit.query("SELECT * FROM games")
        club.take_replies()
        await club.rounds(3)
        await asyncio.gather(*(club.channels[0].step() for _ in range(10)))
        require(audit.query("SELECT * FROM games") == before, "something was saved after all")
    replies = [reply for reply in club.take_replies() if not _only_asks(reply)]
    for reply in replies:
        require(reply.message and reply.is_private and "not saved" in text(reply.message), reply)
    told, slowest = len(replies), max(reply.seconds or 0 for reply in replies)
    await club.rounds(2)
    audit.screens_are_current()
    return (
        f"{told} clicks told 'not saved' within {slowest:.1f} s; play resumed; {await audit.all()}"
    )


def _only_asks(reply: Interaction) -> bool:
    """`Give up` and `Keep playing` have nothing to save."""
    return bool(reply.event["data"].get("custom_id", "").endswith((":give_up:", ":keep:")))
