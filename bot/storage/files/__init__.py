"""This package looks after the database's files: checks, copies, backups, restores and locks.

Every call here blocks, so the running bot makes them in a thread.
"""
