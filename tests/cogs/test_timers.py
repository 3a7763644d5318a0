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
    assert "2. Ada · total 81 · timed out" in text(table)
    assert "• Ada · 36.00 in 1 box" in await world.board()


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
    assert "timed out" in text(table)
    assert list(buttons(table)) == ["New table"]
    assert not (await world.slash(world.bob, "start")).ephemeral


@pytest.mark.parametrize(("status", "code"), [(404, 10008), (400, 50083), (403, 50001), (500, 0)])
async def test_a_table_that_cannot_be_redrawn_still_frees_its_channel(world, two_minutes, status, code):
    await world.solo(world.ada, OPENING)
    world.env.inject_error("PATCH", "*", status=status, code=code, times=None)
    await world.wait(122)
    assert len(world.logged()) == (code != 10008)
    assert not (await world.slash(world.bob, "start")).ephemeral
    assert await world.board() == ["• Ada · 45.00 in 1 box"]


async def test_a_deleted_table_can_be_brought_back(world):
    await world.mod.delete(await world.solo(world.ada, OPENING))
    assert "Flipped 9" in text(await world.click(world.ada, await world.slash(world.ada, "board"), "9"))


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
    assert [call.path.split("/")[1] for call in world.env.http_requests if call.method == "PATCH"] == [
        "channels"
    ]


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
    await be_down(world, how, 200)
    await world.wait(left - 3)
    assert "Ada's turn" in text(table)
    await world.wait(8)
    assert "ran out of time" in text(table)


async def test_a_card_does_not_go_on_showing_a_deadline_that_was_put_back(world):
    table = await world.group(world.ada, world.bob)
    await world.restart(downtime=DAY)
    await world.wait(3)
    assert f"<t:{round(world.bot.app.tables.live()[0].deadline)}:R>" in text(table)


async def test_setting_the_clock_back_stops_no_timer(tmp_path, caplog):
    async with World.open(tmp_path / "db", caplog, rate_limit=2) as world:
        table = await world.group(world.ada, world.bob)
        await world.jump(-HOUR)
        await world.wait(25)
        assert len(pings(world)) == 1
        assert "Slow down" in text(await world.slash(world.ada, "help"))
        await world.wait(90)
        assert "Ada's turn" in text(table)
        assert "How to play" in text(await world.slash(world.ada, "help"))
        await world.wait(8)
        assert "ran out of time" in text(table)


async def test_an_idle_bot_does_not_look_through_its_tables(world, monkeypatch):
    table = await world.group(world.ada, world.bob)
    monkeypatch.setattr(world.bot.app.tables, "live", None)
    await world.wait(122)
    assert "ran out of time" in text(table)


async def test_a_routine_resume_does_not_lengthen_a_turn(world, two_minutes):
    table = await world.solo(world.ada, OPENING)
    await world.wait(110)
    await world.dispatch("shard_disconnect", 0)
    await world.dispatch("shard_resumed", 0)
    await world.wait(12)
    assert "ran out of time" in text(table)


@pytest.mark.parametrize(("settings", "seconds"), [({}, HOUR), ({"has_turn_seconds": True}, 120)])
async def test_a_solo_player_gets_an_hour_unless_a_turn_time_is_set(tmp_path, caplog, settings, seconds):
    async with World.open(tmp_path / "db", caplog, **settings) as world:
        table = await world.solo(world.ada, ROLLED)
        await world.skip(seconds - 5)
        assert "Ada's turn" in text(table)
        await world.wait(6)
        assert "ran out of time" in text(table)
