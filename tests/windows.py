"""What Windows lacks."""

import sys

import pytest

IS_WINDOWS = sys.platform == "win32"
STOPPED = int(IS_WINDOWS)
"""The exit code after `terminate`, which there is a kill."""


def lacks(what):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {what}")


needs_links = lacks("symbolic links without a privilege")
needs_signals = lacks("signal that one process can send another")


def is_private(path):
    """There a file has no mode of its own, and takes its folder's permissions."""
    return IS_WINDOWS or not path.stat().st_mode & 0o077


AWKWARD_NAME = "shut#box%3F.db" if IS_WINDOWS else "shut#box?.db"
"""It must be quoted in a URI. Windows forbids a question mark."""
EXISTS = ".*already exists" if IS_WINDOWS else "File exists"
