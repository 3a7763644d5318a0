"""How to play, on one screen."""

from bot.game.rules import CLASSIC, MODES
from bot.ui.emoji import Art
from bot.ui.layout import Accent, View, card, lines, rule


def help_card(art: Art) -> View:
    return card(
        Accent.WOOD,
        lines(
            "### How to play Shut the Box",
            "Roll, then flip any tiles that add up to the roll.",
            art.box(CLASSIC, CLASSIC.full - {3, 5}),
            f"-# {art.dice((6, 2))} Rolled 8, so flipped 3 + 5",
            "When nothing fits, the tiles left are your score. **Lowest wins.** "
            "Flip them all to **shut the box**.",
            "-# With no tile above 6 left, you may roll one die.",
        ),
        rule(),
        lines(*(f"-# **{mode.name}** · {mode.summary}" for mode in MODES.values())),
        rule(),
        lines(
            "`/shutbox start` · open a table",
            "`/shutbox daily` · today's dice",
            "`/shutbox practice` · with hints",
            "-# Also `leaderboard`, `stats`, `privacy`, "
            "`board` to bring the table down, and `stop` to leave it.",
        ),
    )
