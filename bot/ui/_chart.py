"""A player's scores as a picture, in the wood of the tiles. It holds figures, and no words.

Importing this loads Pillow, and drawing blocks.
"""

import io
from collections.abc import Sequence
from math import ceil, log10
from statistics import fmean

from PIL import Image, ImageDraw, ImageFont

from bot.game._spread import perfect_spread
from bot.game.boards import Stats
from bot.game.rules import Mode
from bot.game.solver import solve
from bot.ui.stats import LATEST, score_bands

# It has its own dark ground, so it reads alike in both themes. A phone shows it a third of this size.
WIDTH, PANEL, MARGIN = 900, 380, 36
WALNUT, GRAIN, MAPLE, EDGE = (62, 38, 21), (92, 57, 32), (243, 205, 143), (163, 106, 48)
IVORY, GREEN = (253, 250, 242), (88, 214, 141)
FONT_SIZE = 44

_Pen = ImageDraw.ImageDraw


def draw_chart(mode: Mode, stats: Stats) -> bytes:
    """A PNG: scores against perfect play's, and below that the trend, once there are two boxes."""
    has_trend = len(stats.recent) > 1
    image = Image.new("RGB", (WIDTH, PANEL * (1 + has_trend)), WALNUT)
    pen = ImageDraw.Draw(image)
    pen.font = ImageFont.load_default(FONT_SIZE)
    _spread(pen, mode, stats.scores)
    if has_trend:
        pen.line((0, PANEL, WIDTH, PANEL), GRAIN, 6)
        _trend(pen, stats.recent, float(solve(mode).value(mode.full)))
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _spread(pen: _Pen, mode: Mode, scores: dict[int, int]) -> None:
    bands, boxes = score_bands(mode), sum(scores.values())
    own = [sum(n for score, n in scores.items() if low <= score <= high) / boxes for low, high in bands]
    best = [
        sum(p for score, p in perfect_spread(mode).items() if low <= score <= high) for low, high in bands
    ]
    floor, step = PANEL - MARGIN - FONT_SIZE, (WIDTH - 2 * MARGIN) / len(bands)
    scale = (floor - MARGIN) / max(*own, *best)
    for number, (low, high) in enumerate(bands):
        middle = MARGIN + step * (number + 0.5)
        if own[number]:
            top = floor - max(own[number] * scale, 16)
            pen.rounded_rectangle((middle - step * 0.42, top, middle + step * 0.42, floor), 10, EDGE)
            pen.rounded_rectangle((middle - step * 0.42, top, middle + step * 0.42, floor - 8), 10, MAPLE)
        label = _short(10 ** int(log10(low))) if low and bands[-1][1] > 1000 else str(low)
        if number % 2 == 0:
            pen.text((middle, floor + 12), label + "+" * (high > low), IVORY, anchor="mt")
    points = [(MARGIN + step * (n + 0.5), floor - share * scale) for n, share in enumerate(best)]
    pen.line(points, WALNUT, 14, "curve")
    pen.line(points, GREEN, 6, "curve")
    for point in points:
        pen.circle(point, 12, GREEN, WALNUT, 3)


def _trend(pen: _Pen, scores: Sequence[int], par: float) -> None:
    means = [fmean(scores[max(end - LATEST, 0) : end]) for end in range(1, len(scores) + 1)]
    means = means[LATEST - 1 :] if len(means) > 2 * LATEST else means  # the first few swing wildly
    highest = 2 * ceil(max(*means, par) * 0.55)
    left, top, floor = MARGIN + 110, PANEL + MARGIN + 10, 2 * PANEL - MARGIN - 10

    def y(score: float) -> float:
        return floor - (floor - top) * score / highest

    for mark in (0, highest // 2, highest):
        pen.line((left, y(mark), WIDTH - MARGIN, y(mark)), GRAIN, 3)
        pen.text((left - 14, y(mark)), _short(mark), IVORY, anchor="rm")
    for x in range(left, WIDTH - MARGIN - 20, 36):
        pen.line((x, y(par), x + 22, y(par)), GREEN, 6)
    points = [
        (left + (WIDTH - MARGIN - left) * n / (len(means) - 1), y(mean)) for n, mean in enumerate(means)
    ]
    pen.line(points, MAPLE, 8, "curve")
    pen.circle(points[-1], 12, MAPLE)


def _short(value: int) -> str:
    return f"{value / 1e6:.0f}M" if value >= 1e6 else f"{value / 1e3:.0f}k" if value >= 1e3 else str(value)
