"""The card that every screen is: a container of text, rules and rows of buttons."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

from discord import ButtonStyle, SelectOption, ui

from bot.ui import buttons

BUTTONS_PER_ROW = 4

View = ui.LayoutView
Part = ui.Item[Any]


class Accent(IntEnum):
    WOOD = 0xC98F4A
    FELT = 0x2F9E63
    GOLD = 0xF5C033
    GREY = 0x80848E
    RED = 0xDA373C


def card(accent: Accent, *parts: Part) -> View:
    """A stopped view: discord.py keeps nothing of it, and clicks are routed by their ids alone."""
    view = View(timeout=None)
    view.add_item(ui.Container(*parts, accent_colour=accent.value))
    view.stop()
    return view


def lines(*texts: str | None) -> Part:
    """A block of text, leaving out lines that are empty."""
    return ui.TextDisplay("\n".join(filter(None, texts)))


def rule() -> Part:
    return ui.Separator()


def button(
    label: str, action: buttons.Id, style: ButtonStyle = ButtonStyle.secondary, *, disabled: bool = False
) -> Part:
    return ui.Button(label=label, custom_id=buttons.write(action), style=style, disabled=disabled)


def rows(*items: Part) -> list[Part]:
    return [ui.ActionRow(*items[n : n + BUTTONS_PER_ROW]) for n in range(0, len(items), BUTTONS_PER_ROW)]


def menu(action: buttons.Id, labels: Mapping[Any, str], chosen: str) -> Part:
    options = [
        SelectOption(label=label, value=str(value), default=value == chosen)
        for value, label in labels.items()
    ]
    return ui.ActionRow(ui.Select(custom_id=buttons.write(action), options=options))


def pager(page: int, last: int, to: Sequence[buttons.Id]) -> list[Part]:
    """Previous and Next, given the ids of both, or nothing if there is one page."""
    if last == 1:
        return []
    return rows(button("Previous", to[0], disabled=page <= 1), button("Next", to[1], disabled=page >= last))
