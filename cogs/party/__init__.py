"""Parties and their scoreboards."""
