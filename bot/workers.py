"""These threads run the solver's slow work off the event loop, so that other clicks go on."""

import asyncio
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.game.rules import Mode
from bot.game.solver import is_solved, solve

T = TypeVar("T")

# Moves have a thread to themselves, so none queues behind a review. Each starts on first use.
_for_moves = ThreadPoolExecutor(max_workers=1, thread_name_prefix="moves")
_for_analysis = ThreadPoolExecutor(max_workers=1, thread_name_prefix="analysis")


async def run_solver(work: Callable[[], T]) -> T:
    """Do short work that a move is waiting for."""
    return await asyncio.get_running_loop().run_in_executor(_for_moves, work)


async def analyse(work: Callable[[], T]) -> T:
    """Do work that only its asker waits for, such as a review."""
    return await asyncio.get_running_loop().run_in_executor(_for_analysis, _giving_way, work)


def _giving_way(work: Callable[[], T]) -> T:
    """Run the work while Python switches threads ten times as often as usual.

    A busy thread would otherwise hold up each step of a click by 5 ms. Fast switching costs CPU, so
    it is on only meanwhile.
    """
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)
    try:
        return work()
    finally:
        sys.setswitchinterval(usual)


async def prepare(mode: Mode, targets: Iterable[int | None]) -> None:
    """Return once `solve` is a quick lookup for each of these targets."""
    if missing := [target for target in targets if not is_solved(mode, target)]:
        await run_solver(lambda: [solve(mode, target) for target in missing])
