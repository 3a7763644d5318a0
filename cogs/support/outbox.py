"""The outbox sends every new message that no click asked for, such as a ping or a daily post.

It does not store the messages. Each feature knows from its own saved state what is due, and hands
it in again after a restart. The outbox stores only whether each has arrived or failed, so handing
one in twice is safe.

A try whose answer was lost is repeated with the same nonce. Discord drops such a repeat for only a
few minutes, so a message can rarely arrive twice. That is better than losing it.
"""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import discord

from bot.game.timing import Clock
from bot.storage.outbox import Progress
from bot.storage.store import Store
from bot.ui.layout import View
from cogs.support.background import Background
from cogs.support.failures import Undelivered, delivering, despite_automod, log_failure

_PATIENCE_SECONDS = 60


class Ping(NamedTuple):
    """A ping is a plain message that may mention the users or the role that it names, and no other.

    It is not a card, because a card's notification has no text.
    """

    text: str
    user_ids: Sequence[int] = ()
    role_id: int | None = None

    @property
    def mentions(self) -> discord.AllowedMentions:
        users = [discord.Object(each) for each in self.user_ids]
        roles = [discord.Object(self.role_id)] if self.role_id else []
        return discord.AllowedMentions(everyone=False, users=users, roles=roles, replied_user=False)


class Outcome(NamedTuple):
    """An outcome says how a message ended. With neither field set, it was no longer wanted."""

    message_id: int | None = None
    refusal: Undelivered | None = None
    """Discord's lasting refusal, if that is why it did not arrive."""


@dataclass(frozen=True)
class Outgoing:
    """This describes one message for `Outbox.send`."""

    key: str
    """A name that no other message has. A message with this key is sent only once."""
    doing: str
    """Words for the log, such as "pinging a player"."""
    channel_id: int
    until: float
    """When its record is no longer needed. It is `write` that decides when to stop trying."""
    write: Callable[[bool], Awaitable[View | Ping | None]]
    """Is called before each try, and returns the message, or None if it is no longer wanted.

    Its argument is False if players' names must be left out, because AutoMod blocked them.
    """
    then: Callable[[Outcome], Awaitable[None]] | None = None
    """Is called with the outcome. If there is no such function, a refusal is logged."""
    is_bulk: bool = False
    """Whether thousands like it can be due at once. If so, it gives way to other calls."""


class Outbox:
    """The outbox tries each message until it arrives, is refused for good, or is not wanted."""

    def __init__(self, store: Store, background: Background, clock: Clock) -> None:
        self._store = store.outbox
        self._background = background
        self._clock = clock
        self._under_way: set[str] = set()

    def send(self, message: Outgoing) -> None:
        """Start sending a message in the background, unless one with its key is under way."""
        if message.key not in self._under_way:
            self._under_way.add(message.key)
            self._background.start(self._see_through(message), message.doing, 0)

    def is_under_way(self, key: str) -> bool:
        return key in self._under_way

    async def _see_through(self, message: Outgoing) -> None:
        async def conclude(outcome: Outcome) -> None:
            if outcome.message_id:
                await self._store.save(message.key, message.until, Progress(outcome.message_id))
            if message.then:
                await message.then(outcome)
            elif outcome.refusal:
                log_failure(outcome.refusal, message.doing, None)

        try:
            try:
                outcome = Outcome(
                    await self._background.insist(lambda: self._try(message), message.doing)
                )
            except Undelivered as refusal:
                outcome = Outcome(refusal=refusal)
            await self._background.insist(lambda: conclude(outcome), message.doing)
        finally:
            self._under_way.discard(message.key)

    async def _try(self, message: Outgoing) -> int | None:
        if message_id := (await self._store.find(message.key)).message_id:
            return message_id
        drafts = []
        if message.is_bulk:
            write = partial(message.write, True)
            channel, draft = await self._background.in_bulk(message.channel_id, write)
            drafts.append(draft)
        else:
            channel = await self._background.channel(message.channel_id)
        calls = []

        async def send(with_names: bool) -> int | None:
            content = drafts.pop() if drafts else await message.write(with_names)
            if content is None:
                return None
            with delivering():
                nonce = hashlib.sha256(message.key.encode()).hexdigest()[:24]
                return (await channel.send(nonce=nonce, **_body(content))).id

        # If the call hangs, a second is made beside it. The first is never cancelled, because
        # cancelling a call during a global rate limit jams every later call in discord.py.
        for _ in range(2):
            calls.append(asyncio.create_task(despite_automod(send)))
            # Reading the error keeps asyncio from logging it, if only the other call is awaited.
            calls[-1].add_done_callback(lambda call: call.cancelled() or call.exception())
            done, _ = await asyncio.wait(
                calls, timeout=_PATIENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            if done:
                break
        try:
            for call in asyncio.as_completed(calls):
                if message_id := await call:
                    return message_id
        except Undelivered:
            await self._store.save(message.key, message.until, Progress(failed_at=self._clock()))
            raise
        return None


def _body(content: View | Ping) -> dict[str, Any]:
    if isinstance(content, Ping):
        return {
            "content": content.text,
            "allowed_mentions": content.mentions,
            "suppress_embeds": True,
        }
    return {"view": content, "silent": True}
