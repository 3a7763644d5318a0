"""These are the words of a table's pings, which are plain messages and not cards."""

from collections.abc import Sequence

from bot.game import lobby, scorepad
from bot.game.box import Ending
from bot.game.game import Absence, Phase
from bot.game.table import Table
from bot.game.timing import awaited
from bot.ui.names import seat_name
from bot.ui.notices import link
from bot.ui.words import listed, say


def call(table: Table) -> str:
    """Return the words that call someone to a challenge, or to their turn."""
    mention = f"<@{awaited(table.game)}>"
    if table.game.phase is Phase.LOBBY:
        return say(
            "{mention} {name} challenges you to Shut the Box: {link}",
            mention=mention,
            name=seat_name(table.game, 0),
            link=link(table),
        )
    return say(
        "{mention} it is your turn in Shut the Box: {link}", mention=mention, link=link(table)
    )


def unanswered(asked: Table, latest: Table) -> str | None:
    """Say how the wait that `asked` was in has ended. Return None if its player answered."""
    user_id = awaited(asked.game) or 0
    game = latest.game
    seat = game.seat_of(user_id)
    if seat is None:  # they have deleted their data
        return None
    values = {"mention": f"<@{user_id}>", "link": link(latest)}
    if not asked.game.boxes:
        if not game.is_over or game.seats[seat].absence is not Absence.INVITED:
            return None
        if lobby.has_lapsed(game):
            return say(
                "{mention} you were challenged, but the time to answer ran out: {link}", **values
            )
        return say(
            "{mention} you were challenged, but the challenge was withdrawn: {link}", **values
        )
    if len(game.boxes) < len(asked.game.boxes):  # their box was dropped
        return say("{mention} it was your turn, but the game has been stopped: {link}", **values)
    box = game.boxes[len(asked.game.boxes) - 1]
    if box.ending is Ending.IDLE and not box.rolls:
        return say("{mention} it was your turn, but your time ran out: {link}", **values)
    return None


def outcome(table: Table, user_ids: Sequence[int]) -> str:
    """Return the words that tell these people how their game ended."""
    names = [seat_name(table.game, seat) for seat in scorepad.winners(table.game)]
    values = {"mention": " ".join(f"<@{each}>" for each in user_ids), "link": link(table)}
    if not names:
        return say("{mention} your game of Shut the Box is over, with no winner: {link}", **values)
    if len(names) == 1:
        return say(
            "{mention} your game of Shut the Box is over. {name} wins! {link}",
            name=names[0],
            **values,
        )
    return say(
        "{mention} your game of Shut the Box is over. {names} share the win! {link}",
        names=listed(names),
        **values,
    )
