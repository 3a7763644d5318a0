"""The daily post needs no nursing, whatever Discord or the machine's clock does."""

from datetime import date

import discord
import pytest
from simcord.backend.models.channel import Overwrite, OverwriteType

from tests.cogs.daily.days import SETTINGS, latest_post, lose_daily, post_now, posts, section
from tests.world import DAY, HOUR, buttons, pings, text

FORTNIGHT = 14 * DAY


async def settings(world, **options):
    return await world.slash(world.admin, SETTINGS, **options)


def role_pings(world):
    return [each for each in world.channel.history() if "<@&" in each.content]


@pytest.fixture
async def news(world):
    """This channel has the post, which is due at 09:00."""
    channel = world.guild.create_text_channel("news")
    await world.env.settle()
    await settings(world, daily_channel=channel)
    return channel


@pytest.fixture
async def pinging(world):
    await settings(world, daily_role=world.guild.create_role("Players", mentionable=True))


async def allow_posts(world, channel, is_allowed):
    denied = discord.Permissions(send_messages=not is_allowed).value
    everyone = Overwrite(world.guild.id, OverwriteType.ROLE, deny=denied)
    world.env.backend.set_overwrite(channel.id, everyone)
    await world.env.settle()


async def test_a_channel_that_is_locked_for_a_morning_costs_only_that_days_post(world, news):
    await allow_posts(world, news, False)
    await world.skip(9 * HOUR)
    await world.wait(600)
    assert len(world.logged()) == 1
    card = text(await settings(world))
    assert "until it has these permissions: Send Messages." in card
    assert "The last post failed" in card
    await allow_posts(world, news, True)
    await world.skip(DAY)
    assert len(posts(world, news)) == 1
    card = text(await settings(world))
    assert "The last post went out" in card
    assert "⚠️" not in card


@pytest.mark.parametrize("noticed", ["at once", "by the post", "by the settings"])
async def test_the_settings_say_that_the_channel_is_gone(world, news, noticed):
    if noticed != "at once":  # as if the bot had been off
        await world.bot.remove_cog("PostSettingsCog")
    world.env.backend.delete_channel(news.id)
    await world.env.settle()
    if noticed == "by the post":
        await world.skip(9 * HOUR)
        assert len(world.logged()) == 1
    if noticed != "by the settings":
        assert world.query("SELECT daily_post, daily_channel FROM servers") == [(1, None)]
    card = await settings(world)
    assert "Daily post: its channel has been deleted" in text(card)
    assert "next post" not in text(card)
    assert "permissions" not in text(card)
    await world.click(world.admin, card, "Post here daily")
    await world.skip(9 * HOUR)
    assert len(posts(world)) == 1


async def test_a_paused_post_whose_channel_is_deleted_resumes_where_it_is_turned_on(world, news):
    await settings(world, daily_post=False)
    world.env.backend.delete_channel(news.id)
    await world.env.settle()
    assert str(news.id) not in text(await settings(world))
    assert f"09:00 in <#{world.channel.id}>" in text(await settings(world, daily_post=True))


async def test_the_deletion_of_another_channel_changes_nothing(world, news):
    world.env.backend.delete_channel(world.guild.create_text_channel("other").id)
    await world.env.settle()
    assert f"09:00 in <#{news.id}>" in text(await settings(world))


def block(world, method, path):
    world.env.inject_error(method, path, status=403, code=40333)


async def test_a_post_outlasts_cloudflares_passing_block(world, news):
    block(world, "POST", "/channels/*/messages")
    await world.skip(9 * HOUR)
    await world.wait(10)
    assert len(world.logged()) == 1
    assert len(posts(world, news)) == 1


async def test_an_edit_of_the_post_outlasts_cloudflares_passing_block(world):
    await post_now(world)
    block(world, "PATCH", "/channels/*/messages/*")
    await lose_daily(world, world.ada)
    await world.wait(10)
    assert len(world.logged()) == 1
    assert section(latest_post(world), "Daily box") == ["🥇 Ada · scored 135"]


async def test_a_turns_ping_outlasts_cloudflares_passing_block(world):
    block(world, "POST", "/channels/*/messages")
    await world.group(world.ada, world.bob, pace="relaxed")
    await world.wait(10)
    assert len(world.logged()) == 1
    assert len(pings(world)) == 1


async def test_a_games_redraw_outlasts_cloudflares_passing_block(world):
    table = await world.solo(world.ada, ([(6, 3)], []))
    await world.wait(900)  # The card can now be reached only through its channel.
    block(world, "PATCH", f"/channels/*/messages/{table.id}")
    await world.skip(HOUR)
    await world.wait(90)
    assert len(world.logged()) == 1
    assert "Play again" in buttons(table)


async def test_a_clock_that_is_a_fortnight_behind_posts_pings_and_deals_nothing(world, pinging):
    await post_now(world)
    await world.restart(downtime=-FORTNIGHT)
    await world.wait(700)
    assert world.logged() == [
        "This machine's clock is days behind. Daily posts wait until it is right"
    ]
    assert "clock is wrong" in text(await world.slash(world.ada, "daily"))
    assert "clock is wrong" in text(await world.slash(world.ada, "puzzle"))
    assert len(posts(world)) == len(role_pings(world)) == 1
    await world.jump(FORTNIGHT)
    await world.wait(2)
    assert len(posts(world)) == len(role_pings(world)) == 1
    assert "1 Jan 2026" in text(await lose_daily(world, world.ada))
    await world.skip_days(1)
    assert "2 Jan 2026" in latest_post(world)
    assert len(posts(world)) == len(role_pings(world)) == 2


async def test_a_post_that_a_slow_clock_held_goes_out_once_the_clock_is_right(world):
    await post_now(world)
    await world.restart(downtime=DAY - FORTNIGHT)
    await world.wait(2)
    assert len(world.logged()) == 1
    await world.jump(FORTNIGHT)
    await world.wait(2)
    assert "2 Jan 2026" in latest_post(world)


async def test_a_clock_that_was_behind_forgets_no_outage_and_invents_none(world):
    await lose_daily(world, world.ada)
    await world.restart(downtime=3 * DAY)
    await world.wait(31)
    await world.restart(downtime=-FORTNIGHT)
    await world.wait(90)
    await world.jump(FORTNIGHT)
    await world.wait(31)
    assert await world.store.absences.excused_days(world.guild.id) == {
        date(2026, 1, number) for number in (1, 2, 3)
    }
    assert "Streak: 2 days" in text(await lose_daily(world, world.ada))


@pytest.mark.parametrize("is_restarted", [True, False])
async def test_a_clock_that_was_a_fortnight_ahead_recovers(world, pinging, is_restarted):
    await post_now(world)
    await world.jump(FORTNIGHT)
    await world.wait(31)
    await lose_daily(world, world.ada)
    assert "15 Jan 2026" in latest_post(world)
    await (world.restart(-FORTNIGHT) if is_restarted else world.jump(-FORTNIGHT))
    await world.wait(31)
    assert "1 Jan 2026" in text(await lose_daily(world, world.ada))
    assert len(posts(world)) == 2
    await world.tidy()
    for number in range(2, 17):
        await world.skip_days(1)
        assert f"Daily games for {number} Jan 2026" in latest_post(world)
    assert len(posts(world)) == len(role_pings(world)) == 17
    assert world.logged() == []
