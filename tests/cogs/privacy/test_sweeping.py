from datetime import date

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
    assert await world.board() == ["• Ada · 0.0 over 1 round"]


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
    assert await world.board(asker=world.bob) == ["• Countess · 0.0 over 1 round"]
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
    assert "You scored" in text(await world.play_out(world.ada, box))
    await world.skip_days(1)
    await world.wait(31)
    assert date(2026, 1, 1) not in await world.store.absences.excused_days(world.guild.id)


async def become_a_guest(world, community_id):
    """Make the stored server one that was last used today, and that had never added the bot."""
    await world.store.database.write(
        "UPDATE servers SET guest_at = ?, removed_at = NULL WHERE guild_id = ?",
        (world.now, community_id),
    )


async def leave(world):
    await world.bot.get_guild(world.guild.id).leave()
    await world.env.settle()


def removed_at(world):
    ((at,),) = world.query("SELECT removed_at FROM servers")
    return at


async def test_a_guest_place_is_erased_a_year_after_its_last_game_and_no_sooner(world):
    await world.solo(world.ada, SHUT)
    await leave(world)
    await become_a_guest(world, world.guild.id)
    await come_back_after(world, 364 * DAY)
    assert "Ada" in world.dump()
    await come_back_after(world, DAY)
    assert str(world.guild.id) not in world.dump()
    assert "Ada" not in world.dump()


async def test_a_guest_place_that_has_since_added_the_bot_is_not_erased_after_a_year(world):
    await world.solo(world.ada, SHUT)
    await become_a_guest(world, world.guild.id)
    await come_back_after(world, 366 * DAY)
    assert await world.board() == ["• Ada · 0.0 over 1 round"]
    assert world.query("SELECT guest_at, removed_at FROM servers") == [(None, None)]


async def test_a_server_that_added_the_bot_again_while_it_was_off_is_kept(world):
    await world.solo(world.ada, SHUT)
    await world.store.servers.set_removed([world.guild.id], world.now)
    await come_back_after(world, 40 * DAY)
    assert "Ada" in world.dump()
    assert removed_at(world) is None


async def test_a_server_that_is_missing_only_from_the_cache_is_kept(world, monkeypatch):
    await world.solo(world.ada, SHUT)
    await world.store.servers.set_removed([world.guild.id], world.now - 40 * DAY)
    monkeypatch.setattr(world.bot, "get_guild", lambda _: None)
    await world.tidy()
    assert "Ada" in world.dump()
    assert removed_at(world) is None


async def test_no_server_is_erased_until_discord_has_said_that_the_bot_is_not_in_it(world):
    await world.solo(world.ada, SHUT)
    await leave(world)
    await world.store.servers.set_removed([world.guild.id], world.now - 40 * DAY)
    world.env.inject_error("GET", "/users/@me/guilds", status=503, times=None)
    await world.tidy()
    assert "Ada" in world.dump()
    assert len(world.logged()) == 1
    world.env.backend.faults.clear()
    await world.tidy()
    assert "Ada" not in world.dump()


async def test_one_reading_of_a_clock_that_is_ahead_erases_no_removed_server(world):
    await world.solo(world.ada, SHUT)
    await leave(world)
    await world.restart(downtime=40 * DAY)
    await world.wait(2)
    await world.restart()  # A second start within the hour is not a second reading.
    await world.wait(2)
    assert "Ada" in world.dump()


async def test_a_removal_under_a_clock_that_is_behind_still_gets_its_30_days(world):
    await world.solo(world.ada, SHUT)
    await world.jump(-40 * DAY)
    await leave(world)
    await world.jump(40 * DAY)
    await world.tidy()
    assert "Ada" in world.dump()


async def test_a_removal_that_is_dated_in_the_future_counts_from_now(world):
    await world.solo(world.ada, SHUT)
    await leave(world)
    await world.store.servers.set_removed([world.guild.id], world.now + 3650 * DAY)
    await world.tidy()
    await come_back_after(world, 30 * DAY)
    assert "Ada" not in world.dump()


async def test_an_erased_servers_settings_go_from_memory_too(world):
    await world.slash(world.admin, "shutbox-admin settings", turn_pings=False)
    await leave(world)
    await world.skip(31 * DAY)
    await world.tidy()
    assert world.query("SELECT * FROM servers") == []
    assert world.store.servers[world.guild.id].turn_pings


async def test_tidying_sweeps_practice_games_and_old_spares_and_keeps_games_that_count(world):
    await world.solo(world.ada, SHUT)
    await world.play_out(world.ada, await world.slash(world.ada, "practice"))
    await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    spare = world.settings.database.with_name("shutbox.db.format-1.backup")
    spare.touch()
    await world.tidy()
    assert len(world.query("SELECT * FROM games")) == 3
    assert spare.exists()
    await come_back_after(world, 31 * DAY)
    assert world.query("SELECT kind FROM games ORDER BY id") == [("public",), ("daily",)]
    assert not spare.exists()


async def test_a_server_that_only_ever_excluded_someone_is_swept_with_their_name(world):
    zelda = world.member("Zelda Quux")
    await world.slash(world.admin, "shutbox-admin exclude", player=zelda)
    await leave(world)
    await come_back_after(world, 29 * DAY)
    assert "Zelda Quux" in world.dump()
    await come_back_after(world, DAY)
    assert_gone(world, zelda)
    assert str(world.guild.id) not in world.dump()
