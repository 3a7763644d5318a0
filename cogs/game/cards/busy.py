"""What can be done when another game is in the way."""

from discord import ButtonStyle

from bot.game import lobby
from bot.game.errors import PlaceTaken
from bot.game.game import MAX_SEATS, Phase, Rules
from bot.game.table import Table
from bot.ui.buttons import PlaySolo, ShowGame, TakeSeat
from bot.ui.layout import Accent, View, button, card, lines, rows
from bot.ui.refusals import explain
from bot.ui.words import say


def busy_card(holder: Table, user_id: int, wanted: Rules) -> View:
    """For someone whose new table found the channel held."""
    game, solo = holder.game, PlaySolo(wanted.mode.name, wanted.rounds, int(wanted.instant_win))
    offers = [button(say("Play solo"), solo, ButtonStyle.success)]
    has_seat = game.phase is Phase.LOBBY and len(game.seats) < MAX_SEATS and not lobby.challenged(game)
    if has_seat and game.seat_of(user_id) is None:
        offers.append(button(say("Join"), TakeSeat(holder.id), ButtonStyle.primary))
    offers.append(button(say("Show it here"), ShowGame(holder.id)))
    return card(Accent.WOOD, lines(explain(PlaceTaken(holder))), *rows(*offers))


def own_game_card(running: Table, lobby_id: int = 0) -> View:
    """For someone who would have two solo games in a channel. Going on with the first closes that lobby."""
    go_on = button(say("Continue my game"), ShowGame(running.id, lobby_id), ButtonStyle.success)
    return card(Accent.WOOD, lines(explain(PlaceTaken(running))), *rows(go_on))
