"""The database cannot be written for a while."""

import asyncio
import resource
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from tools.chaos.audit import Audit
from tools.chaos.club import Club, require
from tools.chaos.regulars import Regulars
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.rest import Interaction
from tools.wire.standin import StandIn, answer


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
        await _press_ten_times(club.channels[0])
        require(audit.query("SELECT * FROM games") == before, "something was saved after all")
    replies = [reply for reply in club.take_replies() if not _only_asks(reply)]
    replies = [reply for reply in replies if not _was_absorbed(reply)]
    for reply in replies:
        pressed = reply.event["data"]
        said = text(answer(reply))
        require("not saved" in said, f"{pressed} was answered {said!r}")
        require(reply.is_private, f"{pressed} was answered in public")
    told, slowest = len(replies), max(reply.seconds or 0 for reply in replies)
    await club.rounds(2)
    audit.screens_are_current()
    return (
        f"{told} clicks told 'not saved' within {slowest:.1f} s; play resumed; {await audit.all()}"
    )


async def _press_ten_times(channel: Regulars) -> None:
    """Press one button ten times at once, as an impatient player does."""
    if card := channel.card():
        label = "Yes, give up" if "Yes, give up" in buttons(card) else player.choose(card)
        await asyncio.gather(*(channel.click(channel.host, card, label) for _ in range(10)))


def _was_absorbed(reply: Interaction) -> bool:
    """Whether a press was a second tap, which the guard answered without trying to save."""
    return reply.is_second_tap and reply.seconds is not None and not reply.is_private


def _only_asks(reply: Interaction) -> bool:
    """Whether a press had nothing to save, as with `Give up` and `Keep playing`."""
    return bool(reply.event["data"].get("custom_id", "").endswith((":give_up:", ":keep:")))
