"""This module is `/shutbox help`: the rules on one short page, and the rest a tap away."""

import discord
from discord import app_commands

from bot import __version__
from bot.game.errors import translatable
from bot.game.rules import CLASSIC, MODES, Mode
from bot.game.table import Kind
from bot.ui import modes, picker, text
from bot.ui.buttons import HelpOn, HelpTab, Topic
from bot.ui.emoji import Art
from bot.ui.layout import Accent, View, button, card, lines, rows
from bot.ui.looks import LOOKS
from bot.ui.notices import About
from bot.ui.words import say
from cogs.leaderboard.board_card import STANDINGS_RULE, WEEK_RULE
from cogs.support.app import AppCog
from cogs.support.reply import Reply


class HelpCog(AppCog):
    """This cog shows the pages of help."""

    async def cog_load(self) -> None:
        gate = self.app.gate
        gate.route(HelpOn, self._show)
        gate.route(HelpTab, self._show)

    @app_commands.command(description=picker.HELP)
    async def help(self, interaction: discord.Interaction) -> None:
        async with self.app.gate.answering(interaction) as reply:
            await reply.send(help_card(self.app.art, invite=True, about=self.app.about))

    async def _show(self, reply: Reply, page: HelpOn) -> None:
        mode = self.app.mode(reply.community_id, page.mode)
        card = help_card(self.app.art, page.topic, mode, about=self.app.about)
        await (reply.edit(card) if isinstance(page, HelpTab) else reply.send(card))


_TABS = {
    Topic.RULES: translatable("Rules"),
    Topic.MODES: translatable("Modes"),
    Topic.GAMES: translatable("Games"),
    Topic.PARTY: translatable("Party"),
    Topic.DAILY: translatable("Each day"),
    Topic.MORE: translatable("More"),
}
_OTHER_GAMES = {
    "party": picker.PARTY,
    "daily": picker.DAILY,
    "puzzle": picker.PUZZLE,
    "practice": picker.PRACTICE,
}


def help_card(
    art: Art,
    topic: Topic = Topic.RULES,
    mode: Mode = CLASSIC,
    *,
    invite: bool = False,
    about: About | None = None,
) -> View:
    """`invite` says how to start, for someone who is not at a game already."""
    pages = {
        Topic.RULES: lambda: [
            *_rules(art, mode),
            say("Type `/shutbox start` to play.") if invite else None,
        ],
        Topic.MODES: _each_mode,
        Topic.GAMES: _games,
        Topic.PARTY: lambda: [*_party(), *_rules(art, mode)],
        Topic.DAILY: _each_day,
        Topic.MORE: _more,
    }
    tabs = [
        button(say(label), HelpTab(each, mode.name))
        for each, label in _TABS.items()
        if each is not topic
    ]
    foot = [lines(text.small(" · ".join([*about.links(), f"`v{__version__}`"])))] if about else []
    return card(Accent.WOOD, lines(*pages[topic]()), *rows(*tabs[:3]), *rows(*tabs[3:]), *foot)


def _rules(art: Art, mode: Mode) -> list[str | None]:
    example = mode.legal_flips(mode.full, (6, 2))[1]
    return [
        f"### {say('How to play')}",
        say("The box holds tiles 1 to {last}.", last=mode.size),
        modes.rules(mode),
        art.large_box(mode, mode.full - example),
        f"-# {art.dice((6, 2))} "
        + say(
            "Rolled {roll}, flipped **{tiles}**", roll=text.roll((6, 2)), tiles=text.flip(example)
        ),
        f"{modes.scoring(mode)} {say('**Lowest score wins.**')}",
        say("Flip them all to **shut the box**, and score 0."),
        text.small(say("With no tile above 6 open, you may roll one die."))
        if mode.allows_one_die
        else None,
        text.small(say("Each player takes one turn a round, on a fresh box.")),
    ]


def _each_mode() -> list[str | None]:
    return [
        f"### {say('Modes')}",
        text.small(say("Choose one under **Options** in a lobby. Each has its own leaderboard.")),
        *(f"- {modes.summary(mode)}" for mode in MODES.values()),
    ]


def _games() -> list[str | None]:
    return [
        f"### {say('Ways to play')}",
        "`/shutbox start`",
        text.small(
            say("Alone, with up to seven friends, or against the computer with **Add bot**.")
        ),
        "`/shutbox start opponent:`",
        text.small(say("Challenge one person.")),
        "`/shutbox start pace:relaxed`",
        text.small(say("Each turn may take 24 hours.")),
        *(f"`/shutbox {name}`\n-# {say(words)}" for name, words in _OTHER_GAMES.items()),
    ]


def _party() -> list[str | None]:
    return [
        f"### {say('How a party works')}",
        say(
            "Everyone plays at once. **Play** opens a box that only you can see, "
            "and your total goes on the scoreboard."
        ),
        say(
            "**Last call** stops anyone else from entering. "
            "Those still playing then have 90 seconds to finish."
        ),
    ]


def _each_day() -> list[str | None]:
    return [
        f"### {say('Each day')}",
        "`/shutbox daily`",
        say(LOOKS[Kind.DAILY].intro or ""),
        "`/shutbox puzzle`",
        say(LOOKS[Kind.PUZZLE].intro or ""),
        f"### {say('Standings')}",
        f"{say(STANDINGS_RULE)} {say(WEEK_RULE)}",
        text.small(
            say("You get one box and one puzzle a day. Finishing either keeps your streak.")
        ),
    ]


def _more() -> list[str | None]:
    return [
        f"### {say('More')}",
        f"**{say('Review')}**",
        text.small(
            say("After a game, this button shows what came from mistakes, and what from luck.")
        ),
        "`/shutbox leaderboard` · `stats`",
        text.small(say("Who is best here, and one player's record.")),
        "`/shutbox board` · `stop`",
        text.small(say("Bring your game down the channel, or leave it.")),
        "`/shutbox privacy`",
        text.small(say(picker.PRIVACY)),
    ]
