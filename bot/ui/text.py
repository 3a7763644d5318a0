"""This module writes numbers, times and moves as players read them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from itertools import repeat

from discord.utils import utcnow

from bot.game.box import Box, Ending
from bot.game.rules import THAI, Mode, Roll, Tiles
from bot.game.solver import Choice
from bot.ui.words import number, percentage, plural, say


@lru_cache(maxsize=1024)
def tiles(standing: Tiles) -> str:
    return " ".join(map(str, sorted(standing)))


def open_tiles(standing: Tiles) -> str:
    return say("Open: {tiles}", tiles=tiles(standing))


@cache
def flip(chosen: Tiles) -> str:
    return " + ".join(map(str, sorted(chosen)))


def roll(dice: Roll) -> str:
    return f"{dice[0]} + {dice[1]} = {sum(dice)}" if len(dice) > 1 else str(dice[0])


def in_short(mode: Mode, dice: Roll) -> str:
    """A roll as its sum, or as its dice where each of them can flip a tile."""
    return "+".join(map(str, dice)) if mode is THAI else str(sum(dice))


def steps(box: Box, last: int = 0) -> str:
    """A turn on one line, as in `9 → 9 · 7 → 3+4 · 12 ✗`, or just its `last` few flips."""
    first = max(len(box.flips) - last, 0) if last else 0
    played = " · ".join(map(_step, repeat(box.mode), box.rolls[first:], box.flips[first:]))
    if last or box.ending is not Ending.STUCK:
        return f"… {played}" if first else played
    return f"{played}{' · ' if played else ''}{in_short(box.mode, box.rolls[-1])} ✗"


@lru_cache(maxsize=1024)
def _step(mode: Mode, dice: Roll, chosen: Tiles) -> str:
    return f"{in_short(mode, dice)} → {flip(chosen).replace(' ', '')}"


def choice(chosen: Choice) -> str:
    """A flip or a number of dice, worded as its button is."""
    if isinstance(chosen, int):
        return say("Roll 1 die") if chosen == 1 else say("Roll 2 dice")
    return flip(chosen)


def rounded(value: float | Fraction, places: int) -> Decimal:
    """The one place where a figure is rounded: exactly, with a half going away from zero.

    A float is taken as the shortest decimal that it stands for, so a mean of 35.225 is a true half.
    """
    top, bottom = (Decimal(repr(value)) if isinstance(value, float) else value).as_integer_ratio()
    size = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return Decimal(-size if top < 0 else size).scaleb(-places)


def points(value: float | Fraction, places: int = 1) -> str:
    return number(rounded(value, places))


def signed(value: Decimal) -> str:
    return f"{'−' if value < 0 else '+'}{number(abs(value))}"


def cost(value: Fraction) -> str:
    """Points that a choice adds. A cost that is real never reads as nothing."""
    if value and not rounded(value, 2):
        return say("under {figure}", figure=points(0.01, 2))
    return points(value, 2)


def percent(chance: Fraction) -> str:
    """A chance that reads as 0% or 100% only when it is."""
    share = float(chance) * 100
    if 0 < share < 0.1:
        return say("under {figure}", figure=percentage(Decimal("0.1")))
    if 99 < share < 100:
        return say("over {figure}", figure=percentage(Decimal(99)))
    return percentage(rounded(chance, 3 if 0 < share < 9.95 else 2).scaleb(2))


def duration(seconds: int) -> str:
    minutes, rest = divmod(seconds, 60)
    return (
        plural("{n} second", "{n} seconds", seconds)
        if rest
        else plural("{n} minute", "{n} minutes", minutes)
    )


def stopwatch(seconds: int) -> str:
    hours, rest = divmod(seconds, 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def relative(at: float) -> str:
    """Discord keeps this up to date by itself: "in 2 minutes"."""
    return f"<t:{round(at)}:R>"


def moment(at: float) -> str:
    """A date and a time, for a card that may still be read long after."""
    return f"<t:{round(at)}:f>"


def time_of_day(at: float) -> str:
    """In each reader's own time zone."""
    return f"<t:{round(at or utcnow().timestamp())}:t>"


def column(figures: Sequence[str]) -> list[str]:
    """Each figure as a chip of code. All are of one width, so that they line up."""
    width = max(map(len, figures), default=0)
    return [unbroken(f"`{figure:>{width}}`") for figure in figures]


def ranking(places: Sequence[int | None], names: Iterable[str], scores: Iterable[str]) -> list[str]:
    """A line for each.

    The name stands between the place and the score, or they would read as one number.
    """
    chips = column([f"{place}." if place else "–" for place in places])
    return [
        f"{chip} {name} · **{score}**"
        for chip, name, score in zip(chips, names, scores, strict=True)
    ]


def tally(counts: Iterable[tuple[str, int]], ties: int = 0) -> str:
    """Names with their wins or points, on a line that wraps only between them."""
    parts = [f"{name} (**{number(count)}**)" for name, count in counts]
    return " · ".join(
        map(unbroken, [*parts, plural("{n} tie", "{n} ties", ties)] if ties else parts)
    )


def unbroken(words: str) -> str:
    return words.replace(" ", "\N{NO-BREAK SPACE}")


def small(line: str | None) -> str | None:
    return line and f"-# {line}"
