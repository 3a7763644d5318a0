import pytest

from tests.world import DAY, HOUR, STUCK_ON_11, STUCK_ON_43, World, buttons, text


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


def pings(world):
    return [message for message in world.channel.history() if "your roll" in message.content]


async def test_one_ping_after_20_seconds_removed_on_the_move_even_after_a_restart(world):
    table = await world.group(world.ada, world.bob)
    await world.wait(19)
    assert not pings(world)
    await world.wait(30)
    await world.restart()
    await world.wait(30)
    (ping,) = pings(world)
    assert [user.id for user in ping.mentions] == [world.ada.id]
    assert ping.content.endswith(f"/{table.id}")
    await world.turn(world.ada, table, STUCK_ON_43)
    assert not pings(world)
    await world.wait(21)
    assert [ping.mentions[0].id for ping in pings(world)] == [world.bob.id]
    await world.wait(101)
    assert not pings(world)


async def test_no_ping_after_a_roll_or_alone_or_when_turned_off(world):
    table = await world.group(world.ada, world.bob)
    await world.click(world.ada, table, "Roll 2 dice")
    await world.solo(
        world.cy, STUCK_ON_43, rounds=2, channel=(other := world.guild.create_text_channel("other"))
    )
    await world.wait(30)
    await world.slash(world.admin, "shutbox-admin settings", turn_pings=False)
    await world.give_up(world.ada, table)
    await world.wait(30)
    assert len(world.channel.history(viewer=world.bob)) == len(other.history()) == 1


async def test_without_permission_to_post_the_game_goes_on_quietly(world):
    table = await world.group(world.ada, world.bob)
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await world.wait(60)
    assert sum(call.path.endswith("/messages") for call in world.env.http_requests) == 1
    assert not world.logged()
    assert "Rolled" in text(await world.click(world.ada, table, "Roll 2 dice"))
