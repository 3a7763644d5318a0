"""The real bot, with real SQLite, on simcord. The dice are scripted and the clock can jump."""

import asyncio
import logging
import re
import sqlite3
import time
from contextlib import AsyncExitStack, asynccontextmanager, closing
from types import SimpleNamespace
from unittest.mock import patch

import discord
import simcord

from bot.console.demo import DeclaredQueue
from bot.process.client import ShutBox, wall_clock
from bot.process.watch import Watch
from bot.settings import Settings
from bot.storage.store import Store
from cogs.support import gate
from tools.dice import ScriptedDice
from tools.wire import messages, player

HOUR, DAY = 3600, 86_400
SETTLE_SECONDS = 30  # only a hang takes this long, even on a slow machine under mutmut

# Each script is the throws for one classic box, and the buttons that play it after its first roll.
SHUT = (
    [(6, 3), (4, 4), (6, 1), (6, 5), (5, 5)],
    ["9", "8", "7", "Roll 2 dice", "5 + 6", "Roll 2 dice", "1 + 2 + 3 + 4"],
)
STUCK_ON_11 = (
    [(6, 3), (4, 4), (6, 1), (3, 3), (3, 1), (6, 6)],
    ["9", "8", "7", "Roll 2 dice", "6", "Roll 2 dice", "1 + 3", "Roll 2 dice"],
)
STUCK_ON_43 = ([(1, 1), (1, 1)], ["2"])


def as_json(message):
    return {
        "content": message.content,
        "components": message.components,
        "flags": message.flags.value,
    }


def shown(message):
    """A fetched message, in the shape that `text` reads."""
    parts = [part.to_dict() for part in message.components]
    return SimpleNamespace(content="", components=parts, flags=message.flags)


def rolls_shown(card):
    """Those that a puzzle has still to play."""
    return player.rolls_to_play(as_json(card))


def way_to_shut(card):
    """The buttons that solve a puzzle from what its card shows."""
    return next(player.ways_to_shut(player.standing(as_json(card)), rolls_shown(card)))


def raw(message):
    return messages.text(as_json(message))


def text(message):
    """What a message says, without bold, custom emoji or the padding that lines figures up."""
    plain = re.sub(r"<:\w+:\d+>|(?<=`)\xa0+", "", raw(message)).replace("**", "")
    return re.sub("\xa0+", " ", plain)


def buttons(message):
    return messages.buttons(as_json(message))


def options(message):
    return [
        option for part in messages.walk(message.components) for option in part.get("options", [])
    ]


def menus(message):
    """Each menu, by its placeholder."""
    return {
        part.get("placeholder"): part
        for part in messages.walk(message.components)
        if "options" in part
    }


def pings(world):
    return [
        message
        for message in world.channel.history()
        if message.mentions and not message.components
    ]


def allowed_mentions(world):
    """Return, for each message that the bot let notify anyone, whom Discord was told to allow.

    A message that was sent with no rule is listed too, since Discord then allows every mention.
    """
    found = []
    for call in world.env.http_requests:
        body = call.json if isinstance(call.json, dict) else {}
        body = body.get("data") or body
        if body.get("content") or body.get("components"):
            rule = body.get("allowed_mentions") or {"parse": ["everyone", "roles", "users"]}
            found.append({key: list(map(str, ids)) for key, ids in rule.items() if ids})
    return [rule for rule in found if rule]


def nonces(world):
    return [call.json["nonce"] for call in world.env.http_requests if "nonce" in (call.json or ())]


def assert_gone(world, user):
    assert str(user.id) not in world.dump()
    for file in world.settings.database.parent.iterdir():
        assert user.name.encode() not in file.read_bytes()
        assert user.id.to_bytes(8) not in file.read_bytes()


class PressClock:
    """This is the clock by which the rate limit and the double-tap guard judge presses.

    It runs with the simulated time, and also moves on by `gap` seconds at each command or click, as
    if a person had taken that long. No game's clock moves with it. Set `gap` to 0 to double-tap.
    """

    def __init__(self, gap):
        self.gap = gap
        self._offset = 0

    def __call__(self):
        return time.monotonic() + self._offset

    def move_on(self):
        self._offset += self.gap


class WithHeartbeats(ShutBox):
    """simcord has none. Here Discord answers one every 40 s, unless the connection is silent."""

    is_silent = False
    press_clock: PressClock

    def dispatch(self, event, /, *arguments, **keywords):
        if event == "interaction":
            self.press_clock.move_on()
        super().dispatch(event, *arguments, **keywords)

    @property
    def latencies(self):
        self._beat = getattr(self, "_beat", 0) if self.is_silent else time.monotonic() // 40
        return [(shard, self._beat) for shard in self.app.tables.referee.connection._shards_up]


class World:
    @classmethod
    @asynccontextmanager
    async def open(cls, path, caplog, shards=1, press_gap=1, **settings):
        """Start a bot with the shipped settings, apart from those given.

        `press_gap` is the first value of `world.press_clock.gap`.
        """
        world = cls()
        world.settings = Settings(database=path, **settings)
        world.dice = ScriptedDice()
        world.skew = 0
        world.press_clock = PressClock(press_gap)
        world.caplog, world.read_records = caplog, []
        world.locale = lambda: "en-US"  # everyone's
        async with AsyncExitStack() as world.storage, AsyncExitStack() as running:
            running.enter_context(patch.object(gate, "press_clock", world.press_clock))
            # Not simcord.run, which must end in the task it began in. A fixture does not.
            world.env = simcord.Env(
                await world._new_bot(), shard_count=shards, settle_timeout=SETTLE_SECONDS
            )
            await world.env.start()
            running.push_async_callback(world.env.shutdown)
            world.guild = world.env.create_guild()
            world.channel = world.guild.create_text_channel("games")
            world.ada, world.bob, world.cy = (world.member(name) for name in ("Ada", "Bob", "Cy"))
            world.mod = world.member("Mod", manage_messages=True)
            world.admin = world.member("Admin", manage_guild=True)
            await world.env.settle()
            yield world
            world.env.raise_errors()

    async def _new_bot(self):
        self.store = await self.storage.enter_async_context(Store.open(self.settings.database))
        self.watch = Watch(self.settings, self.store, lambda: wall_clock() + self.skew)
        self.bot = WithHeartbeats(
            self.settings,
            self.store,
            self.dice,
            lambda: wall_clock() + self.skew,
            sleep=lambda seconds: self.env.external_wait(asyncio.sleep(seconds), reason="sleeping"),
            locale_of=lambda _: self.locale(),
            on_answered=self.watch.answers.note,
        )
        self.bot.press_clock = self.press_clock
        self.bot.app.background.bulk_queue = DeclaredQueue(lambda: self.env)
        self.watch.follow(self.bot.app)
        return self.bot

    async def restart(self, downtime=0):
        await self.stop()
        self.skew += downtime
        await self.start()

    async def stop(self):
        with self.env._bot_scope():
            await self.bot.wind_down(1)
        await self.storage.aclose()

    async def start(self):
        await self.env.restart_bot(await self._new_bot())

    @property
    def now(self):
        with self.env._bot_scope():
            return self.bot.app.clock()

    def member(self, name, guild=None, **permissions):
        guild = guild or self.guild
        roles = (
            [guild.create_role(name, permissions=discord.Permissions(**permissions))]
            if permissions
            else []
        )
        return guild.add_member(self.env.create_user(name), roles=roles)

    def logged(self):
        """The bot's warnings and errors since the last call."""
        ours = [
            r
            for r in self.caplog.records
            if r.levelno >= logging.WARNING and r.name.startswith(("bot", "cogs"))
        ]
        new = [record for record in ours if record not in self.read_records]
        self.read_records += new
        return [record.getMessage() for record in new]

    def query(self, sql, *parameters):
        with closing(sqlite3.connect(self.settings.database)) as db:
            return db.execute(sql, parameters).fetchall()

    def dump(self):
        with closing(sqlite3.connect(self.settings.database)) as db:
            return "\n".join(db.iterdump())

    async def dispatch(self, event, *arguments):
        with self.env._bot_scope():  # so that the bot's monotonic clock is the simulated one
            self.bot.dispatch(event, *arguments)
        await asyncio.sleep(0)
        await self.env.settle()

    async def wait(self, seconds):
        """Let time pass, a tick at a time."""
        while seconds > 0:
            await self.env.advance_time(min(seconds, 30))
            seconds -= 30

    async def jump(self, seconds):
        """Step the bot's wall clock, as a suspend or an operator would."""
        self.skew += seconds
        await self.env.advance_time(1)

    async def skip(self, seconds):
        """Let a span too long to tick through pass with the bot up."""
        self.bot.app.uptime.expect_step(seconds)
        await self.jump(seconds)

    async def skip_days(self, days):
        for _ in range(days):
            await self.skip(DAY)
            await self.wait(2)

    async def tidy(self):
        """Sweeping goes by the earlier of two hourly readings of the clock."""
        for _ in range(2):
            await self.stall(HOUR)

    async def stall(self, seconds):
        """Move the monotonic clock as well, in one step, as if the process had been frozen."""
        self.env._move_clock(self.env._virtual_time + seconds)
        await self.env.advance_time(1)

    # What people do

    async def slash(self, user, name, channel=None, **options):
        command = name if name.startswith("shutbox") else f"shutbox {name}"
        return self._answer(await user.slash(channel or self.channel, command, **options))

    async def click(self, user, message, *labels):
        for label in labels:
            answer = self._answer(await user.click(message, label=label))
        return answer

    async def press(self, user, message, custom_id):
        """Press a button that the message no longer has, or never had, as a slow or old client
        could.
        """
        stored = self.env.backend.get_message(message.channel_id, message.id)
        real = stored.components
        stored.components = forged = [
            {
                "type": 1,
                "components": [{"type": 2, "style": 2, "label": "x", "custom_id": custom_id}],
            }
        ]
        answer = self._answer(await user.click(message, custom_id=custom_id))
        if stored.components is forged:
            stored.components = real
        return answer

    async def choose(self, user, message, value):
        parts = [part for part in messages.walk(message.components) if "options" in part]
        (menu,) = [
            each for each in parts if value in [option["value"] for option in each["options"]]
        ]
        return self._answer(await user.select(message, [value], custom_id=menu["custom_id"]))

    def _answer(self, result):
        assert result.acknowledged
        answer = result.followups[-1] if result.followups else result.response
        assert not messages.faults(as_json(answer))
        return answer

    # Whole games

    async def solo(self, user, script, **options):
        throws, labels = script
        table = await self.slash(user, "start", **options)
        self.dice.load(*throws)
        return await self.click(user, table, "Start", *labels)

    async def group(self, host, *guests, **options):
        """A started game in which the host won the roll-off."""
        table = await self.slash(host, "start", **options)
        for guest in guests:
            await self.click(guest, table, "Join")
        self.dice.load((6, 6), *[(1, 1)] * len(guests))
        return await self.click(host, table, "Start")

    async def add_bots(self, host, table, *levels):
        card = await self.click(host, table, "Options")
        for level in levels:
            await self.choose(host, card, level)

    async def finish(self, table, *users):
        """Play a group game to its end."""
        while not player.is_over(as_json(table)):
            (user,) = [each for each in users if f"{each.name}'s turn" in text(table)]
            await self.click(user, table, player.choose(as_json(table)))
        return table

    async def turn(self, user, table, script):
        throws, labels = script
        self.dice.load(*throws)
        return await self.click(user, table, "Roll 2 dice", *labels)

    async def give_up(self, user, table, times=1):
        return await self.click(user, table, *["Give up", "Yes, give up"] * times)

    async def play_out(self, user, table):
        while not player.is_over(as_json(table)):
            await self.click(user, table, player.choose(as_json(table)))
        return table

    async def start_puzzle(self, user):
        return await self.click(user, await self.slash(user, "puzzle"), "Start")

    async def solve_puzzle(self, user, seconds=0):
        card = await self.start_puzzle(user)
        await self.wait(seconds)
        return await self.click(user, card, *way_to_shut(card))

    async def delete_data(self, user):
        return await self.click(
            user, await self.slash(user, "privacy"), "Delete my data", "Yes, delete"
        )

    async def board(self, name="average", asker=None, **options):
        """Return a leaderboard's rows of players.

        A row reads "1. Ada · 11.0 over 5 rounds". A medal is written as its rank, and a player who
        has no rank gets "•".
        """
        page = text(await self.slash(asker or self.ada, "leaderboard", board=name, **options))
        ranks = {"🥇": "1.", "🥈": "2.", "🥉": "3.", "`–`": "•"}
        rows = re.findall(r"^(`(?:\d+\.|–)`|[🥇🥈🥉]) (.+ · .+?)(?: [👑🏆])?$", page, re.MULTILINE)
        return [f"{ranks.get(mark, mark.strip('`'))} {rest}" for mark, rest in rows]
