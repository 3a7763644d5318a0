"""The small line at the top of a table that says what is being played."""

from bot.game.game import Phase
from bot.game.table import Table
from bot.ui import modes
from bot.ui.looks import LOOKS
from bot.ui.words import day_name, plural, say


def heading(table: Table) -> str:
    game, rules, look = table.game, table.game.rules, LOOKS[table.kind]
    parts = [] if look.is_usual and game.phase is Phase.PLAYING else [say(look.title)]
    has_rounds_left = rules.rounds > 1 and game.phase is Phase.PLAYING
    if not look.is_dated:
        parts.append(modes.name(rules.mode))
    elif table.day:
        parts.append(day_name(table.day))
    if has_rounds_left:
        parts.append(say("round {number}/{total}", number=game.round, total=rules.rounds))
    elif rules.rounds > 1 and not look.is_dated:
        parts.append(plural("{n} round", "{n} rounds", rules.rounds))
    if rules.instant_win:
        parts.append(say("instant win"))
    return f"-# {' · '.join(parts)}"
