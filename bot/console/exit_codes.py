"""These are the command line's exit codes, numbered as in sysexits.h."""

DECLINED = 1
"""The operator did not confirm."""

NO_USER = 67
"""Nothing is stored about that player."""

UNAVAILABLE = 69
"""Something that is needed could not be reached or is not installed, or the bot is not healthy."""

SOFTWARE = 70
"""A bug. A restart may help."""

CANNOT_CREATE = 73
"""The backup or the export could not be written."""

CONFIG = 78
"""The operator must change something. A restart will not help."""
