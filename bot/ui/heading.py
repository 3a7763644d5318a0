"""The small line at the top of a table that says what is being played."""

from datetime import date

from bot.game.game import Phase
from bot.game.table import Kind, Table


def heading(table: Table) -> str:
    game, rules = table.game, table.game.rules
    if table.day:
        parts, unit = ["Daily box", day_name(table.day)], "box"
    else:
        title = "Practice" if table.kind is Kind.PRACTICE else "Shut the Box"
        parts, unit = [title, rules.mode.name.capitalize()], "round"
    if rules.rounds > 1 and game.phase is Phase.PLAYING:
        parts.append(f"{unit} {game.round} of {rules.rounds}")
    elif rules.rounds > 1 and not table.day:
        parts.append(f"{rules.rounds} rounds")
    if rules.instant_win:
        parts.append("instant win")
    return f"-# {' · '.join(parts)}"


def day_name(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
