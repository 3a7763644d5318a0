import re
from dataclasses import fields, replace

import discord
import pytest

from bot.game.calendar import Calendar
from bot.game.rules import MODES
from bot.game.server import DailyPost, ServerSettings
from bot.ui.words import say, speaking
from tests.world import DAY, SHUT, STUCK_ON_11, STUCK_ON_43, buttons, pings, text

SETTINGS, RESET, EXCLUDE = "shutbox-admin settings", "shutbox-admin reset", "shutbox-admin exclude"


async def test_settings_are_shown_changed_kept_and_obeyed(world):
    shown = text(await world.slash(world.admin, SETTINGS))
    assert "UTC" in shown
    assert "2 minutes" in shown
    assert "Classic" in shown
    assert "Ping players on their turn: on" in shown
    await world.slash(world.admin, SETTINGS, timezone="new york", turn_seconds=30)
    await world.slash(world.admin, SETTINGS, default_mode="ten", turn_pings=False)
    await world.restart()
    shown = text(await world.slash(world.admin, SETTINGS)).replace("\\", "")
    assert "America/New_York" in shown
    assert "30 seconds" in shown
    assert "Default mode: Ten" in shown
    assert "Ping players on their turn: off" in shown
    table = await world.solo(world.ada, ([], []))
    await world.wait(31)
    assert "ran out of time and scored 55" in text(table)


async def test_time_zones_are_suggested(world):
    choices = await world.admin.autocomplete(world.channel, SETTINGS, "timezone", "par")
    assert "Europe/Paris" in [choice["value"] for choice in choices[:3]]
    assert len(await world.admin.autocomplete(world.channel, SETTINGS, "timezone", "")) == 25


@pytest.mark.parametrize(
    ("typed", "zone", "clock"),
    [("Mumbai", "Asia/Kolkata", "05:30"), ("UTC+2", "Etc/GMT-2", "02:00")],
)
async def test_the_reply_names_the_zone_and_its_time(world, typed, zone, clock):
    shown = text(await world.slash(world.admin, SETTINGS, timezone=typed))
    assert "Settings saved" in shown
    assert zone in shown
    assert f"It is {clock} there" in shown


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("../../etc/passwd", "not a time zone"),
        ("@everyone " * 500, "not a time zone"),
        ("IST", "`Asia/Kolkata`"),
    ],
    ids=["path", "long", "ambiguous"],
)
async def test_an_unknown_or_ambiguous_time_zone_changes_nothing(world, typed, cause):
    before = world.dump()
    refusal = await world.slash(world.admin, SETTINGS, timezone=typed, turn_seconds=60)
    assert refusal.ephemeral
    assert cause in text(refusal)
    assert world.dump() == before


async def test_manage_server_is_the_default_and_is_checked_again(world):
    (command,) = [
        each for each in await world.bot.tree.fetch_commands() if each.name == "shutbox-admin"
    ]
    assert command.default_member_permissions == discord.Permissions(manage_guild=True)
    world.guild.set_command_permissions(command, {world.ada: True})
    for name in (SETTINGS, RESET, EXCLUDE):
        assert "Manage Server" in text(await world.slash(world.ada, name))
    table = await world.solo(world.ada, SHUT)
    assert "Manage Server" in text(
        await world.press(world.ada, table, f"reset:{world.ada.id}:0:{2**62}")
    )


@pytest.fixture
async def played(world):
    table = await world.group(world.ada, world.bob)
    await world.turn(world.ada, table, STUCK_ON_11)
    await world.turn(world.bob, table, STUCK_ON_43)
    await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    return table


async def test_a_reset_says_how_much_will_go_and_spares_other_servers(world, played):
    other = world.env.create_guild()
    there, eve = other.create_text_channel("games"), world.member("Eve", other)
    await world.solo(eve, SHUT, channel=there)
    question = await world.slash(world.admin, RESET)
    assert question.ephemeral
    assert "2 players\n• 2 rounds\n• 1 win\n• 1 daily result" in text(question)
    assert len(await world.board()) == 2
    confirm = buttons(question)["Yes, reset"]
    assert "Results cleared" in text(await world.click(world.admin, question, "Yes, reset"))
    assert [await world.board(name) for name in ("average", "wins", "daily")] == [[], [], []]
    assert await world.board(asker=eve, channel=there) == ["• Eve · 0.0 over 1 round"]
    assert "nothing to clear" in text(await world.slash(world.admin, RESET))

    await world.solo(world.bob, SHUT)
    await world.press(world.admin, question, confirm)
    assert await world.board() == ["• Bob · 0.0 over 1 round"]


async def test_one_player_can_be_reset(world, played):
    question = await world.slash(world.admin, RESET, player=world.bob)
    assert "• 1 round\n• 0 wins\n• 0 daily results" in text(question)
    await world.click(world.admin, question, "Yes, reset")
    assert await world.board() == ["• Ada · 11.0 over 1 round"]
    assert await world.board("wins") == ["1. Ada · won 1 of 1 game"]


async def test_cancelling_or_somebody_elses_confirmation_changes_nothing(world, played):
    before, question = world.dump(), await world.slash(world.admin, RESET)
    refusal = await world.press(
        world.member("Other", manage_guild=True), played, buttons(question)["Yes, reset"]
    )
    assert "for someone else" in text(refusal)
    assert "Nothing has changed" in text(await world.click(world.admin, question, "Cancel"))
    assert world.dump() == before


@pytest.mark.parametrize("whose", ["server", "player"])
async def test_a_reset_clears_up_to_the_yes_and_games_in_play_count_nowhere(world, played, whose):
    question = await world.slash(
        world.admin, RESET, **({"player": world.ada} if whose == "player" else {})
    )
    await world.solo(world.ada, SHUT)
    daily = await world.slash(world.cy if whose == "server" else world.ada, "daily")
    table = await world.group(world.ada, world.bob, rounds=2)
    await world.turn(world.ada, table, SHUT)
    lobby = await world.slash(world.ada, "start", channel=world.guild.create_text_channel("other"))
    await world.click(world.admin, question, "Yes, reset")
    await world.restart()
    for user in (world.bob, world.ada, world.bob):
        await world.turn(user, table, STUCK_ON_43)
    await world.play_out(world.cy if whose == "server" else world.ada, daily)
    assert "Ada wins" in text(table)
    assert await world.board() == ["• Bob · 43.0 over 3 rounds"] * (whose == "player")
    assert await world.board("wins") == await world.board("daily") == []
    await world.play_out(world.ada, lobby)
    assert "Ada" in "".join(await world.board())


async def test_a_new_turn_time_holds_from_the_next_move_on(world):
    table = await world.group(world.ada, world.bob, rounds=2)
    await world.slash(world.admin, SETTINGS, turn_seconds=30)
    await world.skip(100)
    await world.turn(world.ada, table, ([(6, 3)], []))
    await world.skip(27)
    assert "I'm back" not in buttons(table)
    await world.wait(4)
    assert "I'm back" in buttons(table)


async def test_a_turn_time_leaves_relaxed_games_their_day(world):
    await world.slash(world.admin, SETTINGS, turn_seconds=30)
    table = await world.group(world.ada, world.bob, rounds=2, pace="relaxed")
    await world.skip(DAY - 10)
    assert "I'm back" not in buttons(table)


async def test_the_default_mode_holds_wherever_none_is_named_but_the_daily_box_stays_classic(world):
    await world.slash(world.admin, SETTINGS, default_mode="twelve")
    for command in ("party", "practice", "leaderboard"):
        assert "Twelve" in text(await world.slash(world.ada, command))
    assert "Thai" in text(await world.slash(world.bob, "practice", mode="thai"))
    assert "Open: 1 2 3 4 5 6 7 8 9 ·" in text(await world.slash(world.ada, "daily"))


async def test_a_shared_result_and_a_ping_are_in_the_servers_language(world):
    await world.group(world.ada, world.bob)
    await world.slash(world.admin, SETTINGS, language="ru")
    result = await world.give_up(world.cy, await world.slash(world.cy, "daily"), times=3)
    with speaking("ru"):
        labels = [say("Daily box"), say("Puzzle")]
    assert list(buttons(await world.click(world.cy, result, "Share"))) == labels
    await world.skip(20)
    (ping,) = pings(world)
    mention = f"<@{world.ada.id}>"
    (link,) = re.findall(r"https://\S+\d", ping.content)
    with speaking("ru"):
        assert ping.content == say(
            "{mention} it is your turn in Shut the Box: {link}", mention=mention, link=link
        )


@pytest.mark.parametrize("whose", ["server", "player"])
async def test_a_reset_ends_daily_streaks(world, whose):
    async def play():
        await world.jump(DAY)
        return await world.give_up(world.ada, await world.slash(world.ada, "daily"), times=3)

    await play()
    assert "2 days" in text(await play())
    question = await world.slash(
        world.admin, RESET, **({"player": world.ada} if whose == "player" else {})
    )
    await world.click(world.admin, question, "Yes, reset")
    assert "3 days" not in text(await play())


async def test_an_excluded_player_can_share_and_is_hidden_in_that_server_alone(world):
    other = world.env.create_guild()
    there, abroad = other.create_text_channel("games"), other.add_member(world.ada.user)
    await world.solo(abroad, SHUT, channel=there)
    await world.slash(world.admin, EXCLUDE, player=world.ada)
    result = await world.give_up(world.ada, await world.slash(world.ada, "daily"), times=3)
    shared = await world.click(world.ada, result, "Share")
    assert not shared.ephemeral
    assert "135" in text(shared)
    assert len(await world.board(asker=abroad, channel=there)) == 1


async def test_a_turn_time_of_0_goes_back_to_the_default(world):
    await world.slash(world.admin, "shutbox-admin settings", turn_seconds=600)
    assert "2 minutes" in text(
        await world.slash(world.admin, "shutbox-admin settings", turn_seconds=0)
    )
    assert world.query("SELECT turn_seconds FROM servers") == [(None,)]


async def test_undoing_an_exclusion_that_never_was_says_so(world):
    assert "was not excluded" in text(
        await world.slash(world.admin, "shutbox-admin exclude", player=world.ada, undo=True)
    )


async def test_after_a_reset_the_daily_board_invites_only_those_who_can_play(world):
    await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    await world.click(world.admin, await world.slash(world.admin, RESET), "Yes, reset")
    await world.play_out(world.cy, await world.slash(world.cy, "daily"))
    assert not buttons(await world.slash(world.ada, "leaderboard", board="daily"))
    assert "Daily box" in buttons(await world.slash(world.bob, "leaderboard", board="daily"))


@pytest.mark.parametrize("follows_the_setting", [True, False], ids=["demo", "discord"])
async def test_a_change_of_language_is_confirmed_in_the_one_the_admin_now_reads(
    world, follows_the_setting
):
    if follows_the_setting:
        world.locale = lambda: world.store.servers[world.guild.id].language or "en-US"
    for language, name in [("de", "Deutsch"), ("ja", "日本語")]:
        shown = text(await world.slash(world.admin, SETTINGS, language=language))
        with speaking(language if follows_the_setting else "en"):
            assert shown.splitlines()[0] == f"### {say('Settings saved')}"
            assert name in shown
        assert ("Settings saved" in shown) != follows_the_setting


async def test_the_card_gives_a_solo_games_turn_time_while_that_differs(world):
    assert "Someone playing alone gets 60 minutes." in text(
        await world.slash(world.admin, "shutbox-admin settings")
    )
    assert "alone" not in text(
        await world.slash(world.admin, "shutbox-admin settings", turn_seconds=60)
    )


async def test_an_hour_that_is_set_while_the_post_is_off_is_shown(world):
    card = text(await world.slash(world.admin, "shutbox-admin settings", daily_hour=18))
    assert "Daily post: off\n-# Once it is on, it goes out at 18:00." in card


@pytest.mark.parametrize(
    ("option", "field"),
    [
        ({"timezone": "Europe/Paris"}, "calendar"),
        ({"turn_seconds": 60}, "turn_seconds"),
        ({"default_mode": "thai"}, "mode"),
        ({"turn_pings": True}, "turn_pings"),
        ({"daily_hour": 22}, "daily_post"),
        ({"language": "fr"}, "language"),
    ],
)
async def test_changing_one_setting_keeps_every_other(world, option, field):
    role = world.guild.create_role("Players", mentionable=True)
    post = DailyPost(True, world.channel.id, 21, "de", role.id)
    chosen = ServerSettings(Calendar("Asia/Tokyo"), 45, MODES["twelve"], False, post, "ja")
    for each in fields(chosen):
        assert getattr(chosen, each.name) != each.default, "Give the new field a value here."
    before = await world.store.servers.change(world.guild.id, lambda _: chosen, world.now)
    await world.slash(world.admin, SETTINGS, **option)
    after = world.store.servers[world.guild.id]
    assert getattr(after, field) != getattr(before, field)
    assert replace(after, **{field: getattr(before, field)}) == before
    assert after.daily_post._replace(hour=post.hour) == post
