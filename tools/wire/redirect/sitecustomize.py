"""Points an unmodified discord.py program at the stand-in, and keeps it on loopback.

A file named `clock` in the working directory holds seconds to add to the wall clock, and one named
`uptime` to the monotonic clock. With `STANDIN_SEED`, the dice follow from that and from the `seed`
of the event being answered.
"""

import os
import random
import secrets
import socket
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
    import yarl

    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")

    if (_step := Path("clock").resolve()).exists():
        time.time = lambda: _wall() + float(_step.read_bytes())
        discord.utils.utcnow = lambda: datetime.fromtimestamp(time.time(), UTC)

if seed := os.environ.get("STANDIN_SEED"):
    import discord.state

    _dice = ContextVar("dice", default=random.Random(seed))  # noqa: B039 - threads and timers share this one
    _parse = discord.state.ConnectionState.parse_interaction_create

    def _seeding(self: Any, data: Any) -> None:
        _dice.set(random.Random(data["seed"]))
        _parse(self, data)

    discord.state.ConnectionState.parse_interaction_create = _seeding  # type: ignore[method-assign]
    vars(secrets).update(
        randbelow=lambda limit: _dice.get().randrange(limit),
        choice=lambda options: _dice.get().choice(options),
        token_bytes=lambda size: _dice.get().randbytes(size),
    )
