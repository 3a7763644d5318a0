"""Every screen is a card: a container of text, dividers and rows of buttons. These build one."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any
from unicodedata import east_asian_width

from discord import ButtonStyle, SelectOption, ui

from bot.ui import buttons
from bot.ui.words import say

BUTTONS_PER_ROW = 4
ROW_WIDTH = 42
"""A row of buttons that is wider than this many characters wraps on a phone."""
BUTTON_PADDING = 5
"""A button is this many characters wider than its label."""

LONGEST_BUTTON = 80
LONGEST_OPTION = 100
LONGEST_CARD = 4000
"""Discord refuses a card whose blocks of text have more characters than this in all."""

View = ui.LayoutView
Part = ui.Item[Any]
Button = ui.Button[Any]


class Accent(IntEnum):
    """An accent is the colour of the stripe down a card's side."""

    WOOD = 0xC98F4A
    FELT = 0x2F9E63
    GOLD = 0xF5C033
    GREY = 0x80848E
    RED = 0xDA373C


def card(accent: Accent, *parts: Part) -> View:
    """Build a card. Its view is stopped, so discord.py keeps nothing of it once it is sent."""
    view = View(timeout=None)
    view.add_item(ui.Container(*parts, accent_colour=int(accent)))
    view.stop()
    return view


def dismantle(view: View) -> None:
    """Take apart a card that has been sent, so that it is freed at once.

    Its parts point at each other, and waiting for the garbage collector would cost 8% of the bot's
    memory.
    """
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


def spaced(*blocks: Sequence[str | None]) -> list[Part]:
    """Return blocks of text with room between them, leaving out any that is empty."""
    parts = [part for block in blocks if any(block) for part in (gap(), lines(*block))]
    return parts[1:]


def rule() -> Part:
    return ui.Separator()


def fitted(label: str, limit: int) -> str:
    """Cut a label to Discord's limit, as it would refuse the whole card for a longer one.

    Only players' names and a host's own translations should need it.
    """
    return label if len(label) <= limit else f"{label[: limit - 1]}…"


def button(
    label: str,
    action: buttons.Id,
    style: ButtonStyle = ButtonStyle.secondary,
    *,
    disabled: bool = False,
) -> Button:
    return ui.Button(
        label=fitted(label, LONGEST_BUTTON),
        custom_id=buttons.write(action),
        style=style,
        disabled=disabled,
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
    """Measure a label in Latin letters. Japanese and Korean ones are twice as wide."""
    if label.isascii():
        return len(label)
    return sum(2 if east_asian_width(letter) == "W" else 1 for letter in label)


def menu(
    action: buttons.Id,
    labels: Mapping[Any, str],
    chosen: str,
    placeholder: str | None = None,
    slot: int = 0,
) -> Part:
    """Build a menu of these labels, by value, in a row of its own.

    A client remembers what was picked by the menu's numeric id. Give each different menu on a card
    its own `slot`, which fixes that id however the card changes.
    """
    options = [
        SelectOption(label=fitted(label, LONGEST_OPTION), value=str(value), default=value == chosen)
        for value, label in labels.items()
    ]
    row_id = 100 + 2 * slot if slot else None
    select = ui.Select[Any](
        custom_id=buttons.write(action),
        options=options,
        placeholder=fitted(placeholder, LONGEST_OPTION) if placeholder else None,
        id=row_id + 1 if row_id else None,
    )
    return ui.ActionRow(select, id=row_id)


def pager(page: int, last: int, to: Sequence[buttons.Id]) -> list[Part]:
    """Return the page's number, `Previous` and `Next`, given their ids. One page needs none."""
    if last == 1:
        return []
    return [
        lines("-# " + say("Page {page} of {pages}", page=page, pages=last)),
        *rows(
            button(say("Previous"), to[0], disabled=page <= 1),
            button(say("Next"), to[1], disabled=page >= last),
        ),
    ]
