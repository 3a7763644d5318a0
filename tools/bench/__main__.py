"""Runs the benchmarks that are named, or all of them."""

import argparse
import asyncio
import os
import platform
import sqlite3
from collections.abc import Callable, Coroutine
from typing import Any

from tools.bench import (
    calls,
    clicks,
    closes,
    habits,
    housework,
    instructions,
    month,
    pages,
    party,
    posts,
    resets,
    reviews,
    scale,
    solver,
    status,
    waits,
)

PARTS: dict[str, Callable[[], Coroutine[Any, Any, None]]] = {
    "solver": solver.speed,
    "opponents": solver.strength,
    "habits": habits.measure,
    "waits": lambda: waits.table(options.times),
    "resets": lambda: resets.whole_server(options.release),
    "exclusion": resets.exclusion,
    "posts": lambda: posts.many_servers(options.servers),
    "clicks": clicks.compare,
    "instructions": lambda: instructions.compare(options.contenders),
    "memory": clicks.long_run,
    "calls": calls.per_move,
    "party": party.crowd,
    "reviews": reviews.beside_reviews,
    "scale": lambda: scale.large_server(options.times),
    "pages": lambda: pages.slowest(options.times),
    "closes": lambda: closes.slowest_move(options.times),
    "status": lambda: status.speed(options.times),
    "month": lambda: month.memory(options.days),
    "privacy": housework.privacy,
    "idle": housework.idle,
}

parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument(
    "--times", type=float, default=1, help="make the large server this many times larger"
)
parser.add_argument("--servers", type=int, default=2000, help="how many `posts` has")
parser.add_argument("--release", action="store_true", help="run `resets` on the last release too")
parser.add_argument("--days", type=int, default=31, help="how many `month` plays")
parser.add_argument(
    "--contenders",
    nargs="+",
    default=instructions.USUAL,
    metavar="NAME",
    help=(
        "what `instructions` counts: release, tree, floor, peer, "
        "or a folder that holds bot/ and cogs/"
    ),
)
options: argparse.Namespace = parser.parse_args()
names = options.parts or list(PARTS)
if unknown := set(names) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}. Choose from {', '.join(PARTS)}")
print(
    f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores"
)
for name in names:
    asyncio.run(PARTS[name]())
