"""This module builds the small cards that every feature uses, and links to messages."""

from typing import NamedTuple
from urllib.parse import quote

from discord import ButtonStyle

from bot.game.party import Party
from bot.game.table import Place, Table
from bot.ui.buttons import Cancel, Id, answer_in
from bot.ui.layout import Accent, View, button, card, lines, rows
from bot.ui.words import plural, say


def link_to(place: Place, message_id: int | None) -> str:
    server = place.community_id if place.is_server else "@me"
    channel = f"https://discord.com/channels/{server}/{place.channel_id}"
    return f"{channel}/{message_id}" if message_id else channel


def link(table: Table | Party) -> str:
    return link_to(table.place, table.message_id)


def note_card(*texts: str) -> View:
    return card(Accent.GREY, lines(*texts))


def question_card(user_id: int, label: str, action: Id, question: str, *detail: str | None) -> View:
    """Cancel comes first, where the button that asked was, so that a double tap does no harm."""
    if not answer_in(action):
        raise TypeError(action)
    yes = button(label, action, ButtonStyle.danger)
    return card(
        Accent.RED,
        lines(f"### {question}", *detail),
        *rows(button(say("Cancel"), Cancel(user_id)), yes),
    )


_LONGEST_LINK = 600


class About(NamedTuple):
    """This holds what the host has published about the bot, for the help and privacy cards."""

    policy_url: str | None = None
    terms_url: str | None = None
    backups: int = 0

    def links(self) -> list[str]:
        named = (
            (say("Privacy policy"), self.policy_url),
            (say("Terms of service"), self.terms_url),
        )
        links = [f"[{name}]({quote(url, safe='%/:?#=&+@;,')})" for name, url in named if url]
        return [link for link in links if len(link) <= _LONGEST_LINK]

    def backup_note(self) -> str | None:
        if not self.backups:
            return None
        return plural(
            "Deleted data can stay in the daily backups for {n} more day.",
            "Deleted data can stay in the daily backups for {n} more days.",
            self.backups,
        )
