"""Shut the Box for Discord."""

__version__ = "1.3.0"
