"""Puts the commands and the tile art on Discord, in the background, until each has gone through."""

import hashlib
import json
import logging
from collections.abc import Sequence

from discord import app_commands
from discord.ext import tasks

from bot.ui.emoji import pictures
from cogs.support._failures import delivering, log_failure
from cogs.support.app import AppCog

log = logging.getLogger(__name__)


class PublishingCog(AppCog):
    """Load it last, when every command is in the tree."""

    async def cog_load(self) -> None:
        self._sync_commands.start()
        self._upload_art.start()

    async def cog_unload(self) -> None:
        self._sync_commands.cancel()
        self._upload_art.cancel()

    @tasks.loop(minutes=1)
    async def _sync_commands(self) -> None:
        """Sync only if our commands or Discord's copy have changed since the last time."""
        tree, notes = self.app.client.tree, self.app.store.notes
        try:
            with delivering():
                if self._fingerprint(await tree.fetch_commands()) != await notes.get("commands"):
                    await notes.set("commands", self._fingerprint(await tree.sync()))
                    log.info("Slash commands are registered")
        except Exception as error:
            log_failure(error, "registering the slash commands (trying again in a minute)", None)
        else:
            self._sync_commands.cancel()

    @tasks.loop(hours=1)
    async def _upload_art(self) -> None:
        client = self.app.client
        try:
            with delivering():
                uploaded = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
                for name, image in pictures().items():
                    if name not in uploaded:
                        uploaded[name] = await client.create_application_emoji(name=name, image=image)
        except Exception as error:
            log_failure(error, "uploading the tile art (plain tiles for now; trying again in an hour)", None)
        else:
            self.app.drawing.art.use({name: str(emoji) for name, emoji in uploaded.items()})
            self._upload_art.cancel()

    def _fingerprint(self, theirs: Sequence[app_commands.AppCommand]) -> str:
        tree = self.app.client.tree
        ours = [command.to_dict(tree) for command in tree.get_commands()]
        both = [ours, [command.to_dict() for command in sorted(theirs, key=lambda command: command.name)]]
        return hashlib.sha256(json.dumps(both, sort_keys=True).encode()).hexdigest()
