"""What the slash commands have in common."""

from discord import app_commands

from bot.game.rules import MODES
from bot.ui import modes

MODE_CHOICES = [app_commands.Choice(name=modes.SUMMARIES[name], value=name) for name in MODES]
IN_SERVERS = app_commands.AppCommandContext(guild=True)
INSTALLED_TO_SERVERS = app_commands.AppInstallationType(guild=True)
