"""The files that go with a database."""

import os
from pathlib import Path


def beside(database: Path, ending: str = "") -> Path:
    """SQLite names them after the file that a link leads to. `Path.resolve` would raise for a loop."""
    return Path(os.path.realpath(database) + ending)
