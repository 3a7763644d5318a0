"""The bot greets a server that invites it, and an admin turns the post on with one tap."""

import discord
import pytest

from bot.ui.words import say, speaking
from tests.cogs.daily.days import SETTINGS, posts
from tests.world import HOUR, allowed_mentions, buttons, shown, text


async def set_system_channel(world, channel):
    world.env.backend.edit_guild(world.guild.id, {"system_channel_id": channel.id})
    await world.env.settle()


async def invite(world):
    await world.dispatch("guild_join", world.bot.get_guild(world.guild.id))
    await world.wait(2)


def sent(world):
    """Return the paths of the calls that sent a message or opened a DM."""
    return [
        call.path
        for call in world.env.http_requests
        if call.method == "POST" and call.path.endswith(("/messages", "/channels"))
    ]


@pytest.fixture
async def greeting(world):
    await set_system_channel(world, world.channel)
    await invite(world)
    (message,) = world.channel.history()
    return message


async def test_it_is_one_card_that_says_the_goal_first_and_pings_nobody(world, greeting):
    assert "\nGet the lowest score, alone or with friends. Roll" in text(shown(greeting))
    assert list(buttons(shown(greeting))) == [
        "Start a game",
        "How to play",
        "Daily box",
        "Puzzle",
        "Post here daily",
    ]
    assert sent(world) == [f"/channels/{world.channel.id}/messages"]
    assert allowed_mentions(world) == []


@pytest.mark.parametrize(
    ("label", "offered", "is_private"),
    [
        ("Start a game", "Join", False),
        ("How to play", None, True),
        ("Daily box", "Give up", True),
        ("Puzzle", "Start", True),
    ],
)
async def test_each_button_opens_its_own_card_even_after_a_restart(
    world, greeting, label, offered, is_private
):
    await world.restart()
    card = await world.click(world.ada, greeting, label)
    assert card.ephemeral == is_private
    assert offered is None or offered in buttons(card)
    assert text(shown(world.channel.history()[0])) == text(shown(greeting))


async def test_a_repeat_of_the_event_brings_no_second_card(world, greeting):
    await world.restart()
    await invite(world)
    assert len(world.channel.history()) == 1


async def test_a_server_that_the_bot_is_already_in_is_not_greeted(world):
    await set_system_channel(world, world.channel)
    await world.restart()
    await world.dispatch("guild_available", world.bot.get_guild(world.guild.id))
    await world.wait(2)
    assert sent(world) == []


@pytest.mark.parametrize("denied", [None, "send_messages", "view_channel"])
async def test_nothing_is_tried_without_a_system_channel_that_takes_posts(world, denied):
    if denied:
        overwrites = {world.guild.default_role: discord.PermissionOverwrite(**{denied: False})}
        channel = world.guild.create_text_channel("welcome", overwrites=overwrites)
        await set_system_channel(world, channel)
    await invite(world)
    assert sent(world) == []


async def test_a_community_server_is_greeted_in_its_own_language(world):
    world.env.backend.edit_guild(world.guild.id, {"preferred_locale": "de"})
    await set_system_channel(world, world.channel)
    world.bot.get_guild(world.guild.id).features = ["COMMUNITY"]
    await invite(world)
    with speaking("de"):
        assert say("Daily box") in buttons(shown(world.channel.history()[0]))
    assert "Daily box" not in buttons(shown(world.channel.history()[0]))


async def test_one_tap_turns_the_post_on_and_says_when_the_day_changes(world, greeting):
    answer = await world.click(world.admin, greeting, "Post here daily")
    assert answer.ephemeral
    for words in (
        "in this channel every day at 09:00 `UTC`",
        "The next post is due on <t:1767258000:f>.",
        "A new day starts at midnight in `UTC`, which is <t:1767312000:t> for you.",
        "`/shutbox-admin settings timezone:`",
    ):
        assert words in text(answer)
    await world.skip(9 * HOUR)
    assert len(posts(world)) == 1


async def test_a_tap_after_the_hour_brings_todays_post_once(world, greeting):
    await world.skip(10 * HOUR)
    for words in ("Today's post is on its way.", "The next post is due on <t:1767344400:f>."):
        assert words in text(await world.click(world.admin, greeting, "Post here daily"))
        await world.wait(2)
        assert len(posts(world)) == 1


async def test_anyone_but_an_admin_is_refused_in_private(world, greeting):
    refusal = await world.click(world.mod, greeting, "Post here daily")
    assert refusal.ephemeral
    assert "Manage Server" in text(refusal)
    assert not world.store.servers[world.guild.id].daily_post.is_on


async def test_the_settings_have_the_button_only_while_the_post_is_off(world):
    card = await world.slash(world.admin, SETTINGS, daily_hour=7)
    await world.click(world.admin, card, "Post here daily")
    card = await world.slash(world.admin, SETTINGS)
    assert f"Daily post: 07:00 in <#{world.channel.id}>" in text(card)
    assert not buttons(card)
    assert "Post here daily" in buttons(await world.slash(world.admin, SETTINGS, daily_post=False))


async def test_the_button_means_this_channel_even_if_a_paused_post_had_another(world):
    other = world.guild.create_text_channel("other")
    await world.slash(world.admin, SETTINGS, daily_channel=other)
    card = await world.slash(world.admin, SETTINGS, daily_post=False)
    await world.click(world.admin, card, "Post here daily")
    await world.skip(9 * HOUR)
    assert len(posts(world)) == 1
    assert posts(world, other) == []


async def test_the_button_is_refused_where_the_bot_cannot_post(world):
    overwrites = {
        world.guild.default_role: discord.PermissionOverwrite(send_messages=False),
        world.admin: discord.PermissionOverwrite(send_messages=True),
    }
    staff = world.guild.create_text_channel("staff", overwrites=overwrites)
    await world.env.settle()
    card = await world.slash(world.admin, SETTINGS, staff)
    assert "Send Messages" in text(await world.click(world.admin, card, "Post here daily"))
    assert not world.store.servers[world.guild.id].daily_post.is_on
