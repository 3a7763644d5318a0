"""Puts the commands and the tile art on Discord, in the background, until each has gone through."""

import hashlib
import json
import logging
from collections.abc import Sequence

from discord import app_commands

from bot.process.translator import Translator
from bot.ui.emoji import pictures
from bot.ui.words import catalogue_files
from cogs.support.app import AppCog
from cogs.support.failures import delivering

log = logging.getLogger(__name__)


class PublishingCog(AppCog):
    """Load it last, when every command is in the tree."""

    async def cog_load(self) -> None:
        self.every(60, self._sync_commands, "registering the slash commands (trying again every minute)")
        self.every(3600, self._upload_art, "uploading the tile art (plain tiles for now; trying every hour)")

    async def _sync_commands(self) -> bool:
        """Sync only if our commands or Discord's copy have changed since the last time."""
        tree, notes = self.app.client.tree, self.app.store.notes
        with delivering():
            if self._fingerprint(await tree.fetch_commands()) != await notes.get("commands"):
                await notes.set("commands", self._fingerprint(await self._sync()))
                log.info("Slash commands are registered")
        return True

    async def _sync(self) -> list[app_commands.AppCommand]:
        tree = self.app.client.tree
        await tree.set_translator(Translator())
        try:
            return await tree.sync()
        finally:
            await tree.set_translator(None)

    async def _upload_art(self) -> bool:
        client = self.app.client
        with delivering():
            uploaded = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
            for name, image in pictures().items():
                if name not in uploaded:
                    uploaded[name] = await client.create_application_emoji(name=name, image=image)
        self.app.drawing.art.use({name: str(emoji) for name, emoji in uploaded.items()})
        return True

    def _fingerprint(self, theirs: Sequence[app_commands.AppCommand]) -> str:
        """`to_dict` leaves translations out, so the catalogues' own bytes stand for them.

        Discord's list leaves them out too, unlike its answer to a sync, so only ids and names count there.
        """
        tree = self.app.client.tree
        ours = [command.to_dict(tree) for command in tree.get_commands()]
        listed = sorted(
            (command.id, command.name, [each.name for each in command.options]) for command in theirs
        )
        digest = hashlib.sha256(json.dumps([ours, listed], sort_keys=True).encode())
        for file in catalogue_files().values():
            digest.update(file.read_bytes())
        return digest.hexdigest()
