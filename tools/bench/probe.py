"""Runs inside a bot whose instructions are counted, and obeys two signals.

It imports nothing of ours.
"""

import asyncio
import gc
import os
import random
import signal
import sys
import time

DONE = "probe: done"


def stop_the_clock(*_: object) -> None:
    """From here on no timer comes due, however slowly the bot runs.

    What start-up left is collected.
    """
    now = (
        time.monotonic() - 5
    )  # set back, or a timer that was nearly due would keep waking the loop
    asyncio.BaseEventLoop.time = lambda self: now  # type: ignore[method-assign]
    # Or connections would grow stale between rounds, and be opened again.
    vars(sys.modules["aiohttp.connector"]).update(monotonic=lambda: now)
    sys.setswitchinterval(1)  # threads would otherwise interrupt each other many times as often
    gc.collect()
    os.write(1, f"{DONE}\n".encode())


def collect(*_: object) -> None:
    """The young garbage, which the collector would have come to sooner or later."""
    gc.collect(0)
    os.write(1, f"{DONE}\n".encode())


if __name__ == "__main__":
    random.seed(1)  # for the peer
    signal.signal(signal.SIGUSR1, stop_the_clock)
    signal.signal(signal.SIGUSR2, collect)
    code = sys.argv.pop()
    exec(code, {"__name__": "__main__"})
