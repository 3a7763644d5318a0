"""A table: its lobby, moves, rematches, reviews and pings."""
