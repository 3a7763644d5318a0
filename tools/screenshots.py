"""Saves every screen as the demo draws it, at phone and desktop width. Run: make screenshots

ARGS names the languages, as in: make screenshots ARGS="de ja"
"""

import asyncio
import io
import re
import sys
from pathlib import Path

import discord
import simcord
from discord.ext import commands

from bot.console.demo_page import in_front_of
from bot.console.samples import Sample, samples
from bot.game.game import Rules
from bot.game.rules import MODES
from bot.ui.emoji import Art, pictures
from bot.ui.words import ENGLISH, speaking
from tools.browser import visit

WIDTHS = {"phone": 390, "desktop": 1100}
_PER_CHANNEL = 40
"""The demo shows a channel's last 50 messages."""
NAMES = ("Player 1", "Player 2", "Player 3")


def every_screen(art: Art) -> list[Sample]:
    """With the widest modes and the plain tiles as well, for the screens that they change."""
    screens = list(samples(art, NAMES))
    for mode, tiles in (("twelve", art), ("digital", Art())):
        wide = samples(tiles, NAMES, Rules(MODES[mode], 2))
        screens += [
            each._replace(name=f"{each.name} {mode}")
            for each in wide
            if each.name in ("Turn", "Result")
        ]
    return screens


async def shoot(folder: Path, language: str) -> None:
    client, art, images = commands.Bot("!", intents=discord.Intents(guilds=True)), Art(), pictures()
    async with simcord.run(client) as env:
        guild = env.create_guild()
        viewer = guild.add_member(env.create_user(NAMES[0]))
        emoji = [
            await client.create_application_emoji(name=name, image=png)
            for name, png in images.items()
        ]
        assets = {
            f"https://cdn.simcord.invalid/emojis/{e.id}.png": (f"{e.name}.png", images[e.name])
            for e in emoji
        }
        art.use({each.name: str(each) for each in emoji})
        with speaking(language):
            screens = every_screen(art)
        for first in range(0, len(screens), _PER_CHANNEL):
            channel, batch = (
                guild.create_text_channel("games"),
                screens[first : first + _PER_CHANNEL],
            )
            for _, view, picture in batch:
                files = [discord.File(io.BytesIO(picture[1]), picture[0])] if picture else []
                await client.get_partial_messageable(channel.id).send(view=view, files=files)
            preview = env.preview(channel, viewers=[viewer], layout="channel", assets=assets)
            async with (
                preview as simcords,
                in_front_of(simcords.url, now=lambda: env.now().timestamp()) as url,
            ):
                for device, width in WIDTHS.items():
                    async with visit(url, width, height=1400) as demo:
                        for n, screen in enumerate(batch):
                            name = re.sub(r"\W+", "-", screen.name.lower())
                            message = demo.page.locator("#channel-message-list article").nth(n)
                            await message.screenshot(
                                path=folder / f"{language}-{device}-{first + n:02}-{name}.png"
                            )


if __name__ == "__main__":
    for each in sys.argv[2:] or [ENGLISH]:
        asyncio.run(shoot(Path(sys.argv[1]), each))
