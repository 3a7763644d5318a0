"""This package is the Shut the Box bot for Discord, apart from its features in `cogs`."""

__version__ = "1.4.0"
