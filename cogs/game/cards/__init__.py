"""These functions draw a table's cards. Each is given finished facts, and does no I/O."""
