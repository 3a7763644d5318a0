"""Draws the tiles and dice into bot/ui/art. Run: python -m tools.draw_emoji

The bot uploads each picture once, by name. A redrawn picture needs a new name to reach running
bots.
"""

import math
import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

FOLDER = Path(__file__).parent.parent / "bot" / "ui" / "art"
EMOJI_SIZE = 128
SIZE = 512  # drawn large and scaled down, for smooth edges

Colour = tuple[int, int, int]
Bounds = tuple[int, int, int, int]

MAPLE, MAPLE_GRAIN, MAPLE_EDGE = (243, 205, 143), (224, 175, 106), (163, 106, 48)
WALNUT, WALNUT_GRAIN, WALNUT_EDGE = (112, 72, 42), (92, 57, 32), (62, 38, 21)
GOLD, GOLD_GRAIN, GOLD_EDGE = (255, 200, 40), (250, 184, 24), (186, 116, 0)
INK, IVORY, IVORY_EDGE, RED = (54, 28, 10), (253, 250, 242), (176, 168, 152), (200, 36, 44)

PIPS = {
    1: [(0, 0)],
    2: [(-1, 1), (1, -1)],
    3: [(-1, 1), (0, 0), (1, -1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)],
}


def wood(bounds: Bounds, face: Colour, grain: Colour, edge: Colour, seed: int) -> Image.Image:
    """A rounded block of grained wood, with its lower edge in shadow."""
    left, top, right, bottom = bounds
    plank = Image.new("RGB", (SIZE, SIZE), face)
    pen, chance = ImageDraw.Draw(plank), random.Random(seed)
    for x in range(0, SIZE, 38):
        sway, phase = chance.uniform(4, 14), chance.uniform(0, math.tau)
        line = [(x + sway * math.sin(y / 90 + phase), y) for y in range(0, SIZE + 1, 8)]
        pen.line(line, grain, width=chance.randint(3, 9))
    mask = Image.new("L", (SIZE, SIZE))
    ImageDraw.Draw(mask).rounded_rectangle(
        (left + 10, top + 10, right - 10, bottom - 44), 56, fill=255
    )
    block = Image.new("RGBA", (SIZE, SIZE), (*edge, 0))
    ImageDraw.Draw(block).rounded_rectangle(bounds, 64, fill=edge)
    block.paste(plank, mask=mask)
    return block


def tile(number: int) -> Image.Image:
    image = wood((20, 0, SIZE - 21, SIZE - 1), MAPLE, MAPLE_GRAIN, MAPLE_EDGE, seed=number)
    pen, digits = ImageDraw.Draw(image), str(number)
    font = ImageFont.load_default(size=420 if number < 10 else 360)
    spacing = 176
    for place, digit in enumerate(digits):
        x = SIZE / 2 + (place - (len(digits) - 1) / 2) * spacing - 10 * (len(digits) - 1)
        _, top, _, bottom = pen.textbbox((x, 0), digit, font=font, anchor="mm")
        pen.text((x, 238 - (top + bottom) / 2), digit, INK, font, anchor="mm", stroke_width=13)
    return image


def shut_tile() -> Image.Image:
    """A tile lying flat: low and dark, so that the standing ones stand out."""
    return wood((20, 310, SIZE - 21, SIZE - 1), WALNUT, WALNUT_GRAIN, WALNUT_EDGE, seed=0)


def gold_tile() -> Image.Image:
    """What every tile becomes once the box is shut."""
    image = wood((20, 0, SIZE - 21, SIZE - 1), GOLD, GOLD_GRAIN, GOLD_EDGE, seed=0)
    corners = [(n * math.tau / 10, 88 if n % 2 else 205) for n in range(10)]
    star = [
        (SIZE / 2 + reach * math.sin(turn), 256 - reach * math.cos(turn)) for turn, reach in corners
    ]
    ImageDraw.Draw(image).polygon(star, fill=IVORY, outline=GOLD_EDGE, width=14)
    return image


def die(face: int) -> Image.Image:
    image = Image.new("RGBA", (SIZE, SIZE), (*IVORY_EDGE, 0))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle(
        (16, 16, SIZE - 17, SIZE - 17), 100, fill=IVORY, outline=IVORY_EDGE, width=16
    )
    for column, row in PIPS[face]:
        centre = (SIZE / 2 + column * 122, SIZE / 2 + row * 126)
        pen.circle(centre, 78 if face == 1 else 50, fill=RED if face == 1 else INK)
    return image


def avatar() -> Image.Image:
    """Draws a tile and a die on felt, inside the circle that Discord cuts an avatar to."""
    picture = Image.new("RGBA", (SIZE, SIZE), (31, 107, 68))
    picture.alpha_composite(tile(9).resize((280, 280), Image.Resampling.LANCZOS), (70, 95))
    tilted = die(5).rotate(-14, Image.Resampling.BICUBIC, expand=True)
    picture.alpha_composite(tilted.resize((230, 230), Image.Resampling.LANCZOS), (230, 210))
    return picture.convert("RGB")


def main() -> None:
    avatar().save(Path(__file__).parent.parent / "docs" / "avatar.png", optimize=True)
    pictures = {f"tile_{number}": tile(number) for number in range(1, 13)}
    pictures |= {"tile_shut": shut_tile(), "tile_gold": gold_tile()} | {
        f"die_{face}": die(face) for face in PIPS
    }
    for name, picture in pictures.items():
        small = picture.resize((EMOJI_SIZE, EMOJI_SIZE), Image.Resampling.LANCZOS)
        small.save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
