"""`shutbox demo`: the real bot in a browser, on simcord's simulated Discord."""

import asyncio
import tempfile
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import discord
import simcord
from simcord.preview import Preview

from bot.console.demo_clock import DemoClock
from bot.game.chance import Chance
from bot.game.server import DailyPost, ServerSettings
from bot.process.client import ShutBox
from bot.settings import Settings
from bot.storage.posts import SentPost
from bot.storage.store import Store
from bot.ui.emoji import pictures

SEATS = ("Player 1", "Player 2", "Player 3")
_IN_THE_SERVER = (
    'Switch seats with "Viewing as", to join a table, answer a challenge or enter a party.\n'
    "/shutbox-admin settings language: switches the language.\n"
)


@asynccontextmanager
async def serve(
    port: int | None = None, chance: Chance | None = None, *, art: bool = True, dm: bool = False
) -> AsyncIterator[Preview]:
    """Serve the demo on loopback, with a database that is thrown away. The first seat is an admin.

    With `dm` it shows that player's DM with the bot, in place of the server's channel.
    """
    with tempfile.TemporaryDirectory() as folder:
        settings, clock = Settings(database=Path(folder, "demo.db")), DemoClock()
        async with Store.open(settings.database) as store:
            bot = ShutBox(settings, store, chance)
            bot.tree.add_command(clock.command())
            async with simcord.run(bot, shard_count=1, check_errors=False) as env:
                env.backend.advance_clock(max(time.time() - env.now().timestamp(), 0))
                guild = env.create_guild("Shut the Box")
                channel = guild.create_text_channel("games")
                admin = guild.create_role(
                    "Admin", permissions=discord.Permissions(manage_guild=True, manage_messages=True)
                )
                people = [env.create_user(name) for name in SEATS]
                members = [
                    guild.add_member(each, roles=[admin] if each is people[0] else []) for each in people
                ]
                await env.settle()
                images = pictures()
                assets = {
                    f"https://cdn.simcord.invalid/emojis/{emoji.id}.png": (
                        f"{emoji.name}.png",
                        images[emoji.name],
                    )
                    for emoji in await bot.fetch_application_emojis()
                }
                # simcord's people all speak English, so here they follow the server's language setting.
                bot.app.gate.locale_of = lambda _: store.servers[guild.id].language or "en-US"
                if not art:
                    bot.app.drawing.art.use({})
                if dm:
                    await people[0].slash("shutbox start")
                    channel = people[0].dm_channel
                else:
                    await members[0].slash(channel, "shutbox start")
                    await store.servers.change(
                        guild.id, partial(_with_daily_post, channel.id), bot.app.clock()
                    )
                    await store.posts.record(
                        guild.id, env.now().date(), "UTC", bot.app.clock(), SentPost(channel.id, None, None)
                    )
                    bot.app.daily_posts.reschedule(guild.id)
                async with env.preview(
                    channel, viewers=people[:1] if dm else members, layout="channel", assets=assets, port=port
                ) as preview:
                    ticking = asyncio.create_task(clock.run(env, preview))
                    try:
                        yield preview
                    finally:
                        ticking.cancel()
                        await asyncio.wait([ticking])


def _with_daily_post(channel_id: int, settings: ServerSettings) -> ServerSettings:
    """From tomorrow on, so that the first thing on the screen is a table."""
    return replace(settings, daily_post=DailyPost(channel_id, hour=0))


async def run(port: int | None, *, open_browser: bool, dm: bool = False) -> None:
    async with serve(port, dm=dm) as preview:
        print(
            f"The demo is at {preview.url}\nPress Start, or type / for the commands.\n"
            f"{'' if dm else _IN_THE_SERVER}"
            "/demo tomorrow skips a day. Nothing is kept. Ctrl-C stops it.",
            flush=True,
        )
        if open_browser:
            await asyncio.to_thread(webbrowser.open, preview.url)
        await preview.wait_closed()
