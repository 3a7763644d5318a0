"""These buttons lead from one card to another game or board, and appear on many cards."""

from discord import ButtonStyle

from bot.game.calendar import Period, Span
from bot.game.daily import DAILY_GAMES
from bot.game.table import Kind
from bot.ui.buttons import OPENS_DAILY_GAME, DailyControl, OpenTable, Switch
from bot.ui.layout import Button, button
from bot.ui.words import say


def daily_game(kind: Kind) -> Button:
    return button(say(DAILY_GAMES[kind].button), OPENS_DAILY_GAME[kind], ButtonStyle.success)


def daily_games() -> list[Button]:
    return [daily_game(kind) for kind in DAILY_GAMES]


def new_game(mode_name: str = "") -> Button:
    return button(say("Start a game"), OpenTable(mode_name), ButtonStyle.primary)


def standings() -> Button:
    """Return a button that shows whoever presses it a private copy of this week's standings."""
    return button(
        say("Standings"), DailyControl(0, Switch.PAGE, Span.WEEK, "", Period.THIS_WEEK, 1)
    )
