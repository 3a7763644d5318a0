import sqlite3
from contextlib import closing

import pytest

from tests.world import DAY, HOUR, STUCK_ON_43, nonces, pings, text


def pinged(world):
    return [ping.mentions[0].name for ping in pings(world)]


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
    assert "No ping this time" not in text(refused)
    await world.click(world.bob, refused, "Decline")

    sent = await world.slash(world.ada, "start", opponent=world.bob)
    assert pinged(world) == ["Bob"]
    assert "Ada" in pings(world)[0].content
    assert "No ping this time" not in text(sent)
    await world.click(world.bob, sent, "Decline")
    assert pinged(world) == []

    too_soon = await world.slash(world.ada, "start", opponent=world.bob)
    assert pinged(world) == []
    assert "No ping this time" in text(too_soon)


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
    world.env.inject_error("PATCH", "/channels/*", status=400, code=50083)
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
