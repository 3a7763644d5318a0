"""The daily box, the daily puzzle and the daily post."""
