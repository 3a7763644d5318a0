"""The least a discord.py bot can do for a click: redraw four buttons. No rules, no storage."""

import logging
import os

import discord


class Floor(discord.Client):
    async def setup_hook(self) -> None:
        tree = discord.app_commands.CommandTree(self)

        @tree.command()
        async def play(interaction: discord.Interaction) -> None:
            await interaction.response.send_message("x" * 300, view=four_buttons())

        await tree.sync()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await interaction.response.edit_message(content="x" * 300, view=four_buttons())


def four_buttons() -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number in range(4):
        view.add_item(discord.ui.Button(label=str(number + 1), custom_id=f"floor:{number}"))
    view.stop()
    return view


if __name__ == "__main__":
    Floor(intents=discord.Intents.none()).run(os.environ["DISCORD_TOKEN"], log_level=logging.ERROR)
