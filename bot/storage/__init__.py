"""This package holds all of the bot's SQL, with a module for each kind of record.

Start from `store.py`, which opens everything. `schema.sql` describes the tables, and `files/` looks
after the database's files.
"""
