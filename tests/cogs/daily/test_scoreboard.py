"""The daily post is the day's scoreboard."""

import asyncio
import re
from datetime import date, timedelta
from types import SimpleNamespace
from unittest.mock import AsyncMock

import discord
import pytest

from bot.game.table import Kind
from bot.ui.words import say, speaking
from cogs.support.background import Background
from tests.cogs.daily.days import (
    EXCLUDE,
    SETTINGS,
    latest_post,
    lose_daily,
    post_now,
    posts,
    scored,
    section,
)
from tests.storage.history import finish
from tests.world import DAY, allowed_mentions, as_json, buttons, shown, text
from tools.wire import messages

DECEMBER_31, JANUARY_1 = date(2025, 12, 31), date(2026, 1, 1)
POST = "/channels/*/messages/*"


def edits(world):
    return [
        call
        for call in world.env.http_requests
        if call.method == "PATCH" and call.path.startswith("/channels/")
    ]


async def test_a_first_post_is_short_and_has_no_rules(world):
    assert (await post_now(world)).splitlines() == [
        "### Daily games for 1 Jan 2026",
        "-# Everyone here gets the same dice.",
        "Daily box · lowest score wins",
        "-# Nobody has finished it yet.",
        "Daily puzzle · fastest wins",
        "-# Nobody has finished it yet.",
    ]
    assert list(buttons(shown(posts(world)[0]))) == [
        "Daily box",
        "Puzzle",
        "Yesterday's solution",
        "Standings",
    ]


async def test_each_of_its_buttons_answers_in_private_and_leaves_it_alone(world):
    before = await post_now(world)
    (post,) = posts(world)
    for label in buttons(shown(post)):
        assert (await world.click(world.ada, post, label)).ephemeral
    assert latest_post(world) == before


async def test_within_a_minute_it_shows_whoever_finishes_either_game(world):
    await post_now(world)
    await lose_daily(world, world.ada)
    await world.solve_puzzle(world.bob)
    await world.slash(world.cy, "daily")
    await world.wait(59)
    post = latest_post(world)
    assert section(post, "Daily box") == ["🥇 Ada · scored 135"]
    assert re.fullmatch(r"🥇 Bob · took 0:0\d", *section(post, "Daily puzzle"))
    assert not re.search("Cy|Open:|[Rr]oll", post)
    assert len(world.channel.history()) == 1
    assert allowed_mentions(world) == []


async def test_it_lists_ten_for_each_game_and_counts_the_rest(world):
    await scored(world, JANUARY_1, **{f"p{n}": n for n in range(1, 41)})
    await scored(world, JANUARY_1, Kind.PUZZLE, **{f"p{n}": n for n in range(1, 11)})
    post = await post_now(world)
    assert len(section(post, "Daily box")) == len(section(post, "Daily puzzle")) == 10
    assert "`10.` P10 · scored 10\n-# and 30 more players\n" in post
    assert post.count("more player") == 1


async def test_people_come_in_order_winners_today_yesterday_and_the_week(world):
    await scored(world, date(2025, 12, 28), ada=1)
    await scored(world, DECEMBER_31, bob=1, cy=2)
    await scored(world, DECEMBER_31, Kind.PUZZLE, bob=61)
    await scored(world, JANUARY_1, cy=7)
    assert (await post_now(world)).splitlines() == [
        "### 👑 Bob is the champion of December 2025!",
        "-# 3 points",
        "### 🏆 Ada wins the week of 22 Dec!",
        "-# 1 point",
        "### Daily games for 1 Jan 2026",
        "-# Everyone here gets the same dice.",
        "Daily box · lowest score wins",
        "🥇 Cy · scored 7",
        "Daily puzzle · fastest wins",
        "-# Nobody has finished it yet.",
        "Yesterday's best",
        "Daily box: Bob · scored 1",
        "Daily puzzle: Bob · took 1:01",
        "This week's leaders",
        "`1.` Bob · 3 points",
        "`2.` Cy · 2 points",
        "-# 🔥 This server has played 2 days in a row.",
    ]


async def test_a_streak_of_one_day_is_not_told(world):
    await scored(world, JANUARY_1, ada=1)
    assert "in a row" not in await post_now(world)


async def test_an_exclusion_takes_a_player_off_it_and_an_undo_puts_them_back(world):
    await scored(world, JANUARY_1, ada=1, bob=2)
    await post_now(world)
    await world.slash(world.admin, EXCLUDE, player=world.ada)
    await world.solve_puzzle(world.ada)
    await world.wait(30)
    assert "Ada" not in latest_post(world)
    assert section(latest_post(world), "Daily box") == ["🥇 Bob · scored 2"]
    await world.slash(world.admin, EXCLUDE, player=world.ada, undo=True)
    await world.wait(30)
    assert section(latest_post(world), "Daily box") == ["🥇 Ada · scored 1", "🥈 Bob · scored 2"]


@pytest.mark.parametrize("is_cut_short", [False, True])
async def test_a_deletion_takes_the_name_off_todays_post_and_yesterdays(world, is_cut_short):
    await post_now(world)
    await lose_daily(world, world.ada)
    await world.wait(30)
    await world.skip_days(1)
    await lose_daily(world, world.ada)
    await world.wait(30)
    assert ["Ada" in text(shown(each)) for each in posts(world)] == [True, True]
    if is_cut_short:
        world.env.inject_error("PATCH", POST, status=503, times=None)
    await world.delete_data(world.ada)
    if is_cut_short:
        await world.stop()
        world.env.backend.faults.clear()
        await world.start()
    await world.wait(30)
    assert ["Ada" in text(shown(each)) for each in posts(world)] == [False, False]


async def test_a_result_that_the_last_run_never_showed_is_shown_after_a_restart(world):
    await post_now(world)
    await scored(world, JANUARY_1, ada=1)
    await world.restart()
    await world.wait(2)
    assert section(latest_post(world), "Daily box") == ["🥇 Ada · scored 1"]


async def test_a_result_that_comes_while_the_post_is_on_its_way_is_shown(world, monkeypatch):
    record = world.store.posts.record

    async def record_slowly(*arguments):
        await world.bot.app.background.pause(5)
        await record(*arguments)

    monkeypatch.setattr(world.store.posts, "record", record_slowly)
    await post_now(world)
    await lose_daily(world, world.ada)
    await world.wait(30)
    assert section(latest_post(world), "Daily box") == ["🥇 Ada · scored 135"]


async def test_a_community_servers_post_keeps_its_language_across_a_restart(world, monkeypatch):
    monkeypatch.setattr(
        "cogs.support.app.declared_language", lambda guild, locale: "de" if guild else None
    )
    await scored(world, JANUARY_1, ada=1)
    await post_now(world)
    with speaking("de"):
        label = say("Daily box")
    assert label in buttons(shown(posts(world)[0]))
    with monkeypatch.context() as patch:
        # The real gateway takes seconds to fill the cache of servers.
        ready = asyncio.Event()
        patch.setattr(discord.Client, "get_guild", lambda *_: None)
        patch.setattr(
            discord.Client,
            "wait_until_ready",
            lambda _: world.env.external_wait(ready.wait(), reason="connecting"),
        )
        await world.restart()
        await world.wait(2)
    ready.set()
    await world.wait(2)
    assert label in buttons(shown(posts(world)[0]))


async def test_after_a_fortnight_off_it_names_every_winner_with_dates(world):
    await world.restart(downtime=24 * DAY)  # Sunday 25 January
    await post_now(world)
    await scored(world, date(2026, 1, 18), cy=1)
    await scored(world, date(2026, 1, 25), ada=1, bob=2)
    await scored(world, date(2026, 2, 3), bob=1)
    await world.restart(downtime=16 * DAY)
    await world.wait(2)
    assert re.findall("### ([👑🏆].*)", latest_post(world)) == [
        "👑 Ada is the champion of January 2026!",
        "🏆 Bob wins the week of 2 Feb!",
        "🏆 Ada wins the week of 19 Jan!",
    ]


@pytest.mark.parametrize(("days_off", "weeks", "months"), [(1, 1, 1), (84, 6, 2)])
@pytest.mark.parametrize("language", ["en", "de"])
async def test_the_fullest_post_fits_in_a_message(world, days_off, weeks, months, language):
    await world.slash(world.admin, SETTINGS, language=language)
    today = date(2026, 6, 1)  # a Monday
    await world.restart(downtime=((today - JANUARY_1).days - days_off) * DAY)
    await post_now(world)
    users = [10**18 + n for n in range(30)]
    async with world.store.database.transaction() as db:
        await db.executemany(
            "INSERT INTO players (guild_id, user_id, name) VALUES (?, ?, ?)",
            [(world.guild.id, user, "_" * 32) for user in users],
        )
    days = [today - timedelta(days=ago) for ago in range(90)]
    for kind in (Kind.DAILY, Kind.PUZZLE):
        results = [(day, user, 100) for day in days[1:] for user in users]
        results += [(today, user, 100 + n) for n, user in enumerate(users)]
        await finish(world.store, results, world.guild.id, kind)
    await world.restart(downtime=days_off * DAY)
    await world.wait(2)
    assert len(posts(world)) == 2
    assert latest_post(world).count("🏆") == weeks
    assert latest_post(world).count("👑") == months
    assert messages.faults(as_json(shown(posts(world)[-1]))) == []


async def test_a_rush_of_results_costs_few_edits(world):
    await post_now(world)
    for number in range(8):
        await lose_daily(world, world.member(f"Guest{number}"))
    await world.wait(60)
    assert len(section(latest_post(world), "Daily box")) == 8
    assert len(edits(world)) == 2


async def test_a_server_with_no_post_costs_no_call(world):
    await lose_daily(world, world.ada)
    await world.wait(60)
    assert edits(world) == []
    assert world.channel.history() == []


async def test_a_post_that_discord_will_not_edit_is_tried_again_in_ten_minutes(world):
    await post_now(world)
    world.env.inject_error("PATCH", POST, status=403, code=50001)
    for user in (world.ada, world.bob):
        await lose_daily(world, user)
        await world.wait(30)
    assert len(edits(world)) == len(world.logged()) == 1
    await world.wait(600)
    assert len(section(latest_post(world), "Daily box")) == 2


async def test_a_post_that_was_deleted_is_not_sent_again(world):
    await post_now(world)
    await world.bot.http.delete_message(world.channel.id, posts(world)[0].id)
    await lose_daily(world, world.ada)
    await world.restart()
    await world.wait(60)
    assert posts(world) == []
    assert world.logged() == []


async def test_an_edit_whose_names_automod_blocks_goes_with_numbers(world):
    await post_now(world)
    world.env.inject_error("PATCH", POST, status=400, code=200000)
    await lose_daily(world, world.ada)
    await world.wait(30)
    assert section(latest_post(world), "Daily box") == ["🥇 Player 1 · scored 135"]


async def test_a_post_its_ping_and_its_edits_all_give_way_to_other_calls(world, monkeypatch):
    in_bulk = AsyncMock(wraps=world.bot.app.background.in_bulk)
    monkeypatch.setattr(world.bot.app.background, "in_bulk", in_bulk)
    role = world.guild.create_role("Players", mentionable=True)
    await world.slash(world.admin, SETTINGS, daily_role=role)
    await post_now(world)
    await lose_daily(world, world.ada)
    await world.wait(30)
    assert in_bulk.await_count == 3


async def test_2000_posts_take_under_a_minute_within_the_limit_and_hold_up_no_turn(monkeypatch):
    loop = asyncio.get_running_loop()
    now = [0]
    sleep = asyncio.sleep
    sent = []

    async def pass_time(seconds):
        until = now[0] + seconds
        await sleep(0)
        now[0] = max(now[0], until)

    async def draw():
        while now[0] < 3:  # as when a large leaderboard is being read
            await pass_time(0.001)

    async def call(is_bulk):
        asked = now[0]
        await (background.in_bulk(1, draw) if is_bulk else background.channel(1))
        sent.append(now[0])
        return now[0] - asked

    background = Background(SimpleNamespace(get_partial_messageable=str))
    with monkeypatch.context() as patch:
        patch.setattr(loop, "time", lambda: now[0])
        patch.setattr(asyncio, "sleep", pass_time)
        *_, turns_wait = await asyncio.gather(*[call(True) for _ in range(2000)], call(False))
    assert sent[-1] < 60
    assert min(later - first for first, later in zip(sent, sent[50:], strict=False)) > 1
    assert turns_wait < 0.1
