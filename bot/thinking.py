"""Runs the solver's slow work off the event loop, so that other channels' clicks go on."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.game.rules import Mode
from bot.game.solver import is_solved, solve

T = TypeVar("T")

# One thread, so that the same solution is never worked out twice at once. It starts on first use.
_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="solver")


async def think(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_thread, work)


async def prepare(mode: Mode, targets: Iterable[int | None]) -> None:
    """Return once `solve` is a quick lookup for each of these targets."""
    if missing := [target for target in targets if not is_solved(mode, target)]:
        await think(lambda: [solve(mode, target) for target in missing])
