"""This module is `/shutbox help`: the rules on one short page, and the rest a tap away."""

import discord
from discord import app_commands

from bot import __version__
from bot.game.daily import DAILY_GAMES
from bot.game.errors import translatable
from bot.game.puzzle import HINT_SECONDS
from bot.game.rules import CLASSIC, MODES, Mode
from bot.ui import modes, picker, text
from bot.ui.buttons import HelpOn, HelpTab, Topic
from bot.ui.emoji import Art
from bot.ui.layout import Accent, View, button, card, lines, rows
from bot.ui.notices import About
from bot.ui.words import say
from cogs.leaderboard.board_card import POINTS_RULE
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
    Topic.DAILY: translatable("Daily games"),
    Topic.GAMES: translatable("Ways to play"),
    Topic.MODES: translatable("Modes"),
    Topic.PARTY: translatable("Party"),
    Topic.MORE: translatable("Commands"),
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
    return card(Accent.WOOD, lines(*pages[topic]()), *rows(*tabs), *foot)


def _rules(art: Art, mode: Mode) -> list[str | None]:
    roll = (6, 2)
    example = mode.legal_flips(mode.full, roll)[1]
    one_die = say("Once every tile above 6 is flipped, you may choose to roll just one die.")
    return [
        f"### {say('How to play')}",
        f"{modes.goal()} {say('The box has tiles 1 to {highest_tile}.', highest_tile=mode.size)}",
        modes.rules(mode),
        art.large_box(mode, mode.full - example),
        f"-# {art.dice(roll)} "
        + say(
            "For example, a roll of {roll} can flip **{tiles}**.",
            roll=text.roll(roll),
            tiles=text.flip(example),
        ),
        modes.scoring(mode),
        modes.shutting(),
        text.small(one_die) if mode.allows_one_die else None,
        text.small(say("In each round, every player gets a fresh box.")),
    ]


def _each_mode() -> list[str | None]:
    return [
        f"### {say('Modes')}",
        text.small(
            say(
                "A mode changes the rules. Choose one under **Options** before a game starts. "
                "Each has its own leaderboard."
            )
        ),
        *(f"- {modes.summary(mode)}" for mode in MODES.values()),
    ]


def _games() -> list[str | None]:
    return [
        f"### {say('Ways to play')}",
        "`/shutbox start`",
        text.small(
            say(
                "Play alone or with up to seven friends. "
                "Press **Add bot** to play against the computer."
            )
        ),
        "`/shutbox start opponent:`",
        text.small(say("Challenge one person.")),
        "`/shutbox start pace:relaxed`",
        text.small(say("Play over several days, with 24 hours for each move.")),
        *(f"`/shutbox {name}`\n-# {say(words)}" for name, words in _OTHER_GAMES.items()),
    ]


def _party() -> list[str | None]:
    return [
        f"### {say('How a party works')}",
        say(
            "Everyone plays at the same time, and the lowest score wins. Press **Play** for a box "
            "that only you can see. Your score then goes on the scoreboard."
        ),
        say(
            "**Last call** stops anyone else from joining. "
            "Those who are still playing then have 90 seconds to finish."
        ),
    ]


def _each_day() -> list[str | None]:
    games = [
        f"**{say(game.title)}** · `/shutbox {game.kind}`\n{say(game.intro)}"
        for game in DAILY_GAMES.values()
    ]
    return [
        f"### {say('Daily games')}",
        *games,
        text.small(
            say(
                "The puzzle is easiest on Monday and hardest at the weekend. Each hint adds "
                "{seconds} seconds to your time.",
                seconds=HINT_SECONDS,
            )
        ),
        f"### {say('Points')}",
        say(POINTS_RULE),
        say(
            "Whoever has the most points wins the week or the month. "
            "Only your best four days count each week, but a month counts every day."
        ),
        text.small(
            say("You can play each game once a day. Finish either one to keep your streak.")
        ),
    ]


def _more() -> list[str | None]:
    commands = {
        "leaderboard": picker.LEADERBOARD,
        "stats": picker.STATS,
        "board": picker.BOARD,
        "stop": picker.STOP,
        "privacy": picker.PRIVACY,
    }
    return [
        f"### {say('Commands')}",
        *(f"`/shutbox {name}`\n-# {say(words)}" for name, words in commands.items()),
        say("After a game, press **Review** to see your mistakes and your luck."),
    ]
