"""These cards tell a player what is stored about them, and confirm its deletion."""

from discord import ButtonStyle

from bot.game.errors import translatable
from bot.ui import text
from bot.ui.buttons import AskDelete, ConfirmDelete, Download
from bot.ui.layout import Accent, View, button, card, lines, rows
from bot.ui.notices import About, question_card
from bot.ui.words import say

DOWNLOAD = translatable("Here is everything stored about you, from every server and chat.")


def privacy_card(user_id: int, about: About | None = None) -> View:
    about = about or About()
    return card(
        Accent.WOOD,
        lines(
            f"### {say('What this bot stores')}",
            say(
                "Once you play or are challenged, it keeps your Discord id and display name, "
                "your moves and results, and when and where on Discord you played."
            ),
            "\n"
            + say(
                "Your name and results are shown only in the server or chat where you played. "
                "That includes its daily post. The bot cannot read messages."
            ),
            "-# "
            + say(
                "A server's data is deleted 30 days after it removes the bot. "
                "In a DM, a group chat, or a server where the bot is not installed, it is "
                "deleted a year after the last game."
            ),
            text.small(about.backup_note()),
            " · ".join(about.links()),
        ),
        *rows(button(say("Download my data"), Download(user_id))),
        *rows(button(say("Delete my data"), AskDelete(user_id), ButtonStyle.danger)),
    )


def confirm_delete_card(user_id: int) -> View:
    return question_card(
        user_id,
        say("Yes, delete"),
        ConfirmDelete(user_id),
        say("Delete your data?"),
        say(
            "This deletes your name, results and streaks in **every server and chat**, and takes "
            "you out of any game. Your daily scores are kept without your name or id, so that "
            "other players keep their points."
        ),
        "-# "
        + say("This cannot be undone. It does not give you a second try at today's daily games."),
    )


def deleted_card() -> View:
    return card(
        Accent.GREY,
        lines(
            f"### {say('Your data is deleted')}",
            say(
                "If you play again, you start as a new player. "
                "Messages that were already posted stay."
            ),
        ),
    )
