"""How fast the solver is, what it finds, and how the three opponents score."""

import time
import timeit
from statistics import fmean, median, stdev

from bot.game import opponents, solver
from bot.game.box import Box
from bot.game.game import Level
from bot.game.rules import CLASSIC, MODES, Mode
from bot.game.solver import SHUT, solve
from tools.dice import ScriptedDice

BOXES = 100_000


async def speed() -> None:
    print("Solver, from cold, median of 5")
    for mode in MODES.values():
        cold, target = map(median, zip(*(_time_solving(mode) for _ in range(5)), strict=True))
        par, shut = solve(mode).value(mode.full), solve(mode, SHUT).value(mode.full)
        print(
            f"  {mode.name:11}{cold:6.1f} ms, each target {target:4.1f} ms; "
            f"par {float(par):.6f}, shut {float(shut):.4%}"
        )
    lookup = min(
        timeit.repeat(lambda: solve(CLASSIC).best(CLASSIC.full, (6, 3)), number=10_000, repeat=5)
    )
    print(f"  best flip for a full box: {lookup * 100:.1f} microseconds")


async def strength() -> None:
    print(f"Opponents, {BOXES:,} classic boxes each, seed 0")
    for level in Level:
        dice = ScriptedDice(seed=0)
        choose = opponents.strategy(level, dice)
        scores = [opponents.play_out(Box.fresh(CLASSIC), choose, dice).score for _ in range(BOXES)]
        error, shut = stdev(scores) / BOXES**0.5, scores.count(0) / BOXES
        print(f"  {level:8} mean {fmean(scores):.2f} (standard error {error:.2f}), shut {shut:.1%}")


def _time_solving(mode: Mode) -> tuple[float, float]:
    solver._solve.cache_clear()
    solver._graph.cache_clear()
    began = time.perf_counter()
    solve(mode)
    solved = time.perf_counter()
    solve(mode, SHUT)
    return (solved - began) * 1e3, (time.perf_counter() - solved) * 1e3
