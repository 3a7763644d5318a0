"""Exit codes, as in sysexits.h."""

UNAVAILABLE = 69
"""Something that is needed could not be reached, or is not installed."""

SOFTWARE = 70
"""A bug. A restart may help."""

CANNOT_CREATE = 73
"""The backup could not be written."""

CONFIG = 78
"""The operator must change something. A restart will not help."""
