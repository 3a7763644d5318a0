"""A server that has declared its language to Discord gets its public messages in it."""

import discord
import pytest

from bot.ui.words import say, speaking
from tests.world import STUCK_ON_43, buttons, pings, text


def said(locale, sentence, **values):
    with speaking(locale):
        return say(sentence, **values)


def declare(world, locale):
    """Make it a Community server, which simcord cannot do."""
    guild = world.bot.get_guild(world.guild.id)
    guild.features = ["COMMUNITY"]
    guild.preferred_locale = discord.Locale(locale)


@pytest.fixture(autouse=True)
def japanese_players(world):
    world.locale = lambda: "ja"


@pytest.mark.parametrize(
    ("declared", "expected"), [(None, "ja"), ("en-US", "en"), ("de", "de"), ("fi", "en")]
)
async def test_a_challenge_and_its_ping_are_in_the_declared_language(world, declared, expected):
    if declared:
        declare(world, declared)
    table = await world.slash(world.ada, "start", opponent=world.bob)
    assert next(iter(buttons(table))) == said(expected, "Accept")
    values = {"mention": f"<@{world.bob.id}>", "name": "Ada"}
    link = f"https://discord.com/channels/{world.guild.id}/{world.channel.id}/{table.id}"
    assert pings(world)[0].content == said(
        expected, "{mention} {name} challenges you to Shut the Box: {link}", link=link, **values
    )


async def test_so_are_a_party_and_a_leaderboard(world):
    declare(world, "de")
    assert said("de", "Play") in buttons(await world.slash(world.ada, "party"))
    board = await world.slash(world.ada, "leaderboard", board="average")
    assert said("de", "Best average") in text(board)


async def test_what_is_private_stays_in_the_players_own_language(world):
    declare(world, "en-US")
    table = await world.slash(world.ada, "start", opponent=world.bob)
    refusal = await world.click(world.cy, table, "Accept")
    assert text(refusal) == said("ja", "Only the person who was challenged can answer.")
    assert said("ja", "Give up") in buttons(await world.slash(world.cy, "practice"))


async def test_an_admins_choice_comes_before_the_declared_language(world):
    declare(world, "de")
    await world.slash(world.admin, "shutbox-admin settings", language="ru")
    assert said("ru", "Join") in buttons(await world.slash(world.ada, "start"))
    await world.slash(world.admin, "shutbox-admin settings", language="auto")
    assert said("de", "Play") in buttons(await world.slash(world.ada, "party"))


async def test_a_card_that_no_click_redraws_keeps_to_it(world):
    declare(world, "en-US")
    table = await world.group(world.ada, world.bob)
    await world.turn(world.ada, table, STUCK_ON_43)
    await world.wait(125)
    assert "🏆 Ada wins!" in text(table)


async def test_a_server_that_has_not_added_the_bot_is_known_by_what_the_command_carries(
    world, monkeypatch
):
    declare(world, "en-US")
    monkeypatch.setattr(world.bot, "get_guild", lambda _: None)
    assert "Join" in buttons(await world.slash(world.ada, "start"))
