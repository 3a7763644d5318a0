"""The small line at the top of a table that says what is being played."""

from bot.game.game import Phase
from bot.game.table import Table
from bot.ui import _modes
from bot.ui._looks import LOOKS
from bot.ui._words import day_name as day_name, plural, say, translatable


def heading(table: Table) -> str:
    game, rules, look = table.game, table.game.rules, LOOKS[table.kind]
    parts = [say(look.title), day_name(table.day) if look.is_dated and table.day else _modes.name(rules.mode)]
    if rules.rounds > 1 and game.phase is Phase.PLAYING:
        progress = (
            translatable("round {number} of {total}")
            if look.has_rounds
            else translatable("box {number} of {total}")
        )
        parts.append(say(progress, number=game.round, total=rules.rounds))
    elif rules.rounds > 1 and look.has_rounds:
        parts.append(plural("{n} round", "{n} rounds", rules.rounds))
    if rules.instant_win:
        parts.append(say("instant win"))
    return f"-# {' · '.join(parts)}"
