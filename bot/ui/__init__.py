"""A game or a ranking in, a message out. All the wording that players see is here."""
