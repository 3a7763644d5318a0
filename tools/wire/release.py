"""Every release, unpacked from git's history. A shallow clone needs `git fetch --unshallow`."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]


class Release(NamedTuple):
    commit: str
    format: int
    """Of its database."""

    def __str__(self) -> str:
        return self.commit

    def unpack(self, folder: Path) -> Path:
        archive = subprocess.check_output(["git", "archive", self.commit], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(folder, filter="data")
        return folder


# Oldest first. After adding one, run `python -m tests.released.make_fixture COMMIT`.
RELEASES = (
    Release("00b5970", format=1),
    Release("91b1fcd", format=2),
    Release("0735af0", format=3),
    Release("cd81995", format=4),
)
LAST = RELEASES[-1]


def command(source: Path) -> list[str]:
    """Return what runs the bot in this folder, with the libraries that are installed now."""
    if not (source / "bot" / "cli.py").is_file():
        # The installed bot would quietly run in its place.
        raise FileNotFoundError(f"{source} has no bot/cli.py")
    steps = ["import os, sys", f"sys.path.insert(0, {str(source.resolve())!r})"]
    if not has_press_clock(source):
        steps.append("os.environ['SHUTBOX_RATE_LIMIT'] = '0'")
    steps += ["from bot.cli import main", "sys.exit(main())"]
    return [sys.executable, "-c", "; ".join(steps)]


def has_press_clock(source: Path) -> bool:
    """Whether the stand-in can tell the bot in this folder when each press was made.

    An older release goes by real time, and would turn away players as quick as the stand-in's. So
    it runs with no rate limit, and therefore with no double-tap guard.
    """
    gate = source / "cogs" / "support" / "gate.py"
    return gate.is_file() and "def press_clock(" in gate.read_text("utf-8")
