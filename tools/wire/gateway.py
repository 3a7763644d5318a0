"""The stand-in's gateway: a socket for each shard, with missed events replayed on a resume."""

import itertools
import json
import time
from contextlib import suppress
from enum import Enum, auto

from aiohttp import WSMsgType, web

from tools.wire import payloads
from tools.wire.messages import Json

_HEARTBEAT, _IDENTIFY, _RESUME, _RECONNECT, _REQUEST_MEMBERS = 1, 2, 6, 7, 8
_INVALID_SESSION, _HELLO, _HEARTBEAT_ACK = 9, 10, 11


class Trouble(Enum):
    """What goes wrong with one connection."""

    BAD_GATEWAY = auto()
    CLOSE_BEFORE_HELLO = auto()
    RECONNECT_FOR_HELLO = auto()
    GARBAGE_FOR_HELLO = auto()
    INVALID_SESSION = auto()
    DROP = auto()


class Gateway:
    def __init__(self) -> None:
        self.shard_count = 1
        self.guilds = [payloads.GUILD]
        """These are the servers that the bot is told of when it connects."""
        self.sockets: dict[int, web.WebSocketResponse] = {}
        self.identifies: list[Json] = []
        self.connections: list[float] = []
        """When each was opened."""
        self.refuse_with: int | None = None
        """A close code with which to answer every identify."""
        self.troubles: list[Trouble] = []
        """One for each of the coming connections."""
        self.start_limit = {
            "total": 1000,
            "remaining": 1000,
            "reset_after": 86_400_000,
            "max_concurrency": 1,
        }
        self.is_silent = False
        """Whether the connection has died with its sockets open. The next connection mends it."""
        self.probes = 0
        self._sequence = itertools.count(1)
        self._missed: list[tuple[str, Json]] = []

    def shard_of(self, guild_id: int | str | None) -> int:
        return (int(guild_id or 0) >> 22) % self.shard_count

    async def dispatch(self, event: str, data: Json, shard: int = 0) -> None:
        if shard not in self.sockets or self.is_silent:
            self._missed.append((event, data))
            return
        with suppress(ConnectionError):  # the bot has just been killed
            packet = {"op": 0, "t": event, "s": next(self._sequence), "d": data}
            await self.sockets[shard].send_str(json.dumps(packet))

    async def drop(self, shard: int = 0) -> None:
        """Close a connection as Discord does when it wants a resume."""
        await self.sockets.pop(shard).close(code=4000)

    async def handle(self, request: web.Request) -> web.StreamResponse:
        self.connections.append(time.perf_counter())
        trouble = self.troubles.pop(0) if self.troubles else None
        if trouble is Trouble.BAD_GATEWAY:
            return web.Response(status=502)
        socket = web.WebSocketResponse()
        with suppress(ConnectionError):
            await socket.prepare(request)
            await _greet(socket, trouble)
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(socket, json.loads(frame.data), trouble, request.host)
        self.sockets = {
            shard: other for shard, other in self.sockets.items() if other is not socket
        }
        return socket

    async def _receive(
        self, socket: web.WebSocketResponse, packet: Json, trouble: Trouble | None, host: str
    ) -> None:
        if packet["op"] == _IDENTIFY:
            self.identifies.append(packet["d"])
        self.is_silent &= packet["op"] not in (_IDENTIFY, _RESUME)
        if self.is_silent:
            return
        if packet["op"] == _REQUEST_MEMBERS:
            self.probes += 1
            asked = {key: packet["d"][key] for key in ("guild_id", "nonce")}
            chunk = asked | {
                "members": [payloads.member(payloads.APP)],
                "chunk_index": 0,
                "chunk_count": 1,
            }
            await self.dispatch("GUILD_MEMBERS_CHUNK", chunk, self.shard_of(asked["guild_id"]))
        elif packet["op"] == _HEARTBEAT:
            await socket.send_json({"op": _HEARTBEAT_ACK})
        elif trouble is Trouble.INVALID_SESSION:
            await socket.send_json({"op": _INVALID_SESSION, "d": False})
        elif trouble is Trouble.DROP or self.refuse_with:
            await socket.close(code=self.refuse_with or 4000)
        elif packet["op"] == _RESUME:
            self.sockets[shard := int(packet["d"]["session_id"] or 0)] = socket
            missed, self._missed = self._missed, []
            for event, data in [*missed, ("RESUMED", {})]:
                await self.dispatch(event, data, shard)
        elif packet["op"] == _IDENTIFY:
            shard, count = packet["d"].get("shard", (0, 1))
            self.sockets[shard], self._missed = socket, []
            guilds = [payloads.guild(each) for each in self.guilds if self.shard_of(each) == shard]
            ready = {
                "v": 10, "user": payloads.user(payloads.APP), "session_id": str(shard),
                "guilds": [{"id": guild["id"], "unavailable": True} for guild in guilds],
                "shard": [shard, count], "resume_gateway_url": f"ws://{host}/gateway",
                "application": {"id": str(payloads.APP), "flags": 0},
            }  # fmt: skip
            await self.dispatch("READY", ready, shard)
            for guild in guilds:
                await self.dispatch("GUILD_CREATE", guild, shard)


async def _greet(socket: web.WebSocketResponse, trouble: Trouble | None) -> None:
    match trouble:
        case Trouble.CLOSE_BEFORE_HELLO:
            await socket.close(code=1001)
        case Trouble.RECONNECT_FOR_HELLO:
            await socket.send_json({"op": _RECONNECT, "d": None})
        case Trouble.GARBAGE_FOR_HELLO:
            await socket.send_str("<html>")
        case _:
            await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41250}})
