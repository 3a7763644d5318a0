"""This module shows people's names as they typed them, and keeps lookalike names apart."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from bot.game.errors import translatable
from bot.game.game import Game, Level
from bot.ui.words import listed, plural, say

_BOTS = {
    Level.EASY: translatable("Easy bot"),
    Level.STEADY: translatable("Steady bot"),
    Level.PERFECT: translatable("Perfect bot"),
}

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"  # letters and symbols that draw nothing
_LOOKALIKES = str.maketrans(
    "авекмнорстухіјѕαβεζηικμνορτυχi1|0", "abekmhopctyxljsabezhlkmvoptyxlllo"
)


@lru_cache(maxsize=4096)
def plain(typed: str) -> str:
    """Escape a user's text so that it shows as typed, with no markup, link, mention or
    emoji code.
    """
    shown = _PUNCTUATION.sub(r"\\\g<0>", _CONTROLS.sub(" ", typed).strip())
    if shown.endswith("#"):  # a heading drops a final #, even an escaped one
        shown += "\N{ZERO WIDTH SPACE}"
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in shown):
        # Or it would reorder its line.
        return f"\N{FIRST STRONG ISOLATE}{shown}\N{POP DIRECTIONAL ISOLATE}"
    return shown


def person(name: str) -> str:
    return plain(_readable(name))


def told_apart(people: Sequence[tuple[int | None, str]]) -> list[str]:
    """Return plain text for each (id, name). Names that look alike gain the end of their id."""
    names = [_readable(name) for _, name in people]
    if len(names) == 1:
        return names
    tags = [str(user_id or number) for number, (user_id, _) in enumerate(people, 1)]
    digits = [0] * len(names)
    shown = names
    for length in (4, 8, 20):  # again, in case the ends of two ids match, or a name imitates one
        counts = Counter(map(_shape, shown))
        if len(counts) == len(shown):
            break
        digits = [
            length if counts[_shape(name)] > 1 else n for name, n in zip(shown, digits, strict=True)
        ]
        shown = [
            f"{name} #{tag[-n:]}" if n else name
            for name, tag, n in zip(names, tags, digits, strict=True)
        ]
    return shown


def some_of(names: Sequence[str], total: int) -> str:
    """List the first few of `total` people. If there are more, they are counted."""
    if total <= len(names):
        return listed(list(names))
    return listed([*names, plural("{n} other", "{n} others", total - len(names))])


def seat_names(game: Game) -> list[str]:
    """Return each seat's name as plain text, which is not yet escaped."""
    people = iter(told_apart([(seat.user_id, seat.name) for seat in game.people]))
    return [
        _bot(game, n, seat.level) if seat.level else next(people)
        for n, seat in enumerate(game.seats)
    ]


def seat_name(game: Game, number: int) -> str:
    """Return one seat's name, escaped for a card."""
    if len(game.seats) == 1:
        return person(game.seats[0].name)
    name = seat_names(game)[number]
    return name if game.seats[number].level else plain(name)


def numbered_player(number: int) -> str:
    return say("Player {number}", number=number)


def _bot(game: Game, number: int, level: Level) -> str:
    alike = [n for n, other in enumerate(game.seats) if other.level is level]
    return f"🤖 {say(_BOTS[level])}" + (f" {alike.index(number) + 1}" if len(alike) > 1 else "")


def _readable(name: str) -> str:
    if not name:
        return say("Former player")
    if not _shape(name):
        return say("Unnamed player")
    return f"👤 {name}" if "🤖" in name else name


@lru_cache(maxsize=4096)
def _shape(name: str) -> str:
    """Return a name as the eye sees it, without case, accents, spaces or invisible marks."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    seen = (c for c in letters if c not in _BLANKS and unicodedata.category(c) not in _UNSEEN)
    return "".join(seen).translate(_LOOKALIKES)


_UNSEEN = {"Cc", "Cf", "Me", "Mn", "Zl", "Zp", "Zs"}
