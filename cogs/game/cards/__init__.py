"""A table's cards: finished facts in, a message out, and no input or output."""
