from collections.abc import Iterator
from typing import NamedTuple

from bot.ui.emoji import Art
from bot.ui.help import help_card
from bot.ui.layout import View


class Sample(NamedTuple):
    name: str
    view: View
    picture: tuple[str, bytes] | None = None


def samples(art: Art) -> Iterator[Sample]:
    yield Sample("Help", help_card(art))
