"""The one way out for a new message that no click asked for. It is tried until it arrives or is pointless.

A feature knows from its own saved state what is due, and hands it in again after a restart. The outbox
remembers how far each message got, so that handing one in twice is safe.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeVar

import discord

from bot.game.timing import Clock
from bot.storage.errors import NotSaved
from bot.storage.outbox import Progress
from bot.storage.store import Store
from bot.ui.layout import View
from cogs.support.background import Background, Pace
from cogs.support.failures import Undelivered, delivering, despite_automod, log_failure

_T = TypeVar("_T")

NONCE_SECONDS = 120
"""Discord drops a repeat of a nonce for "a few minutes". After this long, another try could double."""
_RETRY_SECONDS = (2, 4, 8, 15, 20, 20, 20, 20, 30, 60, 120, 300)
_PATIENCE_SECONDS = 30
"""For one try, which includes the 25 s of discord.py's own."""
_BULK_PER_SECOND = 8
"""About half of the bot's own pace for channel calls, so that turns and pings keep their share."""


class Ping(NamedTuple):
    """A plain message, as only that gives a notification that can be read."""

    text: str
    user_id: int | None = None
    role_id: int | None = None

    @property
    def mentions(self) -> discord.AllowedMentions:
        users, roles = ([discord.Object(each)] if each else [] for each in (self.user_id, self.role_id))
        return discord.AllowedMentions(everyone=False, users=users, roles=roles, replied_user=False)


class Outcome(NamedTuple):
    message_id: int | None = None
    may_have_arrived: bool = False
    refusal: Undelivered | None = None
    """Discord's lasting refusal, if that is why it did not arrive."""


@dataclass(frozen=True)
class Outgoing:
    key: str
    """What makes it this message and no other. Its nonce follows from it."""
    doing: str
    """For the log."""
    channel_id: int
    until: float
    """The time after which it is pointless, and its record may be swept away."""
    write: Callable[[bool], Awaitable[View | Ping | None]]
    """Gives it as it should be now, with names or without. None says that it is no longer wanted."""
    then: Callable[[Outcome], Awaitable[None]] | None = None
    """With none, a refusal is only logged."""
    must_arrive: bool = False
    """Whether late, or twice, is better than never. Only `write` or a lasting refusal then ends it."""
    is_bulk: bool = False
    """Whether many servers' are due at once, so that it should leave room for others."""


class Outbox:
    def __init__(self, store: Store, background: Background, clock: Clock) -> None:
        self._store, self._background, self._clock = store.outbox, background, clock
        self._under_way: set[str] = set()
        self._bulk_pace = Pace(_BULK_PER_SECOND)

    def send(self, message: Outgoing) -> None:
        """Start on a message, unless it is under way."""
        if message.key not in self._under_way:
            self._under_way.add(message.key)
            self._background.start(self._see_through(message), message.doing, 0)

    async def _see_through(self, message: Outgoing) -> None:
        async def conclude() -> None:
            if outcome.message_id:
                await self._store.save(message.key, message.until, Progress(outcome.message_id))
            if message.then:
                await message.then(outcome)
            elif outcome.refusal:
                log_failure(outcome.refusal, message.doing, None)

        try:
            outcome = await self._insist(lambda: self._try(message), message.doing)
            await self._insist(conclude, message.doing)
        finally:
            self._under_way.discard(message.key)

    async def _insist(self, work: Callable[[], Awaitable[_T]], doing: str) -> _T:
        waits, has_failed = chain(_RETRY_SECONDS, repeat(_RETRY_SECONDS[-1])), False
        while True:
            try:
                return await work()
            except (Undelivered, NotSaved) as error:
                if not has_failed:
                    log_failure(error, doing, None)
                has_failed = True
            await self._background.pause(next(waits))

    async def _try(self, message: Outgoing) -> Outcome:
        """Raises if it is worth another try."""
        before = await self._store.find(message.key)
        if before.message_id:
            return Outcome(before.message_id, may_have_arrived=True)
        if message.is_bulk:
            await self._bulk_pace.wait()
        channel, now = await self._background.channel(message.channel_id), self._clock()
        doubt = before.unsure_since
        could_double = doubt is not None and abs(now - doubt) > NONCE_SECONDS
        if (now >= message.until or could_double) and not message.must_arrive:
            return Outcome(may_have_arrived=doubt is not None)

        async def send(with_names: bool) -> int | None:
            if (content := await message.write(with_names)) is None:
                return None
            # Saved first, as after a crash in mid-send nobody can know.
            await self._store.save(message.key, message.until, before._replace(unsure_since=doubt or now))
            with delivering():
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    nonce = hashlib.sha256(message.key.encode()).hexdigest()[:24]
                    return (await channel.send(nonce=nonce, **_body(content))).id

        try:
            message_id = await despite_automod(send)
        except Undelivered as failure:
            doubt = doubt or (now if failure.may_have_arrived else None)
            await self._store.save(message.key, message.until, Progress(None, doubt, self._clock()))
            if not failure.is_lasting:
                raise
            return Outcome(None, doubt is not None, failure)
        return Outcome(message_id, bool(message_id or doubt))


def _body(content: View | Ping) -> dict[str, Any]:
    if isinstance(content, Ping):
        return {"content": content.text, "allowed_mentions": content.mentions, "suppress_embeds": True}
    return {"view": content, "silent": True}
