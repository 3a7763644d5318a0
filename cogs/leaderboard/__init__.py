"""This feature is the leaderboards, the standings and each player's stats."""
