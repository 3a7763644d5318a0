"""Lights Out from the discord-games package: a typical button game, kept in memory only."""

import logging
import os

import discord
from discord.ext import commands
from discord_games.button_games import LightsOut


class Peer(commands.Bot):
    async def setup_hook(self) -> None:
        @self.tree.command()
        async def play(interaction: discord.Interaction[commands.Bot]) -> None:
            await LightsOut(3).start(await commands.Context.from_interaction(interaction))

        await self.tree.sync()


if __name__ == "__main__":
    peer = Peer(commands.when_mentioned, intents=discord.Intents.none())
    peer.run(os.environ["DISCORD_TOKEN"], log_level=logging.ERROR)
