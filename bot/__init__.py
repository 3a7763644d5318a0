"""Shut the Box for Discord."""

__version__ = "1.1.0"
