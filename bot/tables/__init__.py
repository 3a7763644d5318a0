"""One action on one game: check, apply, save. Knows neither Discord nor SQL.

`Tables` is the one path to disk. Each kind of game has a module that fills in a `TableKind`.
"""
