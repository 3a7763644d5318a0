"""This package holds the bot's features, a folder each: their commands, clicks, timers and
cards.
"""
