"""These threads run the solver's slow work off the event loop, so that other clicks go on."""

import asyncio
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.game.rules import Mode
from bot.game.solver import is_solved, solve

T = TypeVar("T")

# Moves and puzzles have their own threads, so neither queues behind a review.
# Each starts on first use.
_for_moves = ThreadPoolExecutor(max_workers=1, thread_name_prefix="moves")
_for_analysis = ThreadPoolExecutor(max_workers=1, thread_name_prefix="analysis")
_for_puzzles = ThreadPoolExecutor(max_workers=1, thread_name_prefix="puzzles")

_USUAL_SWITCH_SECONDS = sys.getswitchinterval()
_busy_threads: set[int] = set()
_switching = threading.Lock()


async def run_solver(work: Callable[[], T]) -> T:
    """Do short work that a move is waiting for."""
    return await asyncio.get_running_loop().run_in_executor(_for_moves, work)


async def analyse(work: Callable[[], T]) -> T:
    """Do work that only its asker waits for, such as a review."""
    return await asyncio.get_running_loop().run_in_executor(_for_analysis, _giving_way, work)


async def make_a_puzzle(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_for_puzzles, _giving_way, work)


def _giving_way(work: Callable[[], T]) -> T:
    """Run the work while Python switches threads ten times as often as usual.

    A busy thread would otherwise hold up each step of a click by 5 ms. Fast switching costs CPU, so
    it is on only meanwhile.
    """
    with _switching:
        _busy_threads.add(threading.get_ident())
        sys.setswitchinterval(_USUAL_SWITCH_SECONDS / 10)
    try:
        return work()
    finally:
        with _switching:
            _busy_threads.discard(threading.get_ident())
            if not _busy_threads:
                sys.setswitchinterval(_USUAL_SWITCH_SECONDS)


async def prepare(mode: Mode, targets: Iterable[int | None]) -> None:
    """Return once `solve` is a quick lookup for each of these targets."""
    if missing := [target for target in targets if not is_solved(mode, target)]:
        await run_solver(lambda: [solve(mode, target) for target in missing])
