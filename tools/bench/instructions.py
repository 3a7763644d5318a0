"""Instructions per click, counted by valgrind's callgrind.

Unlike a time, the count barely varies.

It covers every thread and the garbage collector, but not the kernel, waiting for the disk, or the
timers.
"""

import asyncio
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from unittest.mock import patch

from tools.bench import probe
from tools.bench.contender import AT_ONCE, NO_TIMEOUTS, baseline_command, cpu_seconds, first_button
from tools.wire import player, release, rest, standin
from tools.wire.messages import Json
from tools.wire.payloads import ALICE, CHANNEL
from tools.wire.standin import StandIn, answer, until

BASELINES = ("floor", "peer")
USUAL = ("release", "tree")
WARM_UP_ROUNDS, COUNTED_ROUNDS = 5, 5
PATIENCE_SECONDS = 180
CALLGRIND = ("valgrind", "--tool=callgrind", "--quiet", "--instr-atstart=no", "--dump-line=no")


async def compare(names: Sequence[str]) -> None:
    """Each name is `tree`, `release`, a baseline or a folder.

    The first is what the others are held to.
    """
    if not shutil.which("valgrind"):
        print("Instructions per click: skipped, as valgrind is not installed")
        return
    print(
        f"Instructions per click, over {AT_ONCE * COUNTED_ROUNDS:,} clicks in {AT_ONCE} channels "
        "at once"
    )
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(rest, "ANSWER_SECONDS", PATIENCE_SECONDS),
        patch.object(standin, "ANSWER_SECONDS", PATIENCE_SECONDS),
    ):
        folders = {"tree": release.ROOT, "release": release.LAST.unpack(Path(scratch))}
        commands = [
            baseline_command(name)
            if name in BASELINES
            else release.command(folders.get(name, Path(name)))
            for name in names
        ]
        counts = []
        for name, command in zip(names, commands, strict=True):
            counts.append(await _count(command[-1], is_baseline=name in BASELINES))
            print(
                f"  {name:24}{counts[-1]:>12,.0f}  {counts[-1] / counts[0]:.3f} x {names[0]}",
                flush=True,
            )


async def _count(code: str, *, is_baseline: bool) -> float:
    async with StandIn.open([*CALLGRIND, sys.executable, "-P", probe.__file__, code]) as discord:
        discord.dice_seed = 1
        discord.process = await discord.spawn(**NO_TIMEOUTS, PYTHONHASHSEED="0")
        await until(
            lambda: discord.is_up or discord.process.returncode is not None, PATIENCE_SECONDS
        )
        if discord.process.returncode is not None:
            raise RuntimeError(f"the bot did not come up:\n{discord.log[-1500:]}")
        await _unchanged(
            discord.rest.calls.total, 4
        )  # the start-up's own work, such as uploading the art
        await _tell(discord, signal.SIGUSR1)
        cards: dict[int, Json] = {}
        for _ in range(1 + WARM_UP_ROUNDS):
            await _round(discord, cards, is_baseline)
        await _tell(discord, signal.SIGUSR2)

        await _control(discord, "--instr=on")
        calls = discord.rest.calls.total()
        for _ in range(COUNTED_ROUNDS):
            await _round(discord, cards, is_baseline)
        await _tell(discord, signal.SIGUSR2)
        await _control(discord, "--dump")

        clicks, calls = AT_ONCE * COUNTED_ROUNDS, discord.rest.calls.total() - calls
        if (
            "Traceback" in discord.log
            or discord.rest.faults
            or (calls != clicks and not is_baseline)
        ):
            raise RuntimeError(
                f"{calls} calls for {clicks} clicks. {discord.rest.faults}\n{discord.log}"
            )
        dump = (discord.home / f"callgrind.out.{discord.process.pid}.1").read_text()
        return int(re.findall(r"^totals: (\d+)", dump, re.MULTILINE)[0]) / clicks


async def _round(discord: StandIn, cards: dict[int, Json], is_baseline: bool) -> None:
    """One click in every channel.

    Then the bot finishes with them, so that every run has the same rhythm.
    """
    start, choose = ("play", first_button) if is_baseline else ("shutbox start", player.choose)

    async def act(number: int) -> None:
        if number in cards and (label := choose(cards[number])):
            reply = await discord.click(ALICE + number, cards[number], label)
        else:
            reply = await discord.slash(ALICE + number, start, channel=CHANNEL + number)
        cards[number] = answer(reply)
        if reply.is_private:
            raise AssertionError(f"a click failed: {reply.message}\n{discord.log}")

    await asyncio.gather(*map(act, range(AT_ONCE)))
    await _unchanged(lambda: cpu_seconds(discord.process.pid), 0.3)


async def _unchanged(reading: Callable[[], float], seconds: float) -> None:
    before = None
    async with asyncio.timeout(PATIENCE_SECONDS):
        while before != (before := reading()):  # noqa: ASYNC110 - it watches another process
            await asyncio.sleep(seconds)


async def _tell(discord: StandIn, number: signal.Signals) -> None:
    done = discord.log.count(probe.DONE)
    discord.process.send_signal(number)
    await until(lambda: discord.log.count(probe.DONE) > done, PATIENCE_SECONDS)


async def _control(discord: StandIn, order: str) -> None:
    process = await asyncio.create_subprocess_exec(
        "callgrind_control",
        order,
        str(discord.process.pid),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    said, _ = await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
    if b"OK" not in said:
        raise RuntimeError(f"callgrind_control {order} failed: {said.decode()}")
