"""This module is `/shutbox privacy`, with which a player downloads or deletes their own data."""

import asyncio
import gzip
import io
from contextlib import aclosing

import discord
from discord import app_commands

from bot.game.errors import Refused
from bot.storage.erasure import Scope
from bot.storage.export import stream_player
from bot.ui import picker
from bot.ui.buttons import AskDelete, ConfirmDelete, Download
from bot.ui.layout import View
from bot.ui.notices import note_card
from bot.ui.words import say
from cogs.privacy import cards
from cogs.support.app import App, AppCog
from cogs.support.reply import Reply

FILE_NAME = "shutbox-data.json"
_LARGEST_PLAIN_FILE = 1 << 20
_LARGEST_FILE = 20 << 20
"""The file is held in memory, so this applies even where Discord allows more."""
_PATIENCE_SECONDS = 1


class PrivacyCog(AppCog):
    """This cog shows what is stored, sends it as a file, and deletes it after asking."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._downloading: set[int] = set()
        self._one_at_a_time = asyncio.Lock()

    async def cog_load(self) -> None:
        self.app.gate.route(Download, self._download)
        self.app.gate.route(AskDelete, self._ask)
        self.app.gate.route(ConfirmDelete, self._delete)

    @app_commands.command(name="privacy", description=picker.PRIVACY)
    async def show(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await reply.send(cards.privacy_card(reply.user_id, self.app.about))

    async def _download(self, reply: Reply, _: Download) -> None:
        if reply.user_id in self._downloading:
            raise Refused("Your download is being prepared, and will appear here.")
        self._downloading.add(reply.user_id)
        try:
            async with self._one_at_a_time:
                file = await self._pack(reply)
            await reply.send(say(cards.DOWNLOAD), file=file)
        finally:
            self._downloading.discard(reply.user_id)

    async def _pack(self, reply: Reply) -> discord.File:
        """JSON, compressed as it is read, and unpacked again if it turns out to be small."""
        limit = min(reply.interaction.filesize_limit, _LARGEST_FILE)
        packed = io.BytesIO()
        async with aclosing(stream_player(self.app.store.database.path, reply.user_id)) as pieces:
            with gzip.GzipFile(FILE_NAME, "wb", compresslevel=6, fileobj=packed) as packing:
                async for piece in pieces:
                    packing.write(piece.encode())
                    if packed.tell() > limit:
                        break
                size = packing.tell()
        if packed.tell() > limit:
            raise Refused(
                "Your data is too large for Discord, even compressed. "
                "Ask whoever runs the bot for a copy."
            )
        if size <= min(limit, _LARGEST_PLAIN_FILE):
            return discord.File(io.BytesIO(gzip.decompress(packed.getvalue())), FILE_NAME)
        reply.acknowledge()  # an upload in a first answer would have to land within the 3 s
        packed.seek(0)
        return discord.File(packed, f"{FILE_NAME}.gz")

    async def _ask(self, reply: Reply, _: AskDelete) -> None:
        await reply.edit(cards.confirm_delete_card(reply.user_id))

    async def _delete(self, reply: Reply, _: ConfirmDelete) -> None:
        await erase(
            self.app, reply, Scope(None, reply.user_id, reply.interaction.id), cards.deleted_card()
        )


async def erase(app: App, reply: Reply, scope: Scope, done: View) -> None:
    """Record a confirmed request and carry it out, or raise `NotSaved`.

    The question is replaced by the card `done`. If the work takes long, it first says so.
    """

    async def is_finished() -> bool:
        return reply.card_id not in await app.store.erasures.unfinished()

    async def say_when_done() -> None:
        await asyncio.wait([erasing])
        if await is_finished():
            await reply.edit(done)

    await app.store.erasures.record(reply.card_id, scope)
    work = app.eraser.carry_out(reply.card_id)
    erasing = app.background.start(work, "deleting (to be tried again)", 0)
    await asyncio.wait([erasing], timeout=_PATIENCE_SECONDS)
    if await is_finished():
        await reply.edit(done)
        return
    await reply.edit(
        note_card(say("Your request is saved. The bot will finish it as soon as it can."))
    )
    app.background.start(say_when_done(), "saying that a deletion is done", 0)
