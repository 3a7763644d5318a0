"""This module describes each mode in the players' words."""

from bot.game.box import Box
from bot.game.errors import translatable
from bot.game.rules import THAI, Mode
from bot.ui.words import one_of, say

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
    "thai": translatable("Thai: flip one tile a roll, matching either die or their sum"),
    "missionary": translatable("Missionary: your score is how many tiles are left"),
    "digital": translatable("Digital: the tiles left form one number, so 1 2 5 scores 125"),
}
_RULES = {
    "thai": translatable(
        "Roll two dice, and flip one tile that matches either die or their sum. "
        "Keep rolling until nothing fits."
    )
}
_SCORES = {
    "missionary": translatable("Your score is how many tiles are left open."),
    "digital": translatable("The tiles left open, read as one number, are your score."),
}


def name(mode: Mode) -> str:
    return say(NAMES[mode.name])


def summary(mode: Mode) -> str:
    return say(SUMMARIES[mode.name])


def goal() -> str:
    return say("**Flip tiles to get the lowest score.**")


def rules(mode: Mode) -> str:
    usual = translatable(
        "Roll two dice, and flip any tiles that add up to the roll. "
        "Keep rolling until nothing fits."
    )
    return say(_RULES.get(mode.name, usual))


def scoring(mode: Mode) -> str:
    usual = translatable("The tiles left open add up to your score.")
    return say(_SCORES.get(mode.name, usual))


def shutting() -> str:
    return say("Flip them all for a perfect 0. That is called **shutting the box**.")


def what_to_flip(box: Box) -> str:
    """Tell the player what the open roll lets them do. Under the Thai rule it names the tiles."""
    if box.mode is THAI:
        return say("Flip {choices}.", choices=one_of([str(min(flip)) for flip in box.legal_flips]))
    return say("Flip tiles that add up to {sum}.", sum=sum(box.rolls[-1]))
