"""Names, numbers and moves as players read them."""

import re
import string
import unicodedata
from fractions import Fraction
from functools import cache, lru_cache

from bot.game.game import Game
from bot.game.rules import Roll, Tiles
from bot.game.solver import Choice

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@lru_cache(maxsize=4096)
def plain(typed: str) -> str:
    """A user's text, made to show as typed: no markup, link, mention or emoji code comes of it."""
    shown = _PUNCTUATION.sub(r"\\\g<0>", _CONTROLS.sub(" ", typed).strip())
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in shown):
        return f"\N{FIRST STRONG ISOLATE}{shown}\N{POP DIRECTIONAL ISOLATE}"  # or it would reorder its line
    return shown


def person(name: str) -> str:
    return plain(name) or "Former player"


def seat_name(game: Game, number: int) -> str:
    seat = game.seats[number]
    if not seat.level:
        return person(seat.name)
    alike = [n for n, other in enumerate(game.seats) if other.level is seat.level]
    suffix = f" {alike.index(number) + 1}" if len(alike) > 1 else ""
    return f"🤖 {seat.level.capitalize()} bot{suffix}"


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


@lru_cache(maxsize=1024)
def tiles(standing: Tiles) -> str:
    return " ".join(map(str, sorted(standing)))


@cache
def flip(chosen: Tiles) -> str:
    return " + ".join(map(str, sorted(chosen)))


def roll(dice: Roll) -> str:
    return f"{dice[0]} + {dice[1]} = {sum(dice)}" if len(dice) > 1 else str(dice[0])


def choice(chosen: Choice) -> str:
    """A flip or a number of dice, worded as its button is."""
    return f"Roll {count(chosen, 'die', 'dice')}" if isinstance(chosen, int) else flip(chosen)


def points(value: float | Fraction, places: int = 1) -> str:
    return f"{round(float(value), places) + 0.0:,.{places}f}"  # adding 0.0 turns -0.0 into 0.0


def cost(value: Fraction) -> str:
    """Points given away. A cost that is real never reads as nothing."""
    return "under 0.01" if 0 < value < Fraction(1, 200) else points(value, 2)


def percent(chance: Fraction) -> str:
    """A chance that reads as 0% or 100% only when it is."""
    share = float(chance) * 100
    if 0 < share < 0.1:
        return "under 0.1%"
    if 99 < share < 100:
        return "over 99%"
    return f"{share:.1f}%" if 0 < share < 10 else f"{share:.0f}%"


def duration(seconds: int) -> str:
    minutes, rest = divmod(seconds, 60)
    return " ".join([count(minutes, "minute")] * bool(minutes) + [count(rest, "second")] * bool(rest))


def relative(at: float) -> str:
    """Discord keeps this up to date by itself: "in 2 minutes"."""
    return f"<t:{round(at)}:R>"
