import gc
import re
from dataclasses import replace

import discord
import pytest

from bot.console.check import try_each_screen
from bot.game.server import DailyPost
from bot.storage.files import copying, restore
from bot.ui.words import say, speaking
from cogs.daily.post_cards import role_ping
from tests.cogs.daily.days import SETTINGS, latest_post, play, posts
from tests.world import DAY, HOUR, allowed_mentions, buttons, shown, text


@pytest.fixture
async def posting(world):
    card = text(await world.slash(world.admin, SETTINGS, daily_channel=world.channel, daily_hour=9))
    assert f"09:00 in <#{world.channel.id}>" in card
    return world


async def test_a_late_bot_posts_that_day_and_nothing_posts_twice(posting):
    world = posting
    await world.restart(downtime=2 * DAY + 20 * HOUR)
    await world.wait(2)
    assert len(posts(world)) == 1
    await world.restart()
    for step in (-DAY, DAY):
        await world.jump(step)
        await world.restart()
    for options in (
        {"daily_hour": 20},
        {"timezone": "Pacific/Kiritimati", "daily_hour": 0},
        {"timezone": "Honolulu"},
    ):
        await world.slash(world.admin, SETTINGS, **options)
        await world.wait(2)
    assert len(posts(world)) == 1
    await world.slash(world.admin, SETTINGS, daily_post=False)
    await world.skip(2 * DAY)
    assert len(posts(world)) == 1


async def test_a_refused_post_goes_out_that_day_if_an_admin_turns_it_on_again(posting):
    world = posting
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await world.skip(9 * HOUR)
    await world.wait(2)
    assert len(world.logged()) == 1
    assert posts(world) == []
    await world.slash(world.admin, SETTINGS, daily_post=True)
    await world.wait(2)
    assert len(posts(world)) == 1


async def test_a_channel_where_the_bot_cannot_post_is_refused(world):
    closed = {world.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    channel = world.guild.create_text_channel("news", overwrites=closed)
    await world.env.settle()
    assert "It needs these permissions there: Send Messages." in text(
        await world.slash(world.admin, SETTINGS, daily_channel=channel)
    )
    assert "Daily post: off" in text(await world.slash(world.admin, SETTINGS))


async def test_a_shared_result_opens_the_pressers_own_box(world):
    shared = await world.click(world.ada, await play(world, world.ada), "Share")
    assert "Give up" in buttons(await world.click(world.bob, shared, "Daily box"))


async def test_the_daily_board_covers_yesterday_the_week_and_the_month(world):
    await play(world, world.ada)  # Thursday
    await world.give_up(world.bob, await world.slash(world.bob, "daily"), times=3)
    await world.jump(DAY)
    await play(world, world.ada)
    await world.skip_days(3)  # Monday
    await play(world, world.bob)
    page = await world.slash(world.ada, "leaderboard", board="daily", period="this_month")
    assert "5 Jan 2026" in text(await world.choose(world.ada, page, "daily"))
    assert "4 Jan 2026" in text(await world.choose(world.ada, page, "yesterday"))
    assert "🥇 Bob · 1 point" in text(await world.choose(world.ada, page, "standings"))
    assert "🥇 Ada · 3 points\n🥈 Bob · 2 points" in text(
        await world.choose(world.ada, page, "month")
    )
    assert "Classic · This month" in text(await world.choose(world.ada, page, "average"))
    assert "Thai · This month" in text(await world.choose(world.ada, page, "thai"))
    stats = text(await world.slash(world.ada, "stats"))
    assert "`2` days in the longest streak" in stats
    assert "in a row now" not in stats


async def test_an_excluded_player_is_hidden_everywhere_comes_back_whole_and_cannot_delete_it_away(
    posting,
):
    world, alt = posting, posting.member("Zelda Quux")

    async def is_listed():
        boards = [await world.board(name) for name in ("average", "skill", "daily")]
        (seen,) = {"Zelda" in "".join(board) for board in boards}
        return seen

    async def plays():
        await world.solo(alt, ([], ["Give up", "Yes, give up"]))
        return await play(world, alt)

    await plays()
    assert "• Zelda Quux" in text(
        await world.slash(world.admin, "shutbox-admin exclude", player=alt)
    )
    await world.restart()
    assert not await is_listed()
    assert "first to finish today" in text(await play(world, world.ada))
    assert not buttons(await world.slash(alt, "leaderboard", board="daily"))
    assert (await world.slash(alt, "stats")).ephemeral
    await world.slash(world.admin, "shutbox-admin exclude", player=alt, undo=True)
    assert await is_listed()
    await world.slash(world.admin, "shutbox-admin exclude", player=alt)
    await world.click(alt, await world.slash(alt, "privacy"), "Delete my data", "Yes, delete")
    assert str(alt.id) not in world.dump()
    await world.restart(downtime=DAY)
    assert "• Former player" in text(await world.slash(world.admin, "shutbox-admin exclude"))
    assert not re.search("🥇|🏅|⭐", text(await plays()))
    assert not await is_listed()
    await world.skip(DAY + 9 * HOUR)
    assert "Zelda" not in text(shown(posts(world)[-1]))


@pytest.mark.parametrize(
    ("settings", "utc_hour"),
    [({}, 9), ({"daily_hour": 5}, 5), ({"daily_hour": 20, "timezone": "Asia/Tokyo"}, 11)],
)
async def test_the_post_comes_at_its_hour_in_the_servers_zone_every_day(world, settings, utc_hour):
    await world.slash(world.admin, SETTINGS, daily_post=True, **settings)
    for day, wait in enumerate([utc_hour * HOUR - 10, DAY - 20]):
        await world.skip(wait)
        assert len(posts(world)) == day
        await world.wait(15)
        assert len(posts(world)) == day + 1


async def test_the_post_is_in_the_servers_language(posting):
    await posting.slash(posting.admin, SETTINGS, language="de")
    await posting.skip(9 * HOUR)
    post = posting.channel.history()[-1]
    with speaking("de"):
        assert say("Daily box") in buttons(shown(post))
    assert "Daily box" not in buttons(shown(post))


async def test_the_post_can_go_to_a_thread(world):
    await world.bot.get_channel(world.channel.id).create_thread(
        name="daily", type=discord.ChannelType.public_thread
    )
    await world.slash(world.admin, SETTINGS, daily_channel=(thread := world.channel.threads[0]))
    await world.skip(9 * HOUR)
    assert len(posts(world, thread)) == 1
    assert posts(world) == []


async def test_turning_the_post_off_is_a_pause_that_keeps_its_channel(posting):
    world = posting
    staff = world.guild.create_text_channel("staff")
    card = await world.slash(world.admin, SETTINGS, channel=staff, daily_post=False)
    assert f"turns it on again in <#{world.channel.id}>, at 09:00." in text(card)
    await world.skip(9 * HOUR)
    await world.restart()
    await world.wait(2)
    assert posts(world) == []
    await world.slash(world.admin, SETTINGS, channel=staff, daily_post=True)
    await world.wait(2)
    assert len(posts(world)) == 1
    assert posts(world, staff) == []


async def test_naming_another_channel_moves_the_post_from_the_next_one_on(posting):
    world = posting
    other = world.guild.create_text_channel("other")
    await world.skip(9 * HOUR)
    await world.slash(world.admin, SETTINGS, daily_channel=other)
    await play(world, world.ada)
    await world.wait(30)
    assert "Ada" in latest_post(world)
    assert posts(world, other) == []
    await world.skip(DAY)
    assert len(posts(world)) == 1
    assert len(posts(world, other)) == 1


async def test_a_channel_that_the_bot_cannot_see_is_refused(world):
    hidden = {
        world.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        world.admin: discord.PermissionOverwrite(view_channel=True),
    }
    channel = world.guild.create_text_channel("staff", overwrites=hidden)
    await world.env.settle()
    assert "View Channel" in text(await world.slash(world.admin, SETTINGS, daily_channel=channel))


@pytest.mark.parametrize("way", ["named", "typed there", "resumed", "check"])
async def test_a_thread_that_is_not_in_the_cache_is_asked_for_a_threads_permission(world, way):
    denied = {world.guild.default_role: discord.PermissionOverwrite(send_messages_in_threads=False)}
    channel = world.guild.create_text_channel("news", overwrites=denied)
    await world.env.settle()
    await world.bot.get_channel(channel.id).create_thread(
        name="a", type=discord.ChannelType.public_thread
    )
    await world.env.settle()
    world.bot.get_guild(world.guild.id)._threads.clear()
    if way == "check":
        said = str([each async for each in try_each_screen(world.bot, channel.threads[0].id)])
    elif way == "resumed":
        paused = DailyPost(False, channel.threads[0].id)
        await world.store.servers.change(
            world.guild.id, lambda old: replace(old, daily_post=paused), 0
        )
        said = text(await world.slash(world.admin, SETTINGS, daily_post=True))
    elif way == "named":
        said = text(await world.slash(world.admin, SETTINGS, daily_channel=channel.threads[0]))
    else:
        said = text(await world.slash(world.admin, SETTINGS, channel.threads[0], daily_post=True))
    assert "Send Messages in Threads" in said


async def test_a_post_whose_names_automod_blocks_goes_with_numbers(posting):
    world = posting
    await world.solve_puzzle(world.ada, 5)
    await world.solve_puzzle(world.bob, 9)
    await world.skip(9 * HOUR)
    world.env.inject_error("POST", "/channels/*/messages", status=400, code=200000)
    await world.skip(DAY)
    await world.wait(2)
    post = text(shown(posts(world)[1]))
    assert "Daily puzzle: Player 1 · took 0:05" in post
    assert "`2.` Player 2 · 1 point" in post
    assert "Ada" not in post


def role_pings(world):
    stored = [
        world.env.backend.get_message(world.channel.id, each.id) for each in world.channel.history()
    ]
    assert not any(each.mention_everyone or each.ping_user_ids for each in stored)
    return [each for each in stored if each.ping_role_ids]


@pytest.fixture
async def role(posting):
    role = posting.guild.create_role("Players", mentionable=True)
    card = text(await posting.slash(posting.admin, SETTINGS, daily_role=role))
    assert f"Role pinged with the post: <@&{role.id}>" in card
    assert "⚠️" not in card
    return role


async def test_the_role_is_pinged_in_plain_text_once_a_day_until_it_is_cleared(world, role):
    await world.restart(downtime=9 * HOUR)
    await world.wait(2)
    (ping,) = role_pings(world)
    assert ping.ping_role_ids == [role.id]
    assert ping.components == []
    assert ping.content.endswith(f"/{posts(world)[0].id}")
    await world.give_up(world.ada, await world.slash(world.ada, "daily"), times=3)
    await world.restart(downtime=HOUR)
    await world.slash(world.admin, SETTINGS, daily_role=role, daily_hour=10)
    await world.wait(2)
    assert len(role_pings(world)) == 1
    await world.skip(DAY)
    await world.wait(2)
    assert "Role pinged with the post: none" in text(
        await world.slash(world.admin, SETTINGS, clear_daily_role=True)
    )
    await world.skip(DAY)
    await world.wait(2)
    assert len(posts(world)) == 3
    assert len(role_pings(world)) == 2


async def test_the_role_is_pinged_in_the_language_of_the_post(world, role):
    world.locale = lambda: "de"
    await world.slash(world.admin, SETTINGS, daily_post=True)
    await world.skip(9 * HOUR)
    await world.wait(2)
    (ping,) = role_pings(world)
    (link,) = re.findall(r"https://\S+\d", ping.content)
    with speaking("de"):
        assert ping.content == role_ping(role.id, link)
    assert ping.content != role_ping(role.id, link)


async def test_a_ping_that_failed_after_its_post_goes_once_after_a_restart(
    world, role, monkeypatch
):
    monkeypatch.setattr(world.bot.get_cog("DailyPostCog"), "_ping_role", lambda *_: None)
    await world.skip(9 * HOUR)
    assert len(posts(world)) == 1
    assert role_pings(world) == []
    for _ in range(2):
        await world.restart(downtime=600)
        await world.wait(2)
        assert len(posts(world)) == 1
        assert len(role_pings(world)) == 1


async def test_a_role_that_is_deleted_is_no_longer_pinged(world, role):
    await world.dispatch("guild_role_delete", world.bot.get_guild(world.guild.id).get_role(role.id))
    await world.skip(9 * HOUR)
    await world.wait(2)
    assert len(posts(world)) == 1
    assert role_pings(world) == []


async def test_no_ping_goes_without_its_post(world, role):
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await world.skip(9 * HOUR)
    await world.wait(5)
    assert len(world.logged()) == 1
    assert role_pings(world) == []


async def test_a_role_that_is_set_after_the_post_waits_for_the_next(posting):
    world = posting
    await world.skip(9 * HOUR)
    await world.slash(
        world.admin, SETTINGS, daily_role=world.guild.create_role("Late", mentionable=True)
    )
    await world.restart()
    await world.wait(2)
    assert role_pings(world) == []


async def test_everyone_is_refused_and_so_is_setting_and_clearing_at_once(world, role):
    for options, refusal in [
        ({"daily_role": world.guild.default_role}, "will not ping everyone"),
        ({"daily_role": role, "clear_daily_role": True}, "Use either"),
    ]:
        assert refusal in text(await world.slash(world.admin, SETTINGS, daily_hour=3, **options))
    card = text(await world.slash(world.admin, SETTINGS))
    assert "09:00" in card
    assert f"<@&{role.id}>" in card


@pytest.mark.parametrize(
    ("is_mentionable", "may_mention_all", "is_warned"),
    [(False, False, True), (True, False, False), (False, True, False)],
)
async def test_setting_a_role_says_if_the_bot_cannot_mention_it_in_the_posts_channel(
    world, is_mentionable, may_mention_all, is_warned
):
    overwrites = {
        world.guild.default_role: discord.PermissionOverwrite(mention_everyone=may_mention_all)
    }
    channel = world.guild.create_text_channel("news", overwrites=overwrites)
    role = world.guild.create_role("Players", mentionable=is_mentionable)
    await world.env.settle()
    await world.slash(world.admin, SETTINGS, daily_channel=channel)
    for options in ({"daily_role": role}, {}):
        assert (
            "cannot mention" in text(await world.slash(world.admin, SETTINGS, **options))
        ) == is_warned


@pytest.mark.parametrize("pinged_since", [False, True])
async def test_a_restore_neither_loses_nor_repeats_the_roles_ping(
    world, role, monkeypatch, pinged_since
):
    path = world.settings.database
    copying.copy(path, backup := path.with_name("copy.db"))
    monkeypatch.setattr(world.bot.get_cog("DailyPostCog"), "_ping_role", lambda *_: None)
    await world.skip(9 * HOUR)
    if pinged_since:
        copying.copy(path, backup)
        await world.restart()
        await world.wait(2)
    await world.stop()
    gc.collect()  # a cursor keeps the file open until its process ends
    restore.put_back(backup, path, world.now)
    await world.start()
    await world.wait(5)
    assert len(posts(world)) == 1
    assert len(role_pings(world)) == 1


async def test_the_roles_ping_may_mention_that_role_alone_and_the_post_nobody(world, role):
    await world.slash(world.admin, SETTINGS, turn_pings=False)
    await world.skip(9 * HOUR)
    await world.wait(2)
    assert allowed_mentions(world) == [{"roles": [str(role.id)]}]
    assert posts(world)[0].flags.silent


async def test_a_role_that_is_cleared_while_its_ping_is_owed_is_not_pinged(
    world, role, monkeypatch
):
    monkeypatch.setattr(world.bot.get_cog("DailyPostCog"), "_ping_role", lambda *_: None)
    await world.skip(9 * HOUR)
    await world.slash(world.admin, SETTINGS, clear_daily_role=True)
    await world.restart()
    await world.wait(2)
    assert len(posts(world)) == 1
    assert role_pings(world) == []
