"""The modes, in players' words."""

from bot.game.rules import Mode
from bot.ui._words import later, say

NAMES = {
    "classic": later("Classic"),
    "ten": later("Ten"),
    "twelve": later("Twelve"),
    "thai": later("Thai"),
    "missionary": later("Missionary"),
    "digital": later("Digital"),
}
SUMMARIES = {
    "classic": later("Classic: tiles 1 to 9"),
    "ten": later("Ten: tiles 1 to 10"),
    "twelve": later("Twelve: tiles 1 to 12"),
    "thai": later("Thai: always two dice, and one tile at a time"),
    "missionary": later("Missionary: each open tile scores 1"),
    "digital": later("Digital: open tiles read as one number, so 1 2 5 scores 125"),
}
_RULES = {
    "thai": later(
        "Roll, flip one tile equal to either die or to their sum, and roll again until nothing fits."
    ),
}
_PICKS = {"thai": later("Pick one tile: either die, or their sum ({total}).")}


def name(mode: Mode) -> str:
    return say(NAMES[mode.name])


def summary(mode: Mode) -> str:
    return say(SUMMARIES[mode.name])


def rules(mode: Mode) -> str:
    usual = later("Roll, flip tiles that add up to the roll, and roll again until nothing fits.")
    return say(_RULES.get(mode.name, usual))


def what_to_pick(mode: Mode, total: int) -> str:
    return say(_PICKS.get(mode.name, later("Pick tiles that add up to {total}.")), total=total)
