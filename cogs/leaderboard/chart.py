"""This module draws a player's scores as a picture. It holds no words, so it needs no translation.

Importing this loads Pillow, and drawing blocks.
"""

import io
from collections.abc import Mapping
from math import ceil, log10

from PIL import Image, ImageDraw, ImageFont

from bot.game.boards import Stats
from bot.game.rules import Mode
from bot.game.solver import perfect_spread
from cogs.leaderboard.stats_card import score_bands

# It has its own dark ground, so it reads alike in both themes. A phone shows it a third of this
# size.
WIDTH = 900
ROW = 54
MARGIN = 30
FONT_SIZE = 40
WALNUT = (62, 38, 21)
GRAIN = (104, 68, 40)
MAPLE = (243, 205, 143)
IVORY = (253, 250, 242)
GREEN = (88, 214, 141)
LEFT = 190
RIGHT = WIDTH - 140


def draw_chart(mode: Mode, stats: Stats) -> bytes:
    """A PNG: a bar for each band of scores, with its count, and a mark at perfect play's share."""
    turns = sum(stats.scores.values())
    spread = perfect_spread(mode)
    bands = [
        (low, high, _within(stats.scores, low, high) / turns, _within(spread, low, high))
        for low, high in score_bands(mode)
    ]
    while max(bands[-1][2:]) < 0.005 and not bands[-1][2]:  # scores that hardly ever come up
        bands.pop()
    step = 10 if (most := max(max(band[2:]) for band in bands)) <= 0.4 else 25
    scale = (RIGHT - LEFT) / (ceil(most * 100 / step) * step)
    floor = MARGIN + ROW * len(bands)
    image = Image.new("RGB", (WIDTH, floor + ROW + MARGIN // 2), WALNUT)
    pen = ImageDraw.Draw(image)
    pen.font = ImageFont.load_default(FONT_SIZE)
    for percent in range(0, round((RIGHT - LEFT) / scale) + 1, step):
        pen.line((x := LEFT + percent * scale, MARGIN, x, floor), GRAIN, 3)
        pen.text((x, floor + 10), f"{percent}%", IVORY, anchor="mt")
    for row, (low, high, own, perfect) in enumerate(bands):
        y = MARGIN + ROW * (row + 0.5)
        pen.text((LEFT - 20, y), _label(low, high), IVORY, anchor="rm")
        if own:
            pen.rounded_rectangle(
                (LEFT, y - 18, LEFT + max(own * 100 * scale, 14), y + 18), 7, MAPLE
            )
            pen.text((WIDTH - MARGIN, y), _short(round(own * turns)), MAPLE, anchor="rm")
        pen.circle((LEFT + perfect * 100 * scale, y), 14, GREEN, WALNUT, 4)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _within(shares: Mapping[int, float], low: int, high: int) -> float:
    return sum(share for score, share in shares.items() if low <= score <= high)


def _label(low: int, high: int) -> str:
    if high > 99:  # such bands go by number of digits
        return f"{_short(10 ** int(log10(low)))}+"
    return str(low) if low == high else f"{low}-{high}"


def _short(value: int) -> str:
    return (
        f"{value / 1e6:.0f}M"
        if value >= 1e6
        else f"{value / 1e3:.0f}k"
        if value >= 1e4
        else str(value)
    )
