import re
import sqlite3
from contextlib import closing

import discord
import pytest

from tests.commands import query
from tests.world import DAY, HOUR, STUCK_ON_11, STUCK_ON_43, allowed_mentions, nonces, pings, text


def pinged(world):
    """List those who have a ping that still calls them to a turn or a challenge."""
    calls = [
        ping for ping in pings(world) if re.search("is your turn|challenges you", ping.content)
    ]
    return [ping.mentions[0].name for ping in calls]


def said(world):
    """Return what each ping says, with names for its mentions and without its link."""
    told = []
    for ping in pings(world):
        words = ping.content.partition(" https://")[0]
        for user in ping.mentions:
            words = words.replace(f"<@{user.id}>", f"@{user.name}")
        told.append(words)
    return told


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
    assert said(world) == ["@Bob it was your turn, but your time ran out:"]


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


async def test_a_relaxed_game_has_a_day_a_turn_and_a_ping_at_each_handover(world):
    table = await world.group(world.ada, world.bob, pace="relaxed")
    assert not (await world.slash(world.cy, "start")).ephemeral
    await world.wait(2)
    assert pinged(world) == ["Ada"]
    await world.skip(DAY - 60)
    await world.turn(world.ada, table, STUCK_ON_43)
    await world.wait(2)
    assert pinged(world) == ["Bob"]
    for _ in range(3):  # each restart gives back its hour, and no more
        await world.skip(7 * HOUR)
        await world.restart(downtime=HOUR)
        await world.wait(2)
    await world.skip(3 * HOUR - 60)
    assert "Bob's turn" in text(table)
    assert pinged(world) == ["Bob"]
    await world.skip(90)
    await world.wait(1)
    assert "Ada wins" in text(table)


async def test_a_challenge_pings_once_in_plain_words_and_only_a_sent_ping_uses_up_the_hour(world):
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    refused = await world.slash(world.ada, "start", opponent=world.bob)
    assert pinged(world) == []
    assert "not pinged again" not in text(refused)
    await world.click(world.bob, refused, "Decline")

    sent = await world.slash(world.ada, "start", opponent=world.bob)
    assert pinged(world) == ["Bob"]
    assert "Ada" in pings(world)[0].content
    assert "not pinged again" not in text(sent)
    await world.click(world.bob, sent, "Decline")
    assert pinged(world) == []

    too_soon = await world.slash(world.ada, "start", opponent=world.bob)
    assert pinged(world) == []
    assert "not pinged again" in text(too_soon)


async def test_a_relaxed_game_says_when_it_cannot_ping(world):
    warning = "cannot ping"
    table = await world.group(world.ada, world.bob, pace="relaxed")
    assert warning not in text(table)
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await world.turn(world.ada, table, STUCK_ON_43)
    assert warning in text(table)
    await world.slash(world.admin, "shutbox-admin settings", turn_pings=False)
    assert warning in text(await world.slash(world.ada, "start", pace="relaxed"))


async def test_a_card_that_an_archived_thread_would_not_take_is_redrawn_after_the_ping(world):
    table = await world.group(world.ada, world.bob, pace="relaxed")
    await world.restart()
    world.env.inject_error("PATCH", f"/channels/*/{table.id}", status=400, code=50083)
    await world.skip(DAY + 5)
    await world.wait(2)
    assert "Bob's turn" in text(table)
    assert pinged(world) == ["Bob"]
    assert len(world.logged()) == 1


async def test_a_ping_that_an_earlier_release_marked_and_never_sent_is_sent_once(world):
    await world.group(world.ada, world.bob)
    await world.stop()
    with closing(sqlite3.connect(world.settings.database)) as db, db:
        db.execute("UPDATE games SET ping_at = NULL")
    await world.start()
    await world.wait(2)
    await world.restart()
    await world.wait(30)
    assert pinged(world) == ["Ada"]


async def test_a_refused_ping_is_tried_again_at_the_next_start(world):
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await world.group(world.ada, world.bob, pace="relaxed")
    await world.wait(60)
    assert not pings(world)
    await world.restart()
    await world.wait(2)
    assert pinged(world) == ["Ada"]


@pytest.mark.parametrize("pace", ["live", "relaxed"])
@pytest.mark.parametrize("outage", ["stopped", "asleep"])
async def test_a_ping_outlasts_an_outage_that_is_longer_than_its_turn(world, pace, outage):
    world.env.inject_error("POST", "/channels/*/messages", status=401, times=1)
    await world.group(world.ada, world.bob, pace=pace)
    await world.wait(20.5 if pace == "live" else 0.5)
    assert not pings(world)
    await (world.restart(downtime=3 * DAY) if outage == "stopped" else world.jump(3 * DAY))
    await world.wait(30)
    assert pinged(world) == ["Ada"]


async def test_the_hour_between_a_persons_challenge_pings_is_counted_from_the_start(world):
    counts = []
    for then in (lambda: world.wait(1), world.restart, lambda: world.wait(1)):
        card = await world.slash(world.ada, "start", opponent=world.bob)
        counts.append(len(pings(world)))
        await world.click(world.bob, card, "Decline")
        await then()
    assert counts == [1, 0, 1]


@pytest.mark.parametrize("challenge", [False, True])
async def test_a_ping_keeps_its_nonce_when_the_clock_is_set_back(world, challenge):
    world.env.inject_error("POST", "/channels/*/messages", status=401, times=1)
    if challenge:
        await world.slash(world.ada, "start", opponent=world.bob)
    else:
        await world.group(world.ada, world.bob, pace="relaxed")
    await world.jump(-10)
    await world.wait(30)
    assert len(pings(world)) == 1
    assert len(set(nonces(world))) == 1


async def test_a_challenge_that_discord_would_not_post_does_not_use_up_the_hour(world):
    world.env.inject_error("POST", "/interactions/*", status=403, code=50013)
    await world.slash(world.ada, "start", opponent=world.bob)
    await world.slash(world.ada, "start", opponent=world.bob)
    assert pinged(world) == ["Bob"]


def only(user):
    return {"users": [str(user.id)]}


def with_a_name_full_of_mentions(world):
    role = world.guild.create_role("Players", mentionable=True)
    return world.member(f"@here <@&{role.id}>")


async def test_a_turns_ping_may_mention_its_player_and_nothing_else_may_mention_anyone(world):
    host = with_a_name_full_of_mentions(world)
    table = await world.group(host, world.bob, pace="relaxed")
    await world.turn(host, table, STUCK_ON_43)
    await world.restart()  # The last redraw then goes through the channel, and not a click's token.
    await world.skip(DAY + 5)
    await world.wait(2)
    assert "wins" in text(table)
    first, second, *at_the_end = allowed_mentions(world)
    assert (first, second) == (only(host), only(world.bob))
    assert sorted(at_the_end, key=str) == sorted([only(host), only(world.bob)], key=str)


async def test_a_challenges_ping_may_mention_its_opponent_alone(world):
    await world.slash(with_a_name_full_of_mentions(world), "start", opponent=world.bob)
    assert allowed_mentions(world) == [only(world.bob)]


async def test_so_may_the_follow_up_that_pings_where_the_bot_cannot_post(world):
    host = with_a_name_full_of_mentions(world)
    overwrites = {
        world.guild.default_role: discord.PermissionOverwrite(send_messages=False),
        host: discord.PermissionOverwrite(send_messages=True),
    }
    channel = world.guild.create_text_channel("quiet", overwrites=overwrites)
    await world.env.settle()
    await world.slash(host, "start", channel, opponent=world.bob)
    assert allowed_mentions(world) == [only(world.bob)]
    assert nonces(world) == []


@pytest.mark.parametrize("pace", ["live", "relaxed"])
async def test_turning_pings_off_silences_a_challenges_turns_but_not_the_challenge(world, pace):
    await world.slash(world.admin, "shutbox-admin settings", turn_pings=False)
    table = await world.slash(world.ada, "start", opponent=world.bob, pace=pace)
    assert pinged(world) == ["Bob"]
    world.dice.load((6, 6), (1, 1))
    await world.click(world.bob, table, "Accept")
    await world.wait(30)
    assert "Ada's turn" in text(table)
    assert pinged(world) == []


async def test_turning_pings_off_in_one_server_leaves_them_on_in_another(world):
    other = world.env.create_guild()
    admin = world.member("Eve", other, manage_guild=True)
    there = other.create_text_channel("games")
    await world.slash(admin, "shutbox-admin settings", there, turn_pings=False)
    await world.group(world.ada, world.bob, pace="relaxed")
    assert pinged(world) == ["Ada"]


async def test_the_hour_between_challenges_does_not_silence_one_to_somebody_else(world):
    for opponent in (world.bob, world.cy):
        card = await world.slash(world.ada, "start", opponent=opponent)
        assert pinged(world) == [opponent.name]
        await world.click(world.ada, card, "Withdraw")


@pytest.mark.parametrize(("pace", "expected"), [("live", []), ("relaxed", ["Bob"])])
async def test_the_rematch_of_a_challenge_pings_only_if_it_is_relaxed(world, pace, expected):
    table = await world.slash(world.ada, "start", opponent=world.bob, pace=pace)
    world.dice.load((6, 6), (1, 1))
    await world.click(world.bob, table, "Accept")
    for user in (world.ada, world.bob):
        await world.turn(user, table, STUCK_ON_43)
    await world.click(world.ada, table, "Play again")
    assert pinged(world) == expected


async def test_an_open_lobby_and_a_player_among_bots_get_no_ping(world):
    table = await world.slash(world.ada, "start")
    await world.wait(30)
    await world.click(world.ada, table, "Add bot")
    world.dice.load((6, 6), (1, 1))
    await world.click(world.ada, table, "Start")
    await world.wait(30)
    assert "Ada's turn" in text(table)
    assert allowed_mentions(world) == []


async def test_a_ping_that_is_being_retried_is_dropped_once_its_player_has_moved(world):
    world.env.inject_error("POST", "/channels/*/messages", status=401, times=1)
    table = await world.group(world.ada, world.bob, pace="relaxed")
    await world.click(world.ada, table, "Roll 2 dice")
    await world.wait(30)
    assert len(nonces(world)) == 1
    assert pinged(world) == []


async def test_no_ping_is_tried_in_a_place_where_the_bot_is_a_guest(world):
    await world.group(world.ada, world.bob)
    await world.stop()
    query(world.settings.database, "UPDATE games SET venue = 'guest'")
    await world.start()
    await world.wait(30)
    assert allowed_mentions(world) == []


# The end of a relaxed game

OVER = "your game of Shut the Box is over"


async def on_bobs_turn(world, pace="relaxed"):
    table = await world.group(world.ada, world.bob, pace=pace)
    return await world.turn(world.ada, table, STUCK_ON_43)


@pytest.mark.parametrize(
    ("script", "outcome"), [(STUCK_ON_11, "Bob wins!"), (STUCK_ON_43, "Ada and Bob share the win!")]
)
async def test_the_end_of_a_relaxed_game_pings_whoever_waited_once(world, script, outcome):
    table = await on_bobs_turn(world)
    await world.skip(12 * HOUR)
    await world.turn(world.bob, table, script)
    await world.wait(2)
    await world.restart()
    await world.click(world.ada, table, "Review")
    await world.wait(30)
    assert said(world) == [f"@Ada {OVER}. {outcome}"]
    assert pings(world)[0].content.endswith(f"/{world.channel.id}/{table.id}")
    assert world.query("SELECT ping_at FROM games") == [(None,)]


async def test_one_ping_tells_everyone_who_waited_and_nobody_who_left(world):
    people = (world.ada, world.bob, world.cy, world.admin)
    table = await world.group(*people, pace="relaxed")
    await world.turn(world.ada, table, STUCK_ON_11)
    await world.click(world.bob, await world.slash(world.bob, "stop"), "Yes, leave")
    for user in people[2:]:
        await world.turn(user, table, STUCK_ON_43)
    await world.wait(2)
    assert said(world) == [f"@Ada @Cy {OVER}. Ada wins!"]


async def test_whoever_moved_last_is_not_pinged_though_a_bot_played_after_them(world):
    table = await world.slash(world.ada, "start", pace="relaxed")
    await world.click(world.bob, table, "Join")
    world.dice.load((6, 6), (1, 1), (1, 1))
    await world.click(world.ada, table, "Add bot", "Start")
    await world.turn(world.ada, table, STUCK_ON_11)
    await world.turn(world.bob, table, (STUCK_ON_43[0] * 2, ["2"]))
    await world.wait(2)
    assert said(world) == [f"@Ada {OVER}. Ada wins!"]


async def test_an_end_by_time_tells_the_one_who_waited_and_the_one_who_missed_it(world):
    await on_bobs_turn(world)
    await world.skip(DAY + 5)
    await world.wait(2)
    assert said(world) == [
        "@Bob it was your turn, but your time ran out:",
        f"@Ada {OVER}. Ada wins!",
    ]


async def test_an_end_by_leaving_tells_the_one_who_stayed(world):
    await on_bobs_turn(world)
    await world.click(world.bob, await world.slash(world.bob, "stop"), "Yes, leave")
    await world.wait(2)
    assert said(world) == [f"@Ada {OVER}. Ada wins!"]


async def test_an_end_by_a_moderator_tells_everyone(world):
    await on_bobs_turn(world)
    await world.click(world.mod, await world.slash(world.mod, "stop"), "Yes, end it")
    await world.wait(2)
    assert said(world) == [
        "@Bob it was your turn, but the game has been stopped:",
        f"@Ada @Bob {OVER}, with no winner:",
    ]


@pytest.mark.parametrize(("pace", "turn_pings"), [("live", True), ("relaxed", False)])
async def test_no_end_is_told_in_a_live_game_or_with_pings_off(world, pace, turn_pings):
    await world.slash(world.admin, "shutbox-admin settings", turn_pings=turn_pings)
    await world.turn(world.bob, await on_bobs_turn(world, pace), STUCK_ON_11)
    await world.wait(2)
    await world.slash(world.admin, "shutbox-admin settings", turn_pings=True)
    await world.restart()
    await world.wait(2)
    assert said(world) == []


async def test_a_relaxed_game_alone_or_a_lobby_that_closes_pings_nobody(world):
    await world.solo(world.ada, ([(6, 3)], []), pace="relaxed")
    await world.click(world.cy, await world.slash(world.bob, "start", pace="relaxed"), "Join")
    await world.skip(DAY + 5)
    await world.wait(2)
    assert world.query("SELECT phase FROM games") == [("finished",), ("closed",)]
    assert said(world) == []


@pytest.mark.parametrize(("downtime", "count"), [(HOUR, 1), (2 * DAY, 0)])
async def test_an_end_that_could_not_be_told_is_told_after_a_restart_while_it_is_news(
    world, downtime, count
):
    table = await on_bobs_turn(world)
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=40333, times=None)
    await world.turn(world.bob, table, STUCK_ON_11)
    await world.wait(10)
    await world.stop()
    world.env.backend.faults.clear()
    world.skew += downtime
    await world.start()
    await world.wait(2)
    assert said(world) == [f"@Ada {OVER}. Bob wins!"] * count


async def test_someone_who_deletes_their_data_before_the_end_is_told_is_left_out_of_it(world):
    table = await on_bobs_turn(world)
    world.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    await world.turn(world.bob, table, STUCK_ON_11)
    await world.delete_data(world.ada)
    world.env.backend.faults.clear()
    await world.wait(30)
    assert said(world) == []


async def test_deleting_ones_data_after_the_end_pings_nobody_again(world):
    await world.turn(world.bob, await on_bobs_turn(world), STUCK_ON_11)
    await world.wait(30)
    await world.delete_data(world.bob)
    await world.wait(30)
    assert len(pings(world)) == 1


async def test_an_end_whose_names_automod_blocks_is_told_with_numbers(world):
    table = await on_bobs_turn(world)
    await world.wait(2)
    world.env.inject_error("POST", "/channels/*/messages", status=400, code=200000)
    await world.turn(world.bob, table, STUCK_ON_11)
    await world.wait(2)
    assert said(world) == [f"@Ada {OVER}. Player 2 wins!"]


# A ping that is no longer needed


@pytest.mark.parametrize("after_a_restart", [False, True])
@pytest.mark.parametrize(
    ("end", "why"),
    [
        (lambda w, t: w.click(w.ada, t, "Withdraw"), "the challenge was withdrawn"),
        (lambda w, t: w.slash(w.ada, "stop"), "the challenge was withdrawn"),
        (lambda w, t: w.slash(w.mod, "stop"), "the challenge was withdrawn"),
        (lambda w, t: w.delete_data(w.ada), "the challenge was withdrawn"),
        (lambda w, t: w.skip(605), "the time to answer ran out"),
    ],
    ids=["withdrawn", "stopped", "moderated", "deleted", "lapsed"],
)
async def test_a_challenges_unanswered_ping_says_what_happened(world, end, why, after_a_restart):
    table = await world.slash(world.ada, "start", opponent=world.bob)
    (before,) = pings(world)
    if after_a_restart:
        await world.restart()
    await end(world, table)
    await world.wait(2)
    assert said(world) == [f"@Bob you were challenged, but {why}:"]
    assert pings(world)[0].id == before.id
    assert pings(world)[0].content.endswith(f"/{table.id}")


@pytest.mark.parametrize(
    "answer",
    [
        lambda w, t: w.click(w.bob, t, "Accept"),
        lambda w, t: w.click(w.bob, t, "Decline"),
        lambda w, t: w.slash(w.bob, "stop"),
        lambda w, t: w.delete_data(w.bob),
    ],
    ids=["accepted", "declined", "stopped", "deleted"],
)
async def test_a_challenges_ping_is_deleted_once_its_player_has_answered(world, answer):
    await answer(world, await world.slash(world.ada, "start", opponent=world.bob))
    await world.wait(2)
    assert pings(world) == []


async def test_a_turns_ping_stays_as_it_is_while_others_come_and_go(world):
    await world.group(world.ada, world.bob, world.cy, pace="relaxed")
    await world.click(world.cy, await world.slash(world.cy, "stop"), "Yes, leave")
    await world.wait(2)
    assert said(world) == ["@Ada it is your turn in Shut the Box:"]


@pytest.mark.parametrize(
    ("method", "user", "label", "expected"),
    [
        ("DELETE", "bob", "Decline", []),
        (
            "PATCH",
            "ada",
            "Withdraw",
            ["@Bob you were challenged, but the challenge was withdrawn:"],
        ),
    ],
)
async def test_cloudflares_passing_block_only_delays_a_change_to_a_ping(
    world, method, user, label, expected
):
    table = await world.slash(world.ada, "start", opponent=world.bob)
    world.env.inject_error(method, "/channels/*/messages/*", status=403, code=40333)
    await world.click(getattr(world, user), table, label)
    await world.wait(5)
    assert said(world) == expected


async def test_cloudflares_passing_block_is_not_taken_for_a_channel_that_refuses_pings(world):
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=40333)
    table = await world.group(world.ada, world.bob, pace="relaxed")
    await world.wait(5)
    assert pinged(world) == ["Ada"]
    assert "cannot ping" not in text(table)


async def test_a_result_that_an_archived_thread_would_not_take_is_redrawn_after_its_ping(world):
    table = await on_bobs_turn(world)
    await world.restart()
    world.env.inject_error("PATCH", f"/channels/*/{table.id}", status=400, code=50083)
    await world.skip(DAY + 5)
    await world.wait(2)
    assert "Ada wins!" in text(table)
