"""Leaderboards, standings and stats."""
