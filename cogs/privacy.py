"""`/shutbox privacy`: seeing, downloading and deleting one's own data."""

import asyncio
import gzip
import io
import json

import discord
from discord import app_commands

from bot.storage.export import export_player
from bot.ui import privacy
from bot.ui.buttons import AskDelete, ConfirmDelete, Download
from cogs.support.app import AppCog
from cogs.support.reply import Reply

FILE_NAME = "shutbox-data.json"


class PrivacyCog(AppCog):
    async def cog_load(self) -> None:
        self.app.gate.route(Download, self._download)
        self.app.gate.route(AskDelete, self._ask)
        self.app.gate.route(ConfirmDelete, self._delete)

    @app_commands.command(name="privacy", description="See, download or delete what is stored about you")
    async def show(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await reply.send(privacy.privacy_card(reply.user_id))

    async def _download(self, reply: Reply, _: Download) -> None:
        data = await export_player(self.app.store.database, reply.user_id)
        file = await asyncio.to_thread(as_file, data, reply.interaction.filesize_limit)
        await reply.send(privacy.DOWNLOAD, file=file)

    async def _ask(self, reply: Reply, _: AskDelete) -> None:
        await reply.edit(privacy.confirm_delete_card(reply.user_id))

    async def _delete(self, reply: Reply, _: ConfirmDelete) -> None:
        await self.app.tables.erase_player(reply.user_id, on_leaving=self.app.screens.redraw)
        await reply.edit(privacy.deleted_card())


def as_file(data: object, size_limit: int) -> discord.File:
    """JSON, compressed only if Discord would not take it otherwise."""
    content = json.dumps(data, indent=1, ensure_ascii=False).encode()
    if len(content) > size_limit:
        return discord.File(io.BytesIO(gzip.compress(content)), f"{FILE_NAME}.gz")
    return discord.File(io.BytesIO(content), FILE_NAME)
