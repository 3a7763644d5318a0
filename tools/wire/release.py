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
    """What runs the bot in this folder, with the libraries that are installed now."""
    if not (
        source / "bot" / "cli.py"
    ).is_file():  # or the installed bot would quietly run in its place
        raise FileNotFoundError(f"{source} has no bot/cli.py")
    first = f"import sys; sys.path.insert(0, {str(source.resolve())!r})"
    return [sys.executable, "-c", f"{first}; from bot.cli import main; sys.exit(main())"]
