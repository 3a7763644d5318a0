"""Points an unmodified discord.py program at the stand-in, and keeps it on loopback.

A file named `clock` in the working directory holds seconds to add to the wall clock, and one named
`uptime` to the monotonic clock. With `STANDIN_SEED`, the dice follow from that and from the `seed`
of the event being answered. The bot's rate limit and double-tap guard take the time of a press from
that event's `pressed_at`.
"""

import os
import random
import secrets
import socket
import sys
import time
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

if port := os.environ.get("STANDIN_PORT"):
    _resolve = socket.getaddrinfo

    def _loopback_only(host: Any, *args: Any, **kwargs: Any) -> Any:
        if host not in (None, "127.0.0.1", "localhost", "::1"):
            raise OSError(f"refused to look up {host!r}: loopback only")
        return _resolve(host, *args, **kwargs)

    socket.getaddrinfo = _loopback_only
    os.environ["DISCORD_TOKEN"] = os.environ["STANDIN_TOKEN"]

    _wall, _monotonic = time.time, time.monotonic
    if (_uptime := Path("uptime").resolve()).exists():
        time.monotonic = lambda: _monotonic() + float(_uptime.read_bytes())

    import discord.gateway
    import discord.http
    import discord.state
    import yarl

    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")

    if (_step := Path("clock").resolve()).exists():
        time.time = lambda: _wall() + float(_step.read_bytes())
        discord.utils.utcnow = lambda: datetime.fromtimestamp(time.time(), UTC)

    # Each event is answered in a task of its own, which keeps the values that were set for it.
    _pressed_at = ContextVar[float]("pressed_at")
    _seed = os.environ.get("STANDIN_SEED")
    _dice = ContextVar("dice", default=random.Random(_seed))  # noqa: B039 - timers share this one
    _parse = discord.state.ConnectionState.parse_interaction_create
    _login = discord.Client.login

    def _parse_with_time_and_dice(self: Any, data: Any) -> None:
        _pressed_at.set(data["pressed_at"])
        if _seed:
            _dice.set(random.Random(data["seed"]))
        _parse(self, data)

    async def _login_with_press_clock(self: Any, token: str) -> None:
        """Replace the press clock. Only by now has the program imported its own copy of the bot."""
        if gate := sys.modules.get("cogs.support.gate"):
            vars(gate).update(press_clock=_pressed_at.get)
        await _login(self, token)

    discord.state.ConnectionState.parse_interaction_create = _parse_with_time_and_dice  # type: ignore[method-assign]
    discord.Client.login = _login_with_press_clock  # type: ignore[method-assign]

    if _seed:
        vars(secrets).update(
            randbelow=lambda limit: _dice.get().randrange(limit),
            choice=lambda options: _dice.get().choice(options),
            token_bytes=lambda size: _dice.get().randbytes(size),
        )
