"""Reaches a message that no click is waiting on: by its last token, or else through the channel."""

import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple, Protocol

import discord

from bot.game.place import Place
from bot.ui.layout import View
from cogs.support.background import Background
from cogs.support.failures import Undelivered, delivering
from cogs.support.limits import Pace

TOKEN_SECONDS = 14 * 60
"""An interaction's token lasts 15 minutes."""


class Edit(Protocol):
    async def __call__(self, view: View, file: discord.File | None = None) -> None: ...


class _Token(NamedTuple):
    interaction: discord.Interaction
    expires: float


class Editor:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._tokens: OrderedDict[int, _Token] = OrderedDict()
        """By message, oldest first. A token edits its message with no permission at all."""
        self._token_pace = Pace(30)

    def remember(self, message_id: int, interaction: discord.Interaction) -> None:
        """Keep the token of an interaction whose first answer posted or edited this message."""
        now, tokens = time.monotonic(), self._tokens
        tokens[message_id] = _Token(interaction, now + TOKEN_SECONDS)
        tokens.move_to_end(message_id)
        while tokens[oldest := next(iter(tokens))].expires <= now:
            del tokens[oldest]

    def has_token(self, message_id: int) -> bool:
        return message_id in self._tokens and self._tokens[message_id].expires > time.monotonic()

    def forget(self, message_id: int) -> None:
        self._tokens.pop(message_id, None)

    async def edit(
        self, place: Place, message_id: int, show: Callable[[Edit], Awaitable[None]], *, public: bool = True
    ) -> bool:
        """Wait for a turn, then hand `show` a way to edit the message. It is called again if that way fails.

        Returns False if there is no way to it. A failure raises `Undelivered`, unless the message is gone.
        """
        has_channel = public and place.may_post
        if (token := self._tokens.get(message_id)) and token.expires > time.monotonic():
            await self._token_pace.wait()
            try:
                await show(partial(_edit, token.interaction.edit_original_response))
                return True
            except Undelivered as failure:
                if not (failure.is_lasting or has_channel):
                    raise
                if failure.is_lasting and self._tokens.get(message_id) is token:
                    self.forget(message_id)
        if not has_channel:
            return False
        channel = await self._background.channel(place.channel_id)
        try:
            await show(partial(_edit, channel.get_partial_message(message_id).edit))
        except Undelivered as failure:
            if not failure.is_deleted:
                raise
        return True


async def _edit(call: Callable[..., Awaitable[object]], view: View, file: discord.File | None = None) -> None:
    # A channel edit with no `content` skips the client's own rule on mentions.
    files = [file] if file else discord.utils.MISSING
    with delivering():
        await call(view=view, attachments=files, allowed_mentions=discord.AllowedMentions.none())
