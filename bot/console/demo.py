"""`shutbox demo` runs the real bot in a browser, on simcord's simulated Discord."""

import asyncio
import tempfile
import time
import webbrowser
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, cast

import discord
from discord import app_commands
from simcord import Env
from simcord.preview import Preview

from bot.console.demo_page import in_front_of
from bot.game.calendar import DAY_SECONDS
from bot.game.rules import Chance
from bot.game.server import DailyPost, ServerSettings
from bot.process.client import ShutBox
from bot.process.runner import on_signals
from bot.settings import Settings
from bot.storage.store import Store
from bot.ui.emoji import pictures

SEATS = ("Player 1", "Player 2", "Player 3")
_IN_THE_SERVER = (
    'Switch seats with "Viewing as", to join a game, answer a challenge or enter a party.\n'
    "/shutbox-admin settings language: switches the language.\n"
)


@asynccontextmanager
async def serve(
    port: int | None = None, chance: Chance | None = None, *, art: bool = True, dm: bool = False
) -> AsyncIterator[tuple[str, Preview]]:
    """Serve the demo on loopback, with a database that is thrown away. The first seat is an admin.

    With `dm` it shows that player's DM with the bot, in place of the server's channel.
    """
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(database=Path(folder, "demo.db"))
        clock = DemoClock()
        async with Store.open(settings.database) as store:
            # simcord's people all speak English, so here they follow the server's language setting.
            def language(*_: object) -> str:
                return store.servers[guild.id].language or "en"

            async def sleep(seconds: float) -> None:
                """Tell simcord that the bot is idle, or it would wait for the sleep to end."""
                await env.external_wait(asyncio.sleep(seconds), reason="sleeping")

            bot = ShutBox(settings, store, chance, sleep=sleep, locale_of=language)
            bot.tree.add_command(clock.command())
            env = Env(bot, shard_count=1)
            bot.app.background.bulk_queue = DeclaredQueue(lambda: env)
            async with AsyncExitStack() as running:
                await env.start()
                running.push_async_callback(env.shutdown)
                env.backend.advance_clock(max(time.time() - env.now().timestamp(), 0))
                guild = env.create_guild("Shut the Box")
                channel = guild.create_text_channel("games")
                admin = guild.create_role(
                    "Admin",
                    permissions=discord.Permissions(manage_guild=True, manage_messages=True),
                )
                people = [env.create_user(name) for name in SEATS]
                members = [
                    guild.add_member(each, roles=[admin] if each is people[0] else [])
                    for each in people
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
                if not art:
                    bot.app.art.use({})
                if dm:
                    await people[0].slash("shutbox start")
                    channel = people[0].dm_channel
                else:
                    await store.servers.change(guild.id, _posting_at_midnight, bot.app.clock())
                    await _invite_the_bot(env, bot, guild.id, channel.id)
                viewers = people[:1] if dm else members
                async with (
                    env.preview(
                        channel, viewers=viewers, layout="channel", assets=assets
                    ) as preview,
                    in_front_of(preview.url, port, lambda: env.now().timestamp()) as url,
                ):
                    ticking = asyncio.create_task(clock.run(env, preview, language))
                    try:
                        yield url, preview
                    finally:
                        ticking.cancel()
                        await asyncio.wait([ticking])


class DeclaredQueue(asyncio.Lock):
    """This lock tells simcord that its waiters are idle, or it would take their wait for a hang."""

    def __init__(self, env: Callable[[], Env]) -> None:
        super().__init__()
        self._env = env

    async def acquire(self) -> Literal[True]:
        await self._env().external_wait(super().acquire(), reason="queueing")
        return True


def _posting_at_midnight(settings: ServerSettings) -> ServerSettings:
    """The post is off, but once it is turned on it is due at once, whatever the time of day."""
    return replace(settings, daily_post=DailyPost(hour=0))


async def _invite_the_bot(env: Env, bot: ShutBox, guild_id: int, channel_id: int) -> None:
    """simcord's servers begin with no channel, so the bot's arrival is played again once there is
    one.
    """
    env.backend.edit_guild(guild_id, {"system_channel_id": channel_id})
    await env.settle()
    with env._bot_scope():
        bot.dispatch("guild_join", bot.get_guild(guild_id))
    await env.settle()


async def run(port: int | None, *, open_browser: bool, dm: bool = False) -> None:
    on_signals(stop := asyncio.Event())
    async with serve(port, dm=dm) as (url, preview):
        print(
            f"The demo is at {url}\nPress a button, or type / for the commands.\n"
            f"{'' if dm else _IN_THE_SERVER}"
            "/demo tomorrow skips a day. Nothing is kept. Ctrl-C stops it.",
            flush=True,
        )
        if open_browser:
            await asyncio.to_thread(webbrowser.open, url)
        closed = asyncio.create_task(preview.wait_closed())
        closed.add_done_callback(lambda _: stop.set())
        await stop.wait()


_TICK_SECONDS = 0.5
_LONGEST_STEP_SECONDS = 10
"""A longer gap, as when the computer has slept, is jumped and not ticked through."""


class DemoClock:
    """Keeps the simulated clock with the real one, and the page with what the bot has done
    meanwhile.

    simcord runs one operation at a time, and refuses a click that meets another, or that was made
    on a page since republished. It has no public way round that, so this wraps its handler. It is
    pinned exactly.
    """

    def __init__(self) -> None:
        self._days_to_skip = 0
        self._in_turn = asyncio.Lock()
        self._at = time.monotonic()
        self._is_unshown = False

    def command(self) -> app_commands.Group:
        demo = app_commands.Group(name="demo", description="Only in this demo")

        @demo.command(description="Skip a day ahead")
        async def tomorrow(interaction: discord.Interaction) -> None:
            self._days_to_skip += 1
            await interaction.response.send_message("⏩ It is now tomorrow.")

        return demo

    async def run(self, env: Env, preview: Preview, language: Callable[[], str]) -> None:
        """Keep the clock and the page up to date, until this is cancelled."""
        act = preview._action

        async def act_in_turn(context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
            async with self._in_turn:
                page = preview._get_page(context_id)
                # simcord would refuse a click on an old page. As on Discord, the bot should judge
                # that.
                if "published_revision" in body:
                    body = {**body, "published_revision": page.revision}
                await self._catch_up(env)
                newest = _newest(preview, page)
                result = await act(context_id, body)
                if _newest(preview, page) != newest:  # scroll to the answer
                    page.target_id = _newest(preview, page)
                    preview._publish(page, reason="navigation")
                return result

        preview._action = act_in_turn  # type: ignore[method-assign]
        self._at = time.monotonic()
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            async with self._in_turn:
                if await self._catch_up(env) or preview.locale != language():
                    preview.locale = language()
                    self._is_unshown = False
                    await preview.refresh()

    async def _catch_up(self, env: Env) -> bool:
        """Returns whether the bot has done something that the page does not show yet."""
        now = time.monotonic()
        calls = len(env.http_requests)
        passed = now - self._at
        self._at = now
        days = self._days_to_skip
        self._days_to_skip = 0
        step = min(passed, _LONGEST_STEP_SECONDS)
        if days:
            cast(ShutBox, env.bot).app.uptime.expect_step(days * DAY_SECONDS)
        env.backend.advance_clock(passed - step + days * DAY_SECONDS)
        await env.advance_time(step)
        self._is_unshown |= bool(days) or len(env.http_requests) != calls
        return self._is_unshown


def _newest(preview: Preview, page: Any) -> int | None:
    return preview._initial_target(page.viewer, page.channel_id)
