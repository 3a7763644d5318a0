"""The last release, unpacked from git's history. A shallow clone needs `git fetch --unshallow`."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

COMMIT = "00b5970"


def unpack(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=Path(__file__).parents[2])
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
    return folder


def command(folder: Path) -> list[str]:
    """What runs it, with the libraries that are installed now."""
    first = f"import sys; sys.path.insert(0, {str(unpack(folder))!r})"
    return [sys.executable, "-c", f"{first}; from bot.cli import main; sys.exit(main())"]
