"""Starts a bot's process against the stand-in, and does what people do."""

import asyncio
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path

from aiohttp import web

from tools.wire import messages, payloads
from tools.wire.gateway import Gateway
from tools.wire.messages import Json
from tools.wire.payloads import CHANNEL, GUILD, Room
from tools.wire.rest import ANSWER_SECONDS, NONCE_SECONDS, Interaction, Rest

SHUTBOX = (str(Path(sys.executable).with_name("shutbox")),)

PRESS_GAP_SECONDS = 4.0
"""By the bot's press clock, this is how long a person takes from one command or click to the next.

The next press can reach the bot before it has heard that its last answer arrived, and until then
the double-tap guard lasts for 3 seconds. A shorter gap would lose a press now and then.
"""
DOUBLE_TAP_SECONDS = 0.1

_USER_OPTION, _CHANNEL_OPTION, _ROLE_OPTION = 6, 7, 8


async def until(condition: Callable[[], object], seconds: float = 30, every: float = 0.01) -> None:
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110 - it watches another process, which sets no event
            await asyncio.sleep(every)


class StandIn:
    process: asyncio.subprocess.Process
    port: int

    def __init__(self, home: Path, command: Sequence[str]) -> None:
        self.home, self.command = home, command
        self.database = home / "data" / "shutbox.db"
        self.gateway = Gateway()
        self.rest = Rest(self.gateway)
        self.nicknames: dict[int, str] = {}
        self.locales: dict[int, str] = {}
        self.skew = 0.0
        """How far the bot's wall clock is ahead of this one."""
        self.start_seconds = 30
        """How long the bot may take to come up."""
        self.dice_seed: int | None = None
        """Set it before the bot starts, and each person's dice in each channel follow from it."""
        self.pressed_at: dict[int, float] = {}
        """This is the time of each person's latest command or click, by the bot's press clock."""
        self._events: Counter[tuple[int, int]] = Counter()
        self._processes: list[asyncio.subprocess.Process] = []
        self._output = bytearray()
        self._readers: dict[int, asyncio.Task[None]] = {}

    @classmethod
    @asynccontextmanager
    async def open(
        cls, command: Sequence[str] = SHUTBOX, *, seed: int | None = None
    ) -> AsyncIterator["StandIn"]:
        """Listen on loopback, with a scratch folder for the bot.

        Every process that is started ends with it. With a `seed`, the bot's dice and its secret are
        the same in every run.
        """
        with tempfile.TemporaryDirectory() as home:
            standin = cls(Path(home), command)
            standin.dice_seed = seed
            app = web.Application(client_max_size=10 << 20)
            app.router.add_get("/gateway{tail:.*}", standin.gateway.handle)
            app.router.add_route("*", "/api/v10/{path:.*}", standin.rest.handle)
            runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
            await runner.setup()
            await web.TCPSite(runner, "127.0.0.1", 0, backlog=4096).start()
            standin.port = runner.addresses[0][1]
            try:
                yield standin
            finally:
                await standin.kill_all()
                await runner.cleanup()

    # The bot's process

    @property
    def log(self) -> str:
        """All that the processes have printed."""
        return self._output.decode(errors="replace")

    @property
    def now(self) -> float:
        """By the bot's wall clock."""
        return time.time() + self.skew

    @property
    def today(self) -> date:
        return datetime.fromtimestamp(self.now, UTC).date()

    def join(self, guild: int) -> None:
        """Make the bot a member of another server, from its next start."""
        self.gateway.guilds.append(guild)
        self.rest.guilds.add(guild)

    def set_uptime(self, seconds: float) -> None:
        """Put the bot's monotonic clock this far ahead.

        The first call must come before it starts.
        """
        (step := self.home / "uptime.new").write_text(str(seconds))
        step.replace(self.home / "uptime")

    def set_clock(self, now: float) -> None:
        """Step the wall clock of the bot's process. The first call must come before it starts."""
        step, skew = self.home / "clock.new", now - time.time()
        if abs(skew - self.skew) > NONCE_SECONDS:
            self.rest.nonces.clear()
        step.write_text(str(skew))
        self.skew = skew
        step.replace(self.home / "clock")

    async def spawn(self, *arguments: str, **settings: str) -> asyncio.subprocess.Process:
        inherited = {
            k: v for k, v in os.environ.items() if "proxy" not in k.lower() and "SHUTBOX" not in k
        }
        redirect = {
            "STANDIN_PORT": str(self.port),
            "PYTHONPATH": str(Path(__file__).with_name("redirect")),
        }
        if self.dice_seed is not None:
            redirect["STANDIN_SEED"] = f"{self.dice_seed}:{len(self._processes)}"
        environment = inherited | {"DISCORD_TOKEN": payloads.TOKEN} | settings | redirect
        # Only the redirect hands the token on, so a program that does not load it cannot log in
        # anywhere.
        environment["STANDIN_TOKEN"] = environment.pop("DISCORD_TOKEN")
        process = await asyncio.create_subprocess_exec(
            *self.command,
            *arguments,
            cwd=self.home,
            env=environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._processes.append(process)
        self._readers[process.pid] = asyncio.create_task(self._read(process))
        return process

    async def run(self, *arguments: str, **settings: str) -> int:
        """Run a command that is expected to end, and return its exit code."""
        return await self.exit_code(await self.spawn(*arguments, **settings))

    async def exit_code(self, process: asyncio.subprocess.Process, seconds: float = 30) -> int:
        async with asyncio.timeout(seconds):
            await self._readers[process.pid]
            return await process.wait()

    async def launch(self, **settings: str) -> None:
        """Start the bot, and wait until it takes commands."""
        self.gateway.sockets.clear()
        self.process = await self.spawn(**settings)
        await until(lambda: self.is_up or self.process.returncode is not None, self.start_seconds)
        if self.process.returncode is not None:
            raise RuntimeError(f"the bot did not come up:\n{self.log[-1500:]}")

    @property
    def is_up(self) -> bool:
        return len(self.gateway.sockets) == self.gateway.shard_count and bool(self.rest.commands)

    async def kill(self, process: asyncio.subprocess.Process | None = None) -> None:
        process = process or self.process
        with suppress(ProcessLookupError):
            process.kill()
        await self.exit_code(process)

    async def kill_all(self) -> None:
        """End every process that this stand-in has started."""
        for process in self._processes:
            await self.kill(process)

    async def _read(self, process: asyncio.subprocess.Process) -> None:
        while process.stdout and (chunk := await process.stdout.read(1 << 16)):
            self._output += chunk

    # What people do

    async def slash(
        self,
        user: int,
        name: str,
        *,
        channel: int = CHANNEL,
        guild: int | None = GUILD,
        guest: bool = False,
        admin: bool = False,
        **options: object,
    ) -> Interaction:
        """For example `slash(ALICE, "shutbox start", rounds=3)`.

        With no `guild` it is a DM. With `guest`, the bot is there only as this user's own app.
        """
        self.rest.rooms[channel] = Room(guild, user if guest else None)
        top, *path = name.split()
        node = next(command for command in self.rest.commands if command["name"] == top)
        data = leaf = {"id": node["id"], "name": top, "type": 1}
        for step in path:
            node = next(option for option in node["options"] if option["name"] == step)
            leaf["options"] = [{"name": step, "type": node["type"]}]
            leaf = leaf["options"][0]
        kinds = {option["name"]: option["type"] for option in node.get("options", [])}
        leaf["options"] = [
            {"name": key, "type": kinds[key], "value": value} for key, value in options.items()
        ]
        users = {
            str(v): payloads.user(int(str(v)))
            for k, v in options.items()
            if kinds[k] == _USER_OPTION
        }
        channels = {
            str(v): self._channel(int(str(v)), guild or GUILD)
            for k, v in options.items()
            if kinds[k] == _CHANNEL_OPTION
        }
        roles = {
            str(v): payloads.role(int(str(v)))
            for k, v in options.items()
            if kinds[k] == _ROLE_OPTION
        }
        for option in leaf["options"]:
            if option["type"] in (_USER_OPTION, _CHANNEL_OPTION, _ROLE_OPTION):
                option["value"] = str(option["value"])
        data["resolved"] = {"users": users, "channels": channels, "roles": roles}
        if guild:
            data["resolved"]["members"] = {each: payloads.member(int(each)) for each in users}
        return await self.interact(self.event(2, data, user, channel, admin))

    def _channel(self, channel: int, guild: int) -> Json:
        allowed = 0 if channel in self.rest.hidden_channels else payloads.MEMBER_PERMISSIONS
        permissions = {"permissions": "0", "app_permissions": str(allowed)}
        return payloads.channel(channel, guild) | permissions

    def event(self, kind: int, data: Json, user: int, channel: int, admin: bool = False) -> Json:
        event = payloads.interaction(kind, data, user, channel, self.rest.rooms[channel], admin)
        if user in self.nicknames:
            event.get("member", event)["user"]["global_name"] = self.nicknames[user]
        if self.dice_seed is not None:
            self._events[channel, user] += 1
            event["seed"] = f"{self.dice_seed}:{channel}:{user}:{self._events[channel, user]}"
        return event | {"locale": self.locales.get(user, "en-US")}

    async def click(
        self,
        user: int,
        message: Json,
        label: str,
        *,
        admin: bool = False,
        after: float = PRESS_GAP_SECONDS,
    ) -> Interaction:
        """Press a button as `message` shows it. Pass an old copy to press a stale one."""
        event = self.click_event(user, message, messages.buttons(message)[label], admin=admin)
        return await self.interact(event, after=after)

    async def choose(self, user: int, message: Json, custom_id: str, value: str) -> Interaction:
        """Pick one value in the menu that has this id."""
        event = self.click_event(user, message, custom_id)
        event["data"] |= {"component_type": 3, "values": [value]}
        return await self.interact(event)

    def click_event(self, user: int, message: Json, custom_id: str, *, admin: bool = False) -> Json:
        data = {"component_type": 2, "custom_id": custom_id}
        event = self.event(3, data, user, int(message["channel_id"]), admin)
        return event | {"message": self.current(message)}

    def current(self, message: Json) -> Json:
        return self.rest.messages.get(message["id"], message)

    async def interact(
        self, event: Json, *, times: int = 1, after: float = PRESS_GAP_SECONDS
    ) -> Interaction:
        """Deliver an event, and wait for its answer as long as Discord would.

        To the rate limit and the double-tap guard, it comes `after` seconds after that person's
        last one, however little time has really passed.
        """
        user = int(event.get("member", event)["user"]["id"])
        self.pressed_at[user] = self.pressed_at.get(user, 0) + after
        event["pressed_at"] = self.pressed_at[user]
        interaction = Interaction(event, is_second_tap=after <= DOUBLE_TAP_SECONDS)
        self.rest.interactions[event["token"]] = interaction
        for _ in range(times):
            shard = self.gateway.shard_of(event.get("guild_id"))
            await self.gateway.dispatch("INTERACTION_CREATE", event, shard)
        with suppress(TimeoutError):
            # Python 3.11's `wait_for` can swallow a cancel.
            async with asyncio.timeout(ANSWER_SECONDS):
                await interaction.answered.wait()
        return interaction


def answer(interaction: Interaction) -> Json:
    """The message that an interaction must have been answered with."""
    if interaction.message is None:
        raise AssertionError(f"no answer within {ANSWER_SECONDS} s to {interaction.event['data']}")
    return interaction.message
