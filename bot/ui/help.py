"""How to play: the rules on one short page, and the rest a tap away."""

from bot.game.rules import CLASSIC, MODES
from bot.ui import _modes, text
from bot.ui._words import say, translatable
from bot.ui.buttons import HelpPage, Topic
from bot.ui.emoji import Art
from bot.ui.layout import Accent, View, button, card, lines, rows

_TABS = {
    Topic.RULES: translatable("Rules"),
    Topic.MODES: translatable("Modes"),
    Topic.GAMES: translatable("Games"),
    Topic.MORE: translatable("More"),
}


def help_card(art: Art, topic: Topic = Topic.RULES) -> View:
    pages = {
        Topic.RULES: lambda: _rules(art),
        Topic.MODES: _each_mode,
        Topic.GAMES: _games,
        Topic.MORE: _more,
    }
    tabs = [button(say(label), HelpPage(each)) for each, label in _TABS.items() if each is not topic]
    return card(Accent.WOOD, lines(*pages[topic]()), *rows(*tabs))


def _rules(art: Art) -> list[str | None]:
    return [
        f"### {say('How to play Shut the Box')}",
        _modes.rules(CLASSIC),
        art.box(CLASSIC, CLASSIC.full - {3, 5}),
        f"-# {art.dice((6, 2))} " + say("Rolled {roll}, flipped **{tiles}**", roll=8, tiles="3 + 5"),
        say("Open tiles count against you. **Lowest score wins.**"),
        say("Flip them all to **shut the box**, and score 0."),
        text.small(say("With no tile above 6 open, you may roll one die.")),
        say("Type `/shutbox start` to play."),
    ]


def _each_mode() -> list[str | None]:
    return [
        f"### {say('Modes')}",
        say("Choose one with the `mode` option of `/shutbox start`. Each has its own leaderboard."),
        *(f"- {_modes.summary(mode)}" for mode in MODES.values()),
    ]


def _games() -> list[str | None]:
    return [
        f"### {say('Ways to play')}",
        "`/shutbox start`",
        text.small(say("Alone, with up to seven friends, or against the computer with **Add bot**.")),
        "`/shutbox start opponent:`",
        text.small(say("Challenge one person.")),
        "`/shutbox start pace:relaxed`",
        text.small(say("Each turn may take 24 hours.")),
        "`/shutbox party`",
        text.small(say("Everyone plays at once, with a live scoreboard")),
        "`/shutbox daily`",
        text.small(say("Three boxes, on the same dice as everyone here. One attempt a day.")),
        "`/shutbox practice`",
        text.small(say("Private, with hints. It counts nowhere.")),
    ]


def _more() -> list[str | None]:
    return [
        f"### {say('More')}",
        f"**{say('Review')}**",
        text.small(say("After a game, this button shows what each choice cost, and what was luck.")),
        "`/shutbox leaderboard` · `stats`",
        text.small(say("Who is best here, and one player's record.")),
        "`/shutbox board` · `stop`",
        text.small(say("Bring your game down the channel, or leave it.")),
        "`/shutbox privacy`",
        text.small(say("See, download or delete what is stored about you")),
    ]
