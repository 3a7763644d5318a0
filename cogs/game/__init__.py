"""This feature is the game at a table: its lobby, moves, rematches, reviews and pings."""
