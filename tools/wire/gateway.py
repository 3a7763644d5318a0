"""The stand-in's gateway: a socket for each shard, with missed events replayed on a resume."""

import itertools
import json
from contextlib import suppress

from aiohttp import WSMsgType, web

from tools.wire import payloads
from tools.wire.messages import Json

_HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _HEARTBEAT_ACK = 1, 2, 6, 10, 11


class Gateway:
    def __init__(self) -> None:
        self.shard_count = 1
        self.sockets: dict[int, web.WebSocketResponse] = {}
        self.identifies: list[Json] = []
        self.refuse_with: int | None = None
        """A close code with which to answer every identify."""
        self._sequence = itertools.count(1)
        self._missed: list[tuple[str, Json]] = []

    async def dispatch(self, event: str, data: Json, shard: int = 0) -> None:
        if shard not in self.sockets:
            self._missed.append((event, data))
            return
        with suppress(ConnectionError):  # the bot has just been killed
            packet = {"op": 0, "t": event, "s": next(self._sequence), "d": data}
            await self.sockets[shard].send_str(json.dumps(packet))

    async def drop(self, shard: int = 0) -> None:
        """Close a connection as Discord does when it wants a resume."""
        await self.sockets.pop(shard).close(code=4000)

    async def handle(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            if frame.type is WSMsgType.TEXT:
                await self._receive(socket, json.loads(frame.data), f"ws://{request.host}/gateway")
        self.sockets = {shard: other for shard, other in self.sockets.items() if other is not socket}
        return socket

    async def _receive(self, socket: web.WebSocketResponse, packet: Json, url: str) -> None:
        if packet["op"] == _HEARTBEAT:
            await socket.send_json({"op": _HEARTBEAT_ACK})
        elif packet["op"] == _RESUME:
            self.sockets[shard := int(packet["d"]["session_id"])] = socket
            missed, self._missed = self._missed, []
            for event, data in [*missed, ("RESUMED", {})]:
                await self.dispatch(event, data, shard)
        elif packet["op"] == _IDENTIFY:
            self.identifies.append(packet["d"])
            if self.refuse_with:
                await socket.close(code=self.refuse_with)
                return
            shard, count = packet["d"].get("shard", (0, 1))
            self.sockets[shard], self._missed = socket, []
            ready = {
                "v": 10, "user": payloads.user(payloads.APP), "guilds": [], "session_id": str(shard),
                "shard": [shard, count], "resume_gateway_url": url,
                "application": {"id": str(payloads.APP), "flags": 0},
            }  # fmt: skip
            await self.dispatch("READY", ready, shard)
