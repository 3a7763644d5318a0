"""Discord misbehaves, or has a great deal to be told at once."""

import asyncio
import re
import time
from bisect import bisect_left

from tools.chaos.audit import Audit
from tools.chaos.club import Club, require
from tools.chaos.regulars import DailyPlayers, Relaxed
from tools.wire import player
from tools.wire.gateway import Trouble
from tools.wire.payloads import ALICE, CHANNEL
from tools.wire.rest import Interaction, Mishap
from tools.wire.standin import answer, until

MISHAPS = (
    Mishap(status=500),
    Mishap(status=503),
    Mishap(status=429),
    Mishap(delay=0.7),
    Mishap(delay=3.2),
    Mishap(response_lost=True),
)
EXPIRED = Mishap(status=404, code=10062)
"""Discord says this only of an interaction. On a post it would be a lasting refusal."""
REFUSALS = (
    Mishap(status=401),
    Mishap(status=403),
    Mishap(status=403, code=40333),
    Mishap(status=503),
    Mishap(response_lost=True),
    Mishap(fails_after_working=True),
)
LOCKED = Mishap(status=403, code=50013)
GLOBAL_LIMIT = 50
_SEND = "POST channels/N/messages"


async def misbehaving(club: Club, seconds: float) -> str:
    discord, injected = club.discord, 0

    def misbehave(route: str, _: Interaction | None) -> Mishap | None:
        nonlocal injected
        if club.random.random() > 0.1:
            return None
        injected += 1
        is_answer = route.startswith("POST interactions")
        return club.random.choice((*MISHAPS, EXPIRED) if is_answer else MISHAPS)

    await discord.launch()
    discord.rest.misbehave, discord.rest.expects_retries = misbehave, True
    for channel in club.channels:
        channel.repeat_chance = 0.1
    async with club.playing():
        await asyncio.sleep(seconds / 2)
        await discord.gateway.drop()
        await asyncio.sleep(seconds / 2)
    discord.rest.misbehave = lambda *_: None
    await asyncio.sleep(4)  # for the late answers and the library's retries to land
    require(
        len(discord.gateway.identifies) == 1, "the bot started a new session where it could resume"
    )
    return f"{injected} mishaps, repeated events and a dropped gateway; {await Audit(club).all()}"


async def refused(club: Club, days: int) -> str:
    """Each day a post, and a ping at each table, all go wrong.

    Every other day the bot is then killed.
    """
    discord, audit, injected = club.discord, Audit(club), 0
    (dailies,), tables = club.every(DailyPlayers), club.every(Relaxed)

    def misbehave(route: str, _: Interaction | None) -> Mishap | None:
        nonlocal injected
        if route != _SEND:
            return None
        injected += 1
        return REFUSALS[injected % len(REFUSALS)]

    async def hand_over(table: Relaxed) -> None:
        """Play until the next turn begins, and leave its player waiting."""
        earlier = set(audit.outbox.waits())
        while not any(
            wait.channel == table.channel for wait in set(audit.outbox.waits()) - earlier
        ):
            await table.step()

    def have_all_failed() -> bool:
        """All that went wrong on an earlier day has arrived since.

        A game that ended on the way has a ping of its own, which the audit checks.
        """
        failed = audit.query("SELECT key FROM outbox WHERE failed_at AND message_id IS NULL")
        return sum(not key.startswith("result:") for (key,) in failed) == len(tables) + 1

    for day in range(days):
        discord.set_clock(time.time() + day * 86_400)
        discord.rest.misbehave = misbehave
        sent = {table.channel: len(discord.rest.posted_in[table.channel]) for table in tables}
        await discord.launch()
        async with asyncio.timeout(60):
            await asyncio.gather(*map(hand_over, tables))
        for _ in range(40):
            await dailies.step()
        await until(have_all_failed, seconds=60, every=0.1)
        if day % 2:
            await discord.kill()
        discord.rest.misbehave = lambda *_: None
        if day % 2:
            await discord.launch()
        await audit.outbox.nothing_is_unsent()
        await until(
            lambda: not audit.query("SELECT 1 FROM outbox WHERE message_id IS NULL"), seconds=60
        )
        pings = {
            wait: len(audit.outbox.pings_for(wait, sent[wait.channel]))
            for wait in audit.outbox.waits()
        }
        require(list(pings.values()) == [1] * len(tables), f"not one ping for each turn: {pings}")
        await discord.kill()
    await _lock_for_a_day(club)
    await discord.launch()
    return (
        f"{injected} posts and pings refused or lost, and none missing or doubled; "
        f"a locked channel cost one post; {await audit.all()}"
    )


async def _lock_for_a_day(club: Club) -> None:
    """Discord refuses a whole day's post for good. The audit then expects the next day's."""
    discord = club.discord
    discord.set_clock(discord.now + 86_400)
    discord.rest.misbehave = lambda route, _: LOCKED if route == _SEND else None
    await discord.launch()
    await until(
        lambda: "sending a daily post: Discord: 403 Forbidden (error code: 50013)" in discord.log
    )
    await discord.kill()
    discord.rest.misbehave = lambda *_: None
    discord.set_clock(discord.now + 86_400)


async def gateway(club: Club, count: int) -> str:
    """The gateway drops again and again, and each time the next connections go wrong in
    some way.
    """
    discord, gateway = club.discord, club.discord.gateway
    await discord.launch()
    async with club.playing(pause=0.1):
        for _ in range(count):
            await asyncio.sleep(1)
            gateway.troubles = club.random.sample(list(Trouble), 2)
            await gateway.drop()
            await until(
                lambda: discord.is_up or discord.process.returncode is not None, seconds=600
            )
            require(discord.process.returncode is None, f"the process ended:\n{discord.log}")
    opened = gateway.connections
    peak = max(bisect_left(opened, at + 10) - number for number, at in enumerate(opened))
    require(peak <= 8, f"{peak} connections in 10 s")
    # What discord.py cannot make sense of is logged with its traceback, but only the first time.
    explained = re.findall(r"the gateway failed: .*\n(Traceback.*\n(?: .*\n)+)", discord.log)
    require(len(explained) == len(set(explained)), f"a traceback was repeated:\n{discord.log}")
    played = await Audit(club).all(tracebacks=len(explained))
    return f"{len(opened)} connections, at most {peak} in 10 s; {played}"


async def slow_channel(club: Club) -> str:
    discord, slow = club.discord, str(CHANNEL)

    def is_slow(interaction: Interaction | None) -> bool:
        return interaction is not None and interaction.event["channel_id"] == slow

    await discord.launch()
    discord.rest.misbehave = lambda _, interaction: (
        Mishap(delay=2.5) if is_slow(interaction) else None
    )
    async with club.playing():
        await asyncio.sleep(6)
    discord.rest.misbehave = lambda *_: None
    others = [reply.seconds or 3 for reply in club.take_replies() if not is_slow(reply)]
    require(max(others) < 2, f"another channel waited {max(others):.1f} s")
    await asyncio.sleep(2.5)
    return (
        f"{len(others):,} answers elsewhere within {max(others):.2f} s; {await Audit(club).all()}"
    )


async def mass_timeout(club: Club, count: int) -> str:
    """After a restart every clock runs out in the same second, and no table has a token to edit
    with.
    """
    discord, audit, first = club.discord, Audit(club), CHANNEL + len(club.channels)

    async def begin(channel: int) -> None:
        lobby = answer(await discord.slash(ALICE, "shutbox start", channel=channel))
        answer(await discord.click(ALICE, lobby, "Start"))

    def live() -> int:
        return len(
            audit.query(f"SELECT 1 FROM games WHERE phase = 'playing' AND channel_id >= {first}")
        )

    turn = max(count // 25, 10)  # long enough to open them all
    await discord.launch(SHUTBOX_TURN_SECONDS=str(turn))
    for start in range(first, first + count, 50):
        await asyncio.gather(*map(begin, range(start, start + 50)))
    idle = list(discord.rest.messages)
    discord.process.terminate()
    await discord.exit_code(discord.process)
    require(live() == count, "turns ran out while the tables were being opened")
    await discord.launch(SHUTBOX_TURN_SECONDS=str(turn))
    due = time.perf_counter() + turn
    async with club.playing(pause=0.2):
        await asyncio.sleep(turn - 1)
        require(live() == count, "the restart cost players their turn")
        await until(lambda: not live(), seconds=6)
        ended = time.perf_counter() - due
        await until(
            lambda: all(player.is_over(discord.rest.messages[each]) for each in idle), seconds=count
        )
        redrawn = time.perf_counter() - due
    calls = discord.rest.limited_calls
    peak = max(bisect_left(calls, at + 1) - number for number, at in enumerate(calls))
    require(peak <= GLOBAL_LIMIT, f"{peak} calls in one second")
    replies = club.take_replies()
    slowest = max(reply.seconds or 3 for reply in replies)
    require(slowest < 3, "a click went unanswered")
    return (
        f"{count:,} turns ended within {ended:.1f} s and redrawn within {redrawn:.0f} s, "
        f"at most {peak} calls a second; {len(replies):,} clicks meanwhile within {slowest:.2f} s"
    )
