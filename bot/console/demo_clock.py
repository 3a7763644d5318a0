"""Keeps the demo's simulated clock with the real one, and the page with what the bot has done meanwhile.

simcord runs one operation at a time, and refuses a click that meets another, or that was made on a page
since republished. It has no public way round that, so this wraps its handler. It is pinned exactly.
"""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

import discord
from discord import app_commands
from simcord import Env
from simcord.preview import Preview

from bot.game.calendar import DAY_SECONDS

_TICK_SECONDS, _RETIME_SECONDS = 0.5, 5
_LONGEST_STEP_SECONDS = 10
"""A longer gap, as when the computer has slept, is jumped and not ticked through."""


class DemoClock:
    def __init__(self) -> None:
        self._days_to_skip = 0
        self._in_turn = asyncio.Lock()
        self._at = time.monotonic()
        self._changed_at, self._is_unshown = 0.0, False

    def command(self) -> app_commands.Group:
        demo = app_commands.Group(name="demo", description="Only in this demo")

        @demo.command(description="Skip a day ahead")
        async def tomorrow(interaction: discord.Interaction) -> None:
            self._days_to_skip += 1
            await interaction.response.send_message("⏩ It is now tomorrow.")

        return demo

    async def run(self, env: Env, preview: Preview) -> None:
        """Until cancelled."""
        act, retimed_at = preview._action, 0.0

        async def act_in_turn(context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
            async with self._in_turn:
                page = preview._get_page(context_id)
                if "published_revision" in body and time.monotonic() - self._changed_at > 1:
                    body = {**body, "published_revision": page.revision}  # only its times have changed since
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
                if await self._catch_up(env) or self._at - retimed_at > _RETIME_SECONDS:
                    await preview.refresh()
                    retimed_at = self._at
                    self._changed_at = time.monotonic() if self._is_unshown else self._changed_at
                    self._is_unshown = False

    async def _catch_up(self, env: Env) -> bool:
        """Returns whether the bot has done something that the page does not show yet."""
        now, calls = time.monotonic(), len(env.http_requests)
        passed, self._at, days, self._days_to_skip = now - self._at, now, self._days_to_skip, 0
        step = min(passed, _LONGEST_STEP_SECONDS)
        env.backend.advance_clock(passed - step + days * DAY_SECONDS)
        await env.advance_time(step)
        self._is_unshown |= len(env.http_requests) != calls
        return self._is_unshown


def _newest(preview: Preview, page: Any) -> int | None:
    return preview._initial_target(page.viewer, page.channel_id)
