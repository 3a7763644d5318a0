"""Makes the table that a command or a click opens."""

from typing import TYPE_CHECKING, Any

from bot.game.game import Game
from bot.game.lobby import challenged
from bot.game.place import Place, Venue
from bot.game.table import Kind, Table
from bot.ui.words import current

if TYPE_CHECKING:
    from cogs.support.reply import Reply


def new_table(reply: "Reply", kind: Kind, game: Game, place: Place | None = None, **details: Any) -> Table:
    """It takes the interaction's id, and the language of whoever opens it."""
    reply.game_id = reply.interaction.id
    return Table.at(
        place or reply.place,
        reply.game_id,
        kind,
        game,
        language=current(),
        is_challenge=bool(challenged(game)),
        **details,
    )


def place_after(reply: "Reply", earlier: Place) -> Place:
    """The place for a game that follows another. A friend's click may hide that the bot is a guest."""
    here = reply.place
    return here if reply.interaction.is_guild_integration() or here.venue is Venue.GUEST else earlier
