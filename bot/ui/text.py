"""This module writes numbers, times and moves as players read them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache

from discord.utils import utcnow

from bot.game.box import Box, Ending
from bot.game.rules import THAI, Mode, Roll, Tiles
from bot.game.solver import Choice
from bot.ui.words import current, number, percentage, plural, say

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_STEPS_WIDTH = 32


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


def last_move(box: Box) -> str | None:
    """Tell a person's last flip in words, if they have made one."""
    if not box.flips:
        return None
    return _last_move(box.mode, box.rolls[len(box.flips) - 1], box.flips[-1], current())


@lru_cache(maxsize=1024)
def _last_move(mode: Mode, dice: Roll, chosen: Tiles, _language: str) -> str:
    return say(
        "Last move: rolled {roll}, flipped {tiles}", roll=in_short(mode, dice), tiles=flip(chosen)
    )


def steps(box: Box) -> list[str]:
    """Write a bot's round as chips such as `7 → 3+4`, on small lines that a phone does not wrap."""
    chips = [
        f"`{in_short(box.mode, dice)} → {flip(chosen).replace(' ', '')}`"
        for dice, chosen in zip(box.rolls, box.flips, strict=False)
    ]
    if box.ending is Ending.STUCK:
        chips.append(f"`{in_short(box.mode, box.rolls[-1])} ✗`")
    packed: list[str] = []
    for chip in chips:
        if packed and len(packed[-1]) + len(chip) < _STEPS_WIDTH:
            packed[-1] += f" {chip}"
        else:
            packed.append(chip)
    return [f"-# {line}" for line in packed]


def steps_key() -> str:
    return "-# " + say("Its moves, as roll → tiles flipped (✗ means nothing fit):")


def scored(score: int) -> str:
    return say("scored **{score}**", score=score)


def choice(chosen: Choice) -> str:
    """A flip or a number of dice, worded as its button is."""
    if isinstance(chosen, int):
        return say("Roll 1 die") if chosen == 1 else say("Roll 2 dice")
    return flip(chosen)


def rounded(value: float | Fraction, decimals: int) -> Decimal:
    """Round a figure exactly, with a half going away from zero. Every card rounds with this.

    A float is taken as the shortest decimal that it stands for, so a mean of 35.225 is a true half.
    """
    top, bottom = (Decimal(repr(value)) if isinstance(value, float) else value).as_integer_ratio()
    size = (2 * abs(top) * 10**decimals + bottom) // (2 * bottom)
    return Decimal(-size if top < 0 else size).scaleb(-decimals)


def figure(value: float | Fraction, decimals: int = 1) -> str:
    return number(rounded(value, decimals))


def figures_apart(values: Sequence[float]) -> list[str]:
    """Write figures with one decimal, or with two if one would make different figures look
    alike.
    """
    is_enough = len({rounded(value, 1) for value in values}) == len(
        {rounded(value, 2) for value in values}
    )
    return [figure(value, 1 if is_enough else 2) for value in values]


def as_a_sum(par: Decimal, mistakes: Decimal, total: Decimal, total_is: str) -> list[str]:
    """Write a score as the sum of the perfect bot's average, the mistakes and the luck.

    Luck takes up any rounding, so that the figures add up as they are shown.
    """
    luck = total - par - mistakes
    sizes = [number(abs(each)) for each in (par, mistakes, luck, total)]
    width = max(map(len, sizes))
    signs = [" ", "+", "−" if luck < 0 else "+", "="]
    words = [
        say("the perfect bot's average"),
        say("added by mistakes"),
        say("saved by good luck") if luck < 0 else say("added by bad luck"),
        total_is,
    ]
    chips = [unbroken(f"`{sign} {size:>{width}}`") for sign, size in zip(signs, sizes, strict=True)]
    return [f"{chip} {meaning}" for chip, meaning in zip(chips, words, strict=True)]


def cost(value: Fraction) -> str:
    """Write what a choice adds to the expected score. A real cost never reads as nothing."""
    if value and not rounded(value, 1):
        return say("under {figure}", figure=figure(0.1))
    return figure(value)


def percent(chance: Fraction) -> str:
    """Write a chance as a percentage. It reads as 0% or 100% only if it is exactly that."""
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
    """Write a time as "in 2 minutes", which Discord keeps up to date by itself."""
    return f"<t:{round(at)}:R>"


def moment(at: float) -> str:
    """A date and a time, for a card that may still be read long after."""
    return f"<t:{round(at)}:f>"


def time_of_day(at: float) -> str:
    """Write a time of day, which Discord shows in each reader's own time zone."""
    return f"<t:{round(at or utcnow().timestamp())}:t>"


def column(figures: Sequence[str]) -> list[str]:
    """Each figure as a chip of code. All are of one width, so that they line up."""
    width = max(map(len, figures), default=0)
    return [unbroken(f"`{figure:>{width}}`") for figure in figures]


def ranking(
    ranks: Sequence[int | None],
    names: Iterable[str],
    figures: Iterable[str],
    *,
    medals: bool = False,
) -> list[str]:
    """Write a line for each player. The name keeps the rank and the figure from reading as one."""
    marks = column([f"{rank}." if rank else "–" for rank in ranks])
    if medals:
        marks = [MEDALS.get(rank or 0, mark) for rank, mark in zip(ranks, marks, strict=True)]
    return [
        f"{mark} {name} · {shown}" for mark, name, shown in zip(marks, names, figures, strict=True)
    ]


def tally(wins: Iterable[tuple[str, int]], ties: int = 0) -> str:
    """Write names with their wins, on a line that wraps only between them."""
    parts = [
        plural("{name}: **{n}** win", "{name}: **{n}** wins", count, name=name)
        for name, count in wins
    ]
    if ties:
        parts.append(plural("{n} tie", "{n} ties", ties))
    return " · ".join(map(unbroken, parts))


def unbroken(words: str) -> str:
    return words.replace(" ", "\N{NO-BREAK SPACE}")


def small(line: str | None) -> str | None:
    return line and f"-# {line}"
