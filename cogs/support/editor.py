"""This module edits a message when there is no click to answer, as after a timeout."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from functools import partial

import discord

from bot.game.table import Place
from bot.recent import Recent
from bot.ui.layout import View
from cogs.support.background import Background, Pace
from cogs.support.failures import Undelivered, delivering, log_failure

TOKEN_SECONDS = 14 * 60
"""How long an interaction's token is used. Discord accepts it for 15 minutes."""


Edit = Callable[[View], Awaitable[None]]
"""An edit puts a card on one particular message, or raises `Undelivered`."""


class Editor:
    """The editor finds a way to reach a message.

    It first tries the token of the last click on the message, which needs no permission. Whoever
    answers a click stores that in `tokens`. Otherwise it edits through the channel, if the bot is a
    member there.
    """

    def __init__(self, background: Background) -> None:
        self._background = background
        self.tokens = Recent[int, discord.Interaction](seconds=TOKEN_SECONDS)
        """By message, the interaction that last posted or edited it.

        Its token needs no permission.
        """
        self._token_pace = Pace(per_second=30)

    async def edit(
        self,
        place: Place,
        message_id: int,
        show: Callable[[Edit], Awaitable[None]],
        *,
        public: bool = True,
    ) -> bool:
        """Wait for the rate limit, and then call `show` with a function that edits the message.

        `show` draws the card only then, so that it is fresh. It is called again if the token fails
        and the channel is tried. The result is True if the message was edited or has been deleted,
        and False if there is no way to reach it. Any other failure raises `Undelivered`.
        """
        has_channel = public and place.may_post
        if token := self.tokens.get(message_id):
            await self._token_pace.wait()
            try:
                await show(partial(edit_with, token.edit_original_response))
                return True
            except Undelivered as failure:
                if not (failure.is_lasting or has_channel):
                    raise
                if failure.is_lasting and self.tokens.get(message_id) is token:
                    self.tokens.forget(message_id)
        if not has_channel:
            return False
        channel = await self._background.channel(place.channel_id)
        try:
            await show(partial(edit_with, channel.get_partial_message(message_id).edit))
        except Undelivered as failure:
            if not failure.is_deleted:
                raise
        return True


async def edit_with(call: Callable[..., Awaitable[object]], view: View) -> None:
    """Put a card on a message, by one of discord.py's methods that edit."""
    # For an edit with no `content`, discord.py ignores the bot's default of mentioning nobody.
    with delivering():
        await call(view=view, allowed_mentions=discord.AllowedMentions.none())


class RedrawQueue:
    """This queue redraws messages in the background, and sends only the newest state of each.

    Call `add` whenever a message is out of date. A redraw that fails is retried.
    """

    def __init__(self, background: Background, pause: float, doing: str) -> None:
        """`pause` is the least time between two edits of one message. `doing` is for the log."""
        self._background = background
        self.pause = pause
        self._doing = doing
        self._waiting: dict[Hashable, Callable[[], Awaitable[object]]] = {}
        self.running: dict[Hashable, asyncio.Task[None]] = {}

    def add(self, key: Hashable, redraw: Callable[[], Awaitable[object]], game_id: int) -> None:
        """Call `redraw` soon, in place of any still waiting for the message that `key` names."""
        self._waiting[key] = redraw
        if key not in self.running:
            self.running[key] = self._background.start(
                self._keep_up(key, game_id), self._doing, game_id
            )

    async def _keep_up(self, key: Hashable, game_id: int) -> None:
        redraw = self._waiting[key]
        has_failed = False

        async def draw_the_newest() -> None:
            nonlocal redraw
            redraw = self._waiting.pop(key, redraw)
            await redraw()

        try:
            while key in self._waiting:
                try:
                    await self._background.insist(draw_the_newest, self._doing, game_id)
                except Undelivered as failure:
                    if not has_failed:
                        log_failure(failure, self._doing, game_id)
                    has_failed = True
                if self.pause:
                    await self._background.pause(self.pause)
        finally:
            del self.running[key]
