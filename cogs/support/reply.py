"""The answer to one interaction, which is acknowledged in time even when the work is slow."""

import asyncio
from contextlib import suppress
from typing import Any

import discord

from bot.game.errors import ServersOnly
from bot.game.game import Seat
from bot.game.place import Place
from bot.ui.layout import View
from cogs.support._failures import Undelivered as Undelivered, delivering as delivering

ACKNOWLEDGE_AFTER_SECONDS = 2.0
"""Discord allows 3 s. Nearly every answer is ready long before this, and takes a single call."""


class Reply:
    """`public` says whether a command expects to answer in the open, should it have to say "thinking"."""

    def __init__(self, interaction: discord.Interaction, *, public: bool = False) -> None:
        self.interaction = interaction
        self.game_id: int | None = None
        """For the log, should anything fail."""
        self._public = public
        self._acknowledging: asyncio.Task[None] | None = None
        self._is_thinking = False
        self._timer = asyncio.get_running_loop().call_later(ACKNOWLEDGE_AFTER_SECONDS, self._acknowledge)

    @property
    def user_id(self) -> int:
        return self.interaction.user.id

    @property
    def seat(self) -> Seat:
        return Seat(self.user_id, self.interaction.user.display_name)

    @property
    def guild_id(self) -> int:
        if self.interaction.guild_id is None:
            raise ServersOnly
        return self.interaction.guild_id

    @property
    def channel_id(self) -> int:
        if self.interaction.guild_id is None or self.interaction.channel_id is None:
            raise ServersOnly
        return self.interaction.channel_id

    @property
    def place(self) -> Place:
        return Place(self.guild_id, self.channel_id)

    async def send(
        self, message: View | str, *, public: bool = False, file: discord.File | None = None
    ) -> int | None:
        """Answer with a new message, and return its id."""
        body: dict[str, Any] = {"content": message} if isinstance(message, str) else {"view": message}
        with delivering():
            return await self._send(body, [file] if file else [], public)

    async def edit(self, view: View, file: discord.File | None = None) -> None:
        """Answer a click by changing the message it was on."""
        files = [file] if file else discord.utils.MISSING
        with delivering():
            if await self._is_acknowledged():
                await self.interaction.edit_original_response(view=view, attachments=files)
            else:
                await self.interaction.response.edit_message(view=view, attachments=files)

    def close(self) -> None:
        self._timer.cancel()

    async def _send(self, body: dict[str, Any], files: list[discord.File], public: bool) -> int | None:
        interaction, attach = self.interaction, files or discord.utils.MISSING
        if not await self._is_acknowledged():
            return (
                await interaction.response.send_message(**body, files=attach, ephemeral=not public)
            ).message_id
        was_thinking, self._is_thinking = self._is_thinking, False
        if was_thinking and public == self._public:
            return (await interaction.edit_original_response(**body, attachments=files)).id
        if was_thinking:  # a follow-up would fill the placeholder, and who can see that never changes
            await interaction.edit_original_response(content="…")
        sent = await interaction.followup.send(**body, files=attach, ephemeral=not public, wait=True)
        if was_thinking:
            await interaction.delete_original_response()
        return sent.id

    async def _is_acknowledged(self) -> bool:
        self._timer.cancel()
        if self._acknowledging:
            await self._acknowledging
        return self.interaction.response.is_done()

    def _acknowledge(self) -> None:
        self._acknowledging = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        with suppress(Undelivered), delivering():  # the answer itself will fail too, and that is logged
            await self.interaction.response.defer(ephemeral=not self._public)
            self._is_thinking = self.interaction.type is discord.InteractionType.application_command
