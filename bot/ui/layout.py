"""The card that every screen is: a container of text, rules and rows of buttons."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any
from unicodedata import east_asian_width

from discord import ButtonStyle, SelectOption, ui

from bot.ui import buttons
from bot.ui.words import say

BUTTONS_PER_ROW = 4
ROW_WIDTH, BUTTON_PADDING = 42, 5
"""In characters of label. A wider row wraps on a phone, and leaves one button stranded."""

_LONGEST_LABEL = 80
"""Discord refuses the whole card for a longer one, as a translation might be."""

View = ui.LayoutView
Part = ui.Item[Any]
Button = ui.Button[Any]


class Accent(IntEnum):
    WOOD = 0xC98F4A
    FELT = 0x2F9E63
    GOLD = 0xF5C033
    GREY = 0x80848E
    RED = 0xDA373C


def card(accent: Accent, *parts: Part) -> View:
    """A stopped view: discord.py keeps nothing of it, and clicks are routed by their ids alone."""
    view = View(timeout=None)
    view.add_item(ui.Container(*parts, accent_colour=int(accent)))
    view.stop()
    return view


def dismantle(view: View) -> None:
    """Take apart a used card. Its parts point at each other, which costs 8% of the bot's memory."""
    containers = [part for part in view.children if isinstance(part, ui.Container)]
    view.clear_items()
    for container in containers:
        for part in container.children:
            if isinstance(part, ui.ActionRow):
                part.clear_items()
        container.clear_items()


def lines(*texts: str | None) -> Part:
    """A block of text, leaving out lines that are empty."""
    return ui.TextDisplay("\n".join(filter(None, texts)))


def gap() -> Part:
    """Room between two parts, with no line."""
    return ui.Separator(visible=False)


def rule() -> Part:
    return ui.Separator()


def button(
    label: str, action: buttons.Id, style: ButtonStyle = ButtonStyle.secondary, *, disabled: bool = False
) -> Button:
    return ui.Button(
        label=label[:_LONGEST_LABEL], custom_id=buttons.write(action), style=style, disabled=disabled
    )


def rows(*items: Button) -> list[Part]:
    """The buttons in order, in as few rows as fit a phone."""
    packed: list[list[Button]] = []
    room = 0
    for item in items:
        width = _width(item.label or "") + BUTTON_PADDING
        if width > room or len(packed[-1]) == BUTTONS_PER_ROW:
            packed.append([])
            room = ROW_WIDTH
        packed[-1].append(item)
        room -= width
    return [ui.ActionRow(*row) for row in packed]


def _width(label: str) -> int:
    """Japanese and Korean letters are twice as wide as Latin ones."""
    return len(label) if label.isascii() else sum(1 + (east_asian_width(letter) == "W") for letter in label)


def menu(
    action: buttons.Id, labels: Mapping[Any, str], chosen: str, placeholder: str | None = None, slot: int = 0
) -> Part:
    """A client knows a menu by its numeric id. A `slot` fixes that, however many lines come before it."""
    options = [
        SelectOption(label=label[:_LONGEST_LABEL], value=str(value), default=value == chosen)
        for value, label in labels.items()
    ]
    hint, row_id = placeholder and placeholder[:_LONGEST_LABEL], 100 + 2 * slot if slot else None
    select = ui.Select[Any](
        custom_id=buttons.write(action), options=options, placeholder=hint, id=row_id and row_id + 1
    )
    return ui.ActionRow(select, id=row_id)


def pager(page: int, last: int, to: Sequence[buttons.Id]) -> list[Part]:
    """Previous and Next, given the ids of both, or nothing if there is one page."""
    if last == 1:
        return []
    return rows(
        button(say("Previous"), to[0], disabled=page <= 1), button(say("Next"), to[1], disabled=page >= last)
    )
