"""Points an unmodified discord.py program at the stand-in, and keeps it on loopback.

A file named `clock` in the working directory holds seconds to add to the wall clock.
"""

import os
import socket
import time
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

    import discord.gateway
    import discord.http
    import yarl

    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")

    if (_step := Path("clock")).exists():
        discord.utils.utcnow = lambda: datetime.fromtimestamp(time.time() + float(_step.read_text()), UTC)
