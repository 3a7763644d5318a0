"""This feature is the daily games: the daily box, the daily puzzle and the daily post."""
