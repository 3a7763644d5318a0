"""This module greets a server that has just invited the bot."""

import discord
from discord.ext import commands

from bot.game.rules import CLASSIC
from bot.ui import offers, text
from bot.ui.buttons import HelpOn, Topic
from bot.ui.emoji import Art
from bot.ui.layout import Accent, View, button, card, lines, rows, rule
from bot.ui.words import say
from cogs.admin.cards import post_here_button
from cogs.support.app import AppCog
from cogs.support.outbox import Outgoing
from cogs.support.permissions import missing_to_post

_TRIED_FOR_SECONDS = 3600


class GreetingCog(AppCog):
    """This cog posts one card in a new server's system channel, if the bot may post there."""

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        channel = guild.system_channel
        if not (channel and guild.me) or missing_to_post(
            channel.permissions_for(guild.me), channel
        ):
            return
        until = self.app.clock() + _TRIED_FOR_SECONDS

        async def write(_: bool) -> View | None:
            with self.app.in_public(guild.id, None):
                return greeting_card(self.app.art) if self.app.clock() < until else None

        # Discord can repeat the event. The key changes only if the bot is invited again.
        key = f"greeting:{guild.id}:{guild.me.joined_at}"
        self.app.outbox.send(Outgoing(key, "greeting a new server", channel.id, until, write))


def greeting_card(art: Art) -> View:
    return card(
        Accent.WOOD,
        lines(
            f"## {say('Shut the Box')}",
            art.large_box(CLASSIC, CLASSIC.full),
            say(
                "Get the lowest score, alone or with friends. Roll two dice, and flip tiles that "
                "add up to the roll. The tiles that are left add up to your score."
            ),
        ),
        *rows(offers.new_game(), button(say("How to play"), HelpOn(Topic.RULES, CLASSIC.name))),
        rule(),
        lines(say("There are two new games every day, with the same dice for everyone here.")),
        *rows(*offers.daily_games()),
        lines(text.small(say("For admins: the bot can post each day's results in this channel."))),
        *rows(post_here_button()),
    )
