"""The stand-in's REST API, which can be told to misbehave."""

import asyncio
import itertools
import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from aiohttp import web

from tools.wire import messages, payloads
from tools.wire.gateway import Gateway
from tools.wire.messages import EPHEMERAL, LAYOUT, LOADING, Json

ANSWER_SECONDS, NONCE_SECONDS = 3, 180
_NEW_MESSAGE, _THINKING, _ACKNOWLEDGE, _EDIT = 4, 5, 6, 7


@dataclass
class Interaction:
    event: Json
    is_second_tap: bool = False
    message: Json | None = None
    """The first message sent or edited in reply."""
    original: Json | None = None
    follow_ups: list[str] = field(default_factory=list)
    seconds: float | None = None
    """How long the acknowledgement took."""
    answer_seconds: float = float("inf")
    """How long the message took."""
    sent: float = field(default_factory=time.perf_counter)
    answered: asyncio.Event = field(default_factory=asyncio.Event)

    def answer_with(self, message: Json) -> None:
        self.message, self.answer_seconds = message, time.perf_counter() - self.sent
        self.answered.set()

    @property
    def is_private(self) -> bool:
        return bool(self.message and self.message["flags"] & EPHEMERAL)


@dataclass(frozen=True)
class Mishap:
    """What goes wrong with one call: it arrives late, is refused, or its response is lost
    or a 5xx.
    """

    delay: float = 0
    status: int | None = None
    code: int = 0
    response_lost: bool = False
    fails_after_working: bool = False
    hangs: float = 0
    """It works at once, and its response takes this long."""
    global_limit: float = 0
    """With a 429, how long every call with the bot's token must wait."""
    blocked_for: int = 0
    """The answer is a page from Discord's edge, which says to come back after this many seconds."""


class Refusal(Exception):
    def __init__(self, status: int, code: int, why: str) -> None:
        self.status, self.body = (
            status,
            {"code": code, "message": why, "retry_after": 0.2, "global": False},
        )


class Rest:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self.application = payloads.application()
        self.messages: dict[str, Json] = {}
        self.posted_in: defaultdict[int, list[str]] = defaultdict(list)
        """The ids of each channel's messages, oldest first."""
        self.interactions: dict[str, Interaction] = {}
        self.commands: list[Json] = []
        self.emojis: list[Json] = []
        self.rooms: defaultdict[int, payloads.Room] = defaultdict(payloads.Room)
        self.guilds = {payloads.GUILD}
        """The servers that the bot is told it is in, if it asks."""
        self.hidden_channels: set[int] = set()
        """Where the bot lacks View Channel."""
        self.forces_private = self.expects_retries = False
        self.proxy_logins: set[str | None] = set()
        self.uploads: dict[str, bytes] = {}
        self.pings: list[int] = []
        """Each user who was notified."""
        self.writes: defaultdict[str, list[float]] = defaultdict(list)
        """When each message was written, but for first answers."""
        self.nonces: dict[str, tuple[float, Json]] = {}
        """When each was first used, and its message."""
        self.faults: list[str] = []
        """What the bot did that Discord would refuse."""
        self.calls: Counter[str] = Counter()
        self.limited_calls: list[float] = []
        """When each call came that was not an interaction's first answer."""
        self.misbehave: Callable[[str, Interaction | None], Mishap | None] = (
            lambda route, interaction: None
        )

    def forget_calls(self) -> None:
        """Tokens last only minutes. This lets them pass."""
        self.interactions.clear()

    async def handle(self, request: web.Request) -> web.Response:
        parts = request.match_info["path"].split("/")
        route = f"{request.method} {re.sub(r'[0-9]{6,}', 'N', request.match_info['path'])}"
        has_own_token = parts[0] in ("interactions", "webhooks")
        self.calls[route] += 1
        self.proxy_logins.add(request.headers.get("Proxy-Authorization"))
        if parts[0] != "interactions":
            self.limited_calls.append(time.perf_counter())
        mishap = (
            self.misbehave(route, self.interactions.get(parts[2]) if has_own_token else None)
            or Mishap()
        )
        try:
            body = await self._body(request)
            if mishap.delay:
                await asyncio.sleep(mishap.delay)
            if mishap.status:
                raise Refusal(mishap.status, mishap.code, "injected failure")
            if (
                not has_own_token
                and request.headers.get("Authorization") != f"Bot {payloads.TOKEN}"
            ):
                raise Refusal(401, 0, "401: Unauthorized")
            status, reply = 200, self._route(route, parts, body, request.host)
            if mishap.fails_after_working:
                raise Refusal(502, 0, "injected failure")
        except Refusal as refusal:
            status, reply = refusal.status, refusal.body
            if mishap.global_limit:
                reply = refusal.body | {"global": True, "retry_after": mishap.global_limit}
        except ConnectionError:  # the bot was killed in mid-request
            return web.Response(status=400)
        if mishap.blocked_for:
            page, wait = (
                "<!DOCTYPE html><html>Error 1015</html>",
                {"Retry-After": str(mishap.blocked_for)},
            )
            return web.Response(status=429, text=page, content_type="text/html", headers=wait)
        if mishap.hangs:
            await asyncio.sleep(mishap.hangs)
        if mishap.response_lost and request.transport:
            request.transport.abort()
        if reply is None:
            return web.Response(status=204)
        # Without Via, discord.py takes a 429 for a ban.
        headers = {"Content-Type": "application/json", "Via": "1.1 standin"}
        return web.Response(status=status, body=json.dumps(reply).encode(), headers=headers)

    async def _body(self, request: web.Request) -> Json:
        if not request.content_type.startswith("multipart"):
            return await request.json() if request.can_read_body else {}
        form = await request.post()
        self.uploads |= {
            f.filename: f.file.read() for f in form.values() if isinstance(f, web.FileField)
        }
        body: Json = json.loads(str(form["payload_json"]))
        return body

    def _route(self, route: str, parts: list[str], body: Json, host: str) -> object:
        method = route.split()[0]
        match parts:
            case ["interactions", _, token, "callback"]:
                return self._callback(self.interactions[token], body)
            case ["webhooks", _, token, *target]:
                return self._webhook(method, self.interactions[token], target[1:], body)
            case ["channels", channel_id, *target]:
                return self._in_channel(method, int(channel_id), target, body)
            case ["applications", _, "commands"]:
                if isinstance(body, list):
                    stamp = {"application_id": str(payloads.APP), "version": "1"}
                    self.commands = [
                        {**command, **stamp, "id": payloads.snowflake()} for command in body
                    ]
                    return self.commands
                return json.loads(json.dumps(self.commands), object_hook=_without_translations)
            case ["applications", _, "emojis"] if method == "POST":
                self.emojis.append({"id": payloads.snowflake(), "name": body["name"], "roles": []})
                return self.emojis[-1]
            case ["applications", _, "emojis"]:
                return {"items": self.emojis}
            case ["users", "@me"]:
                return payloads.user(payloads.APP)
            case ["users", "@me", "guilds"]:
                return [
                    {"id": str(each), "name": "Stand-in", "features": [], "permissions": "0"}
                    for each in self.guilds
                ]
            case ["oauth2", "applications", "@me"]:
                return self.application
            case ["gateway", "bot"]:
                return {
                    "url": f"ws://{host}/gateway",
                    "shards": self._gateway.shard_count,
                    "session_start_limit": self._gateway.start_limit,
                }
        self.faults.append(f"the stand-in has no {route}")
        raise Refusal(404, 0, "404: Not Found")

    def _callback(self, interaction: Interaction, body: Json) -> Json:
        kind, data, event = body["type"], body.get("data") or {}, interaction.event
        if interaction.seconds is not None:
            if not self.expects_retries:
                self.faults.append("an interaction was acknowledged twice")
            raise Refusal(400, 40060, "Interaction has already been acknowledged.")
        if (seconds := time.perf_counter() - interaction.sent) > ANSWER_SECONDS:
            raise Refusal(404, 10062, "Unknown interaction")
        if kind == _THINKING:
            data = {"flags": data.get("flags", 0) | LOADING}
        if kind in (_NEW_MESSAGE, _THINKING):
            data["flags"] = data.get("flags", 0) | EPHEMERAL * self.forces_private
            message = self._write(payloads.blank_message(event["channel_id"]), data)
        else:
            message = (
                self._edit(event["message"]["id"], data) if kind == _EDIT else event["message"]
            )
        interaction.original, interaction.seconds = message, seconds
        summary = {"id": event["id"], "type": event["type"], "response_message_id": message["id"]}
        summary["response_message_ephemeral"] = bool(message["flags"] & EPHEMERAL)
        if kind in (_THINKING, _ACKNOWLEDGE):
            return {"interaction": summary, "resource": {"type": kind}}
        interaction.answer_with(message)
        return {"interaction": summary, "resource": {"type": kind, "message": message}}

    def _webhook(
        self, method: str, interaction: Interaction, target: list[str], body: Json
    ) -> Json | None:
        if interaction.original is None:
            raise Refusal(404, 10015, "Unknown Webhook")
        original = self.messages.get(interaction.original["id"], interaction.original)
        message: Json | None
        if target == ["@original"] or (method == "POST" and original["flags"] & LOADING):
            message = self._on_message(method, original["id"], body)
        elif method == "POST":
            message = self._write(payloads.blank_message(interaction.event["channel_id"]), body)
            interaction.follow_ups.append(message["id"])
        else:  # by its id, a token reaches only a follow-up
            message = self._on_message(
                method, target[0] if target[0] in interaction.follow_ups else "", body
            )
        if message and not interaction.answered.is_set():
            interaction.answer_with(message)
        return message

    def _in_channel(
        self, method: str, channel_id: int, target: list[str], body: Json
    ) -> Json | None:
        if self.rooms[channel_id].installer:
            self.faults.append("a channel call where the bot is no member")
        if self.rooms[channel_id].installer or channel_id in self.hidden_channels:
            raise Refusal(403, 50001, "Missing Access")
        if not target:
            return payloads.channel(channel_id)
        if method == "POST":
            nonce, now = str(body["nonce"]), time.perf_counter()
            if nonce not in self.nonces or now - self.nonces[nonce][0] > NONCE_SECONDS:
                self.nonces[nonce] = now, self._write(payloads.blank_message(channel_id), body)
            return self.nonces[nonce][1]
        is_private = self.messages.get(target[1], {}).get("flags", 0) & EPHEMERAL
        return self._on_message(method, "" if is_private else target[1], body)

    def _on_message(self, method: str, message_id: str, body: Json) -> Json | None:
        self.writes[message_id].append(time.perf_counter())
        if method == "DELETE" and message_id in self.messages:
            del self.messages[message_id]
            return None
        return self._edit(message_id, body)

    def _edit(self, message_id: str, body: Json) -> Json:
        if (old := self.messages.get(message_id)) is None:
            raise Refusal(404, 10008, "Unknown Message")
        flags = old["flags"] & (EPHEMERAL | LAYOUT) | (body.get("flags") or 0) & ~EPHEMERAL
        return self._write(old, {**body, "flags": flags})

    def _write(self, old: Json, body: Json) -> Json:
        """Store a new copy, so that copies handed out earlier stay as a slow client would show
        them.
        """
        keys = ("content", "embeds", "components", "flags")
        new = old | {key: body[key] or type(old[key])() for key in keys if key in body}
        for part, number in zip(messages.walk(new["components"]), itertools.count(1), strict=False):
            part["id"] = number
        if broken := messages.faults(new):
            self.faults += broken
            raise Refusal(400, 50035, "Invalid Form Body: " + "; ".join(broken))
        if new["id"] not in self.messages:  # an edit notifies nobody
            self.posted_in[int(new["channel_id"])].append(new["id"])
            self.pings += messages.pinged(new, body.get("allowed_mentions") or {"parse": ["users"]})
        self.messages[new["id"]] = new
        return new


def _without_translations(node: Json) -> Json:
    """Discord leaves them out of its list of commands."""
    return {key: value for key, value in node.items() if not key.endswith("_localizations")}
