import pytest

from tests.world import DAY, HOUR, SHUT, assert_gone, text
from tools.wire.standin import until


async def come_back_after(world, seconds):
    """Sweeping waits for a second reading of the clock."""
    await world.restart(downtime=seconds)
    await world.stall(HOUR)


async def test_a_servers_data_goes_30_days_after_it_removes_the_bot(world):
    other = world.env.create_guild()
    there, eve = (
        other.create_text_channel("games"),
        world.member("Eve Quux", other, manage_guild=True),
    )
    await world.solo(eve, SHUT, channel=there)
    await world.play_out(eve, await world.slash(eve, "daily", channel=there))
    await world.slash(eve, "shutbox-admin settings", channel=there, timezone="Asia/Tokyo")
    await world.solo(world.ada, SHUT)
    await world.bot.get_guild(other.id).leave()
    await world.env.settle()
    await come_back_after(world, 29 * DAY)
    assert "Eve Quux" in world.dump()
    await come_back_after(world, DAY)
    assert_gone(world, eve)
    assert str(other.id) not in world.dump()
    assert await world.board() == ["• Ada · 0.00 (1)"]


async def test_a_removal_while_the_bot_was_off_is_noticed(world):
    await world.solo(world.ada, SHUT)
    await world.bot.remove_cog("SweepingCog")
    await world.bot.get_guild(world.guild.id).leave()
    await come_back_after(world, 40 * DAY)
    assert "Ada" in world.dump()
    await come_back_after(world, 30 * DAY)
    assert "Ada" not in world.dump()


@pytest.mark.parametrize("events", [["guild_unavailable"], ["guild_remove", "guild_join"]])
async def test_an_outage_or_a_new_invitation_keeps_the_data(world, events):
    await world.solo(world.ada, SHUT)
    for event in events:
        await world.dispatch(event, world.bot.get_guild(world.guild.id))
        await until(
            lambda event=event: (
                bool(world.query("SELECT removed_at FROM servers")[0][0])
                == (event == "guild_remove")
            )
        )
    assert world.query("SELECT removed_at FROM servers") == [(None,)]
    await come_back_after(world, 40 * DAY)
    assert len(await world.board()) == 1


async def test_the_newest_name_seen_is_the_one_on_the_boards(world):
    await world.solo(world.ada, SHUT)
    daily = await world.slash(world.ada, "daily")
    await world.bot.http.edit_member(world.guild.id, world.ada.id, nick="Countess")
    await world.play_out(world.ada, daily)
    await world.restart()
    assert await world.board(asker=world.bob) == ["• Countess · 0.00 (1)"]
    assert "Countess" in (await world.board("daily", asker=world.bob))[0]
    assert "Bob" not in world.dump()


@pytest.mark.parametrize("leap", [400 * DAY, -400 * DAY])
@pytest.mark.parametrize("at_a_start", [False, True])
async def test_a_clock_that_is_wrong_for_a_moment_erases_nothing(world, leap, at_a_start):
    def kept():
        return [
            world.query(f"SELECT count(*) FROM {table}")
            for table in ("games", "servers", "daily_tickets")
        ]

    await world.play_out(world.ada, await world.slash(world.ada, "practice"))
    await world.bob.user.slash("shutbox start")
    box, before = await world.slash(world.ada, "daily"), kept()
    if at_a_start:
        await world.restart(downtime=leap)
    else:
        await world.stall(HOUR - 10)
        await world.jump(leap)
    await world.wait(15)
    await world.jump(-leap)
    for _ in range(2):
        await world.stall(HOUR)
    assert kept() == before
    assert await world.store.dailies.excused(world.guild.id) == set()
    assert "Total" in text(await world.play_out(world.ada, box))
