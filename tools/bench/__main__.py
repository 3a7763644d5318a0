"""Runs the benchmarks that are named, or all of them."""

import argparse
import asyncio
import os
import platform
import sqlite3

from tools.bench import clicks, reviews, scale, solver

PARTS = {
    "solver": solver.speed,
    "opponents": solver.strength,
    "clicks": clicks.compare,
    "memory": clicks.long_run,
    "reviews": reviews.beside_reviews,
    "scale": scale.large_server,
}

parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
names = parser.parse_args().parts or list(PARTS)
if unknown := set(names) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}. Choose from {', '.join(PARTS)}")
print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores")
for name in names:
    asyncio.run(PARTS[name]())
