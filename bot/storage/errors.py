"""How storage fails."""


class UnusableDatabase(Exception):
    """The file cannot be used as it is. The message tells the operator why, and what to do."""


class DatabaseInUse(UnusableDatabase):
    """Another bot is running on this file."""


class NotSaved(Exception):
    """A write failed, as on a full disk or a locked file, and none of it took effect."""
