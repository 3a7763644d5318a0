"""This module describes each mode in the players' words."""

from bot.game.errors import translatable
from bot.game.rules import Mode
from bot.ui.words import say

NAMES = {
    "classic": translatable("Classic"),
    "ten": translatable("Ten"),
    "twelve": translatable("Twelve"),
    "thai": translatable("Thai"),
    "missionary": translatable("Missionary"),
    "digital": translatable("Digital"),
}
SUMMARIES = {
    "classic": translatable("Classic: tiles 1 to 9"),
    "ten": translatable("Ten: tiles 1 to 10"),
    "twelve": translatable("Twelve: tiles 1 to 12"),
    "thai": translatable("Thai: always two dice. Flip one tile: either die, or their sum"),
    "missionary": translatable("Missionary: each open tile scores 1"),
    "digital": translatable("Digital: open tiles read as one number, so 1 2 5 scores 125"),
}
_RULES = {
    "thai": translatable(
        "Roll two dice, and flip one tile: either die, or their sum. Repeat until nothing fits."
    )
}
_SCORES = {
    "missionary": translatable("Tiles not flipped are **open**. Each adds 1 to your score."),
    "digital": translatable(
        "Tiles not flipped are **open**. Read as one number, they are your score."
    ),
}
_PICKS = {"thai": translatable("Pick one tile: either die, or their sum ({total}).")}


def name(mode: Mode) -> str:
    return say(NAMES[mode.name])


def summary(mode: Mode) -> str:
    return say(SUMMARIES[mode.name])


def rules(mode: Mode) -> str:
    usual = translatable(
        "Roll two dice, and flip tiles that add up to the roll. Repeat until nothing fits."
    )
    return say(_RULES.get(mode.name, usual))


def scoring(mode: Mode) -> str:
    return say(
        _SCORES.get(
            mode.name, translatable("Tiles not flipped are **open**. Their sum is your score.")
        )
    )


def what_to_pick(mode: Mode, total: int) -> str:
    return say(
        _PICKS.get(mode.name, translatable("Pick tiles that add up to {total}.")), total=total
    )
