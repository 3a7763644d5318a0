"""Short messages that are not refusals."""

from bot.game.game import Absence, Phase
from bot.game.table import Table
from bot.ui.layout import Accent, View, card, lines


def link(table: Table) -> str:
    channel = f"https://discord.com/channels/{table.guild_id}/{table.channel_id}"
    return f"{channel}/{table.message_id}" if table.message_id else channel


def moved_card(table: Table) -> View:
    return card(Accent.GREY, lines(f"-# This table has moved. [Go to it]({link(table)})"))


def cancelled_card() -> View:
    return card(Accent.GREY, lines("Cancelled. Nothing has changed."))


def too_late_card() -> View:
    return card(
        Accent.GREY, lines("It is too late to cancel. You had already confirmed, so the data is deleted.")
    )


def under_way_card() -> View:
    return card(Accent.GREY, lines("### Your request is saved", "The bot will finish it as soon as it can."))


def ping(table: Table) -> str:
    return f"<@{table.game.player.user_id}> your roll: {link(table)}"


def stopped(table: Table, user_id: int, *, moderator: bool) -> str:
    """What `/shutbox stop` did."""
    game, seat = table.game, table.game.seat_of(user_id)
    match game.phase:
        case Phase.CLOSED:
            return "The lobby is closed."
        case Phase.STOPPED:
            return "You stopped the game. Nobody wins, and the box in play does not count."
        case Phase.FINISHED if seat is not None and not game.is_group:
            unrolled = not all(box.rolls for box in game.boxes_of(seat))
            note = " Boxes you never rolled count in full here, but stay out of your average." * unrolled
            return f"You ended your game on {game.total(seat)}.{note}"
        case Phase.FINISHED:
            return f"You left, and that ended the game: {link(table)}"
    kept = " Your score stands." * (seat is not None and game.seats[seat].absence is Absence.DONE)
    again = " To end it for everyone, use `/shutbox stop` again." * moderator
    return f"You left. The table goes on without you.{kept}{again}"
