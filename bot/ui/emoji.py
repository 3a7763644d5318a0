"""This module draws tiles and dice as text, with the bot's own emoji or else with Unicode."""

from collections.abc import Mapping
from functools import lru_cache
from importlib import resources
from math import ceil

from bot.game.rules import Mode, Roll, Tiles

LONGEST_ROW = 9
"""More tiles than this would wrap on a phone, so the box is set in two rows."""

_KEYCAPS = {
    n: f"{n}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}" for n in range(1, 10)
} | {10: "🔟"}


def pictures() -> dict[str, bytes]:
    """The PNG for each emoji, by name."""
    files = sorted((resources.files("bot.ui") / "art").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".png"): file.read_bytes()
        for file in files
        if file.name.endswith(".png")
    }


class Art:
    """This draws boxes and dice. It uses Unicode until `use` gives it the uploaded emoji."""

    def __init__(self) -> None:
        self.use({})

    def use(self, emoji: Mapping[str, str]) -> None:
        """Switch to uploaded emoji, given the markup of every picture by name."""
        self._emoji = emoji
        self._drawn = lru_cache(maxsize=512)(self._draw)

    def box(self, mode: Mode, standing: Tiles, prefix: str = "") -> str:
        """The whole box, with `prefix` before each row.

        The spaces keep a screen reader's words apart.
        """
        return self._drawn(mode, standing, prefix)

    def large_box(self, mode: Mode, standing: Tiles) -> str:
        """Draw the box as a heading, in which emoji are larger.

        Nine fit a phone only with no gaps.
        """
        return self._drawn(mode, standing, "## ", "") if self._emoji else self.box(mode, standing)

    def dice(self, roll: Roll) -> str:
        return "".join([self._emoji[f"die_{face}"] for face in roll]) if self._emoji else "🎲"

    def _draw(self, mode: Mode, standing: Tiles, prefix: str, gap: str = " ") -> str:
        tiles = [self._tile(mode, number, number in standing) for number in range(1, mode.size + 1)]
        if not standing:  # a shut box turns to gold
            tiles = [self._emoji.get("tile_gold", "⭐")] * mode.size
        if mode.size <= LONGEST_ROW:
            return prefix + gap.join(tiles)
        half = ceil(mode.size / 2)
        return f"{prefix}{gap.join(tiles[:half])}\n{prefix}{gap.join(tiles[half:])}"

    def _tile(self, mode: Mode, number: int, is_standing: bool) -> str:
        if self._emoji:
            return self._emoji[f"tile_{number}" if is_standing else "tile_shut"]
        if mode.size in _KEYCAPS:
            return _KEYCAPS[number] if is_standing else "⬛"
        # Unicode has no keycap for 11 or 12, so a larger box is set as matching chips of code.
        return f"`{number:02}`" if is_standing else "`··`"
