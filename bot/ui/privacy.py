"""What is stored about a player, and deleting it."""

from discord import ButtonStyle

from bot.ui.buttons import AskDelete, Cancel, ConfirmDelete, Download
from bot.ui.layout import Accent, View, button, card, lines, rows

DOWNLOAD = "Here is everything stored about you, from every server."


def privacy_card(user_id: int) -> View:
    return card(
        Accent.WOOD,
        lines(
            "### What this bot stores",
            "Once you play, it keeps your Discord id and display name, your moves and results, and when and "
            "in which server and channel you played.",
            "\nYour name and results show only in the server where you played. The bot cannot read messages.",
            "-# A server's data is deleted 30 days after it removes the bot.",
        ),
        *rows(button("Download my data", Download(user_id))),
        *rows(button("Delete my data", AskDelete(user_id), ButtonStyle.danger)),
    )


def confirm_delete_card(user_id: int) -> View:
    return card(
        Accent.RED,
        lines(
            "### Delete your data?",
            "Your name, results and streaks go, in **every server**, and you leave any game you are in. "
            "Other players keep their results.",
            "-# It cannot be undone, and gives no second try at today's daily box.",
        ),
        *rows(
            button("Yes, delete", ConfirmDelete(user_id), ButtonStyle.danger),
            button("Cancel", Cancel(user_id)),
        ),
    )


def deleted_card() -> View:
    return card(
        Accent.GREY,
        lines(
            "### Your data is deleted",
            "If you play again, you start afresh.",
            "-# Messages already posted stay.",
        ),
    )
