"""One action on one game: check, apply, save. Knows neither Discord nor SQL.

`Tables` is the one path to disk. Each kind of game has a module that fills in a `TableKind`.
"""

from bot.game.errors import PlaceTaken
from bot.game.timing import Clock
from bot.tables._homes import POSTING_SECONDS
from bot.tables._live import KEPT_AFTER_THE_END
from bot.tables._party import Parties
from bot.tables._tables import Action, Tables

__all__ = ["KEPT_AFTER_THE_END", "POSTING_SECONDS", "Action", "Clock", "Parties", "PlaceTaken", "Tables"]
