"""Numbers and moves as players read them."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache

from discord.utils import utcnow

from bot.game.rules import Roll, Tiles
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
        plural("{n} second", "{n} seconds", seconds) if rest else plural("{n} minute", "{n} minutes", minutes)
    )


def stopwatch(seconds: int) -> str:
    hours, rest = divmod(seconds, 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def relative(at: float) -> str:
    """Discord keeps this up to date by itself: "in 2 minutes"."""
    return f"<t:{round(at)}:R>"


def time_of_day(at: float) -> str:
    """In each reader's own time zone."""
    return f"<t:{round(at or utcnow().timestamp())}:t>"


def column(*columns: Sequence[str]) -> list[str]:
    """For each row, its figures as one chip of code. All are of one width, so that they line up."""
    widths = [max(map(len, each), default=0) for each in columns]
    padded = (map(str.rjust, row, widths) for row in zip(*columns, strict=True))
    return [f"`{' '.join(row)}`".replace(" ", "\N{NO-BREAK SPACE}") for row in padded]


def small(line: str | None) -> str | None:
    return line and f"-# {line}"
