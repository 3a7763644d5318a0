import re
from unittest.mock import AsyncMock

import discord
import pytest

from tests.world import DAY, HOUR, STUCK_ON_11, World, buttons, pings, text

ROLLED = ([(6, 3), (4, 4)], [])


@pytest.fixture
async def two_minutes(world):
    await world.slash(world.admin, "shutbox-admin settings", turn_seconds=120)


OPENING = ([(6, 3), (4, 4), (1, 1)], [])


async def test_an_idle_turn_scores_as_it_stands_and_later_turns_are_skipped(world):
    table = await world.group(world.ada, world.bob, rounds=2)
    await world.wait(100)
    await world.turn(world.ada, table, (OPENING[0], ["9"]))
    await world.wait(119)
    assert "Ada's turn" in text(table)
    await world.wait(2)
    assert "Ada ran out of time and scored 36" in text(table)
    assert "I'm back" in text(await world.click(world.ada, table, "Roll 2 dice"))
    await world.turn(world.bob, table, STUCK_ON_11)
    await world.turn(world.bob, table, STUCK_ON_11)
    assert "`2.` Ada · total score 81 · ran out of time" in text(table)
    assert "• Ada · 36.0 over 1 round" in await world.board()


async def test_somebody_else_leaving_does_not_restart_the_clock(world):
    table = await world.group(world.ada, world.bob, world.cy)
    await world.wait(100)
    await world.slash(world.cy, "stop")
    await world.wait(22)
    assert "Bob's turn" in text(table)


async def test_an_idle_lobby_closes_after_ten_minutes(world):
    table = await world.slash(world.ada, "start")
    await world.skip(598)
    assert "Start" in buttons(table)
    await world.wait(2)
    assert "nobody pressed Start" in text(table)
    assert list(buttons(table)) == ["New game"]
    assert not (await world.slash(world.bob, "start")).ephemeral


@pytest.mark.parametrize(("status", "code"), [(404, 10008), (400, 50083), (403, 50001), (500, 0)])
async def test_a_table_that_cannot_be_redrawn_still_frees_its_channel(
    world, two_minutes, status, code
):
    await world.solo(world.ada, OPENING)
    world.env.inject_error("PATCH", "*", status=status, code=code, times=None)
    await world.wait(122)
    assert len(world.logged()) == (code != 10008)
    assert not (await world.slash(world.bob, "start")).ephemeral
    assert await world.board() == ["• Ada · 45.0 over 1 round"]


async def test_a_deleted_table_can_be_brought_back(world):
    await world.mod.delete(await world.solo(world.ada, OPENING))
    assert "rolled 9, flipped 9" in text(
        await world.click(world.ada, await world.slash(world.ada, "board"), "9")
    )


@pytest.mark.parametrize(
    ("route", "status", "code"),
    [("/channels/*", 403, 50001), ("/webhooks/*", 401, 50027), ("/webhooks/*", 404, 10015)],
)
async def test_a_timeout_is_shown_through_the_token_or_else_the_channel(
    world, two_minutes, route, status, code
):
    table = await world.solo(world.ada, OPENING)
    world.env.inject_error("PATCH", route, status=status, code=code, times=None)
    await world.wait(122)
    assert "ran out of time" in text(table)


async def test_a_token_past_its_15_minutes_is_not_tried(world):
    await world.slash(world.admin, "shutbox-admin settings", turn_seconds=901)
    table = await world.solo(world.ada, OPENING)
    await world.wait(903)
    assert "ran out of time" in text(table)
    assert [
        call.path.split("/")[1] for call in world.env.http_requests if call.method == "PATCH"
    ] == ["channels"]


async def be_down(world, how, seconds):
    if how == "restart":
        await world.restart(downtime=seconds)
    elif how == "suspend":
        await world.jump(seconds)
    else:
        server = world.bot.get_guild(world.guild.id)
        down, up, what = {
            "disconnect": ("shard_disconnect", "shard_resumed", 0),
            "server": ("guild_unavailable", "guild_available", server),
        }[how]
        await world.dispatch(down, what)
        await world.wait(seconds)
        await world.dispatch(up, what)


@pytest.mark.parametrize("how", ["restart", "suspend", "disconnect", "server"])
@pytest.mark.parametrize(("used", "left"), [(30, 90), (110, 60)])
async def test_downtime_adds_its_own_length_and_leaves_time_for_a_move(world, how, used, left):
    table = await world.group(world.ada, world.bob)
    await world.wait(used)
    await world.slash(world.cy, "help")  # an outage counts from when Discord was last heard
    await be_down(world, how, 200)
    await world.wait(left - 3)
    assert "Ada's turn" in text(table)
    await world.wait(8)
    assert "ran out of time" in text(table)


async def test_a_card_does_not_go_on_showing_a_deadline_that_was_put_back(world):
    table = await world.group(world.ada, world.bob)
    await world.restart(downtime=DAY)
    await world.wait(3)
    assert f"<t:{round(world.bot.app.tables.in_play.all()[0].deadline)}:R>" in text(table)


async def test_a_deadline_that_is_put_back_again_while_cards_are_corrected_stops_no_clock(
    world, monkeypatch
):
    cards = [
        await world.group(world.ada, world.bob, channel=world.guild.create_text_channel(n))
        for n in "ab"
    ]
    await world.restart(downtime=DAY)
    tables, messages = world.bot.app.tables, world.bot.get_cog("ClocksCog").messages
    redraw, last = messages.redraw, tables.in_play.all()[-1]

    def redraw_as_the_other_is_put_back(table):
        monkeypatch.setattr(messages, "redraw", redraw)
        for watcher in tables.watchers:
            watcher(last._replace(deadline=world.now - 1), last)
        redraw(table)

    monkeypatch.setattr(messages, "redraw", redraw_as_the_other_is_put_back)
    await world.wait(123)
    assert messages.redraw == redraw
    assert world.logged() == []
    for card in cards:
        assert "ran out of time" in text(card)


async def test_setting_the_clock_back_stops_no_timer(tmp_path, caplog):
    async with World.open(tmp_path / "db", caplog, rate_limit=2, press_gap=0) as world:
        table = await world.group(world.ada, world.bob)
        await world.jump(-HOUR)
        await world.wait(25)
        assert len(pings(world)) == 1
        assert "too fast" in text(await world.slash(world.ada, "help"))
        await world.wait(90)
        assert "Ada's turn" in text(table)
        assert "How to play" in text(await world.slash(world.ada, "help"))
        await world.wait(8)
        assert "ran out of time" in text(table)


async def test_an_idle_bot_does_not_look_through_its_tables(world, monkeypatch):
    table = await world.group(world.ada, world.bob)
    monkeypatch.setattr(world.bot.app.tables.in_play, "all", None)
    await world.wait(122)
    assert "ran out of time" in text(table)


async def test_a_routine_resume_does_not_lengthen_a_turn(world, two_minutes):
    table = await world.solo(world.ada, OPENING)
    await world.wait(110)
    await world.dispatch("shard_disconnect", 0)
    await world.dispatch("shard_resumed", 0)
    await world.wait(12)
    assert "ran out of time" in text(table)


@pytest.mark.parametrize(("settings", "seconds"), [({}, HOUR), ({"solo_seconds": 120}, 120)])
async def test_a_solo_player_gets_an_hour_unless_a_turn_time_is_set(
    tmp_path, caplog, settings, seconds
):
    async with World.open(tmp_path / "db", caplog, **settings) as world:
        table = await world.solo(world.ada, ROLLED)
        await world.skip(seconds - 5)
        assert "Ada's turn" in text(table)
        await world.wait(6)
        assert "ran out of time" in text(table)


@pytest.mark.parametrize("how", ["restart", "suspend", "disconnect", "server"])
@pytest.mark.parametrize(
    ("command", "seconds", "label"), [("party", 300, "Last call"), ("start", 600, "Join")]
)
async def test_the_clock_of_a_party_or_a_lobby_stops_in_an_outage(
    world, how, command, seconds, label
):
    card = await world.slash(world.ada, command)
    await world.skip(seconds - 80)
    await world.slash(world.cy, "help")
    await be_down(world, how, 100)
    await world.wait(72)
    assert label in buttons(card)
    await world.wait(15)
    assert label not in buttons(card)


@pytest.mark.parametrize("down", [0, 1])
async def test_a_shard_that_is_down_stops_the_clocks_of_its_own_servers_alone(
    tmp_path, caplog, down
):
    async with World.open(tmp_path / "db", caplog, shards=2) as world:
        lobbies = []
        for shard in (0, 1):
            guild = world.env.create_guild(id=(1000 + shard) << 22)
            channel = guild.create_text_channel("games")
            lobbies.append(await world.slash(world.member("Eve", guild), "start", channel=channel))
        await world.skip(590)
        await world.dispatch("shard_disconnect", down)
        await world.wait(20)
        await world.dispatch("shard_resumed", down)
        await world.wait(3)
        assert "Join" in buttons(lobbies[down])
        assert "Join" not in buttons(lobbies[1 - down])


async def test_downtime_never_leaves_more_than_the_full_time(world):
    await world.slash(world.admin, "shutbox-admin settings", turn_seconds=30)
    table = await world.group(world.ada, world.bob, rounds=2)
    await world.restart(downtime=HOUR)
    await world.wait(27)
    assert "I'm back" not in buttons(table)
    await world.wait(6)
    assert "I'm back" in buttons(table)


@pytest.mark.parametrize(
    ("is_challenge", "pace", "seconds"),
    [(True, "live", 600), (False, "relaxed", DAY), (True, "relaxed", DAY)],
)
async def test_a_challenge_waits_ten_minutes_and_anything_relaxed_a_day(
    world, is_challenge, pace, seconds
):
    table = await world.slash(
        world.ada, "start", pace=pace, **{"opponent": world.bob} if is_challenge else {}
    )
    await world.skip(seconds - 5)
    assert {"Accept", "Join"} & set(buttons(table))
    await world.wait(6)
    assert not {"Accept", "Join"} & set(buttons(table))


@pytest.mark.parametrize(("idle", "is_kept"), [(HOUR - 5, True), (HOUR + 5, False)])
async def test_an_idle_practice_game_is_kept_for_an_hour(world, idle, is_kept):
    practice = await world.slash(world.ada, "practice")
    await world.skip(idle)
    assert ("Best" in text(await world.click(world.ada, practice, "Hint"))) == is_kept


async def test_one_person_among_bots_has_an_hour_and_no_ping(world):
    table = await world.slash(world.ada, "start")
    world.dice.load((6, 6), (1, 1))
    await world.click(world.ada, table, "Add bot", "Start")
    await world.skip(HOUR - 5)
    assert "Give up" in buttons(table)
    assert pings(world) == []
    await world.wait(6)
    assert "Play again" in buttons(table)


async def test_a_silent_line_costs_no_turn_and_gets_its_time_back(world, monkeypatch):
    async def unanswered(*_, **__):
        await world.bot.app.background.pause(30)
        raise TimeoutError

    table = await world.group(world.ada, world.bob)
    await world.wait(35)
    await world.slash(world.cy, "help")
    with monkeypatch.context() as silent:
        silent.setattr(world.bot, "is_silent", True)
        silent.setattr(discord.Guild, "query_members", unanswered)
        await world.wait(100)
        await world.dispatch("shard_disconnect", 0)
        await world.dispatch("shard_resumed", 0)
    await world.wait(83)
    assert "Ada's turn" in text(table)
    await world.wait(7)
    assert "ran out of time" in text(table)


async def test_turns_still_end_if_discord_answers_no_probe(world, monkeypatch):
    monkeypatch.setattr(discord.Guild, "query_members", AsyncMock(side_effect=TimeoutError))
    table = await world.group(world.ada, world.bob)
    await world.wait(125 + 60 + 3 * 40)
    assert "Ada · scored 45 · ran out of time" in text(table)


async def test_one_probe_serves_all_who_wait_and_an_idle_bot_sends_none(world, monkeypatch):
    monkeypatch.setattr(discord.Guild, "query_members", probe := AsyncMock())
    monkeypatch.setattr(world.bot, "is_silent", True)
    tables = [
        await world.group(world.ada, world.bob, channel=world.guild.create_text_channel(n))
        for n in "abc"
    ]
    await world.wait(119)
    assert probe.await_count == 0
    await world.wait(3)
    assert probe.await_count == 1
    assert len(tables) == 3
    for each in tables:
        assert "ran out of time" in text(each)


@pytest.mark.parametrize("is_restarted", [False, True])
async def test_a_clock_that_no_click_started_starts_when_its_card_goes_out(world, is_restarted):
    table = await world.group(world.ada, world.bob)
    world.env.inject_error("PATCH", "*", status=503, times=None)
    await world.wait(120 + 170)
    if is_restarted:
        await world.stop()
    world.env.backend.faults.clear()
    if is_restarted:
        await world.start()
    while "Bob's turn" not in text(table):
        await world.wait(1)
    assert abs(int(re.search(r"<t:(\d+)", text(table))[1]) - world.now - 120) <= 2
    await world.wait(118)
    assert "Bob's turn" in text(table)
    await world.wait(5)
    assert "Bob's turn" not in text(table)
    failures = sorted(each.split(": ")[1] for each in world.logged())
    assert failures == ["redrawing a card", "taking down a ping"]


async def test_a_turn_that_cannot_be_shown_waits_for_a_click_and_at_most_an_hour(world):
    tables = [
        await world.group(world.ada, world.bob, channel=world.guild.create_text_channel(n))
        for n in "ab"
    ]
    world.env.inject_error("PATCH", "*", status=403, code=50001, times=None)
    await world.wait(222)
    await world.skip(HOUR - 160)
    assert "Bob's turn" in text(await world.click(world.bob, tables[0], "Roll 2 dice"))
    await world.wait(118)
    assert world.query("SELECT phase FROM games") == [("playing",)] * 2
    await world.wait(240)
    assert world.query("SELECT phase FROM games") == [("finished",)] * 2
