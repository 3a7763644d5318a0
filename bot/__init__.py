"""Shut the Box for Discord."""
