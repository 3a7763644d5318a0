"""This package runs the games in play: it locks one, applies an action, and saves the result.

It knows neither Discord nor SQL. Start from `Tables`, in `tables.py`. Each kind of game has a
module with a subclass of `TableKind`, and the `Referee` keeps every game's clock.
"""
