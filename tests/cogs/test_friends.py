"""Sharing a channel, rematches, challenges and slow games."""

import pytest

from tests.world import DAY, HOUR, SHUT, STUCK_ON_11, STUCK_ON_43, World, buttons, raw, text
from tools.wire import messages

ROLLED = ([(6, 3), (4, 4)], [])


def options(menu):
    return [option for part in messages.walk(menu.components) for option in part.get("options", [])]


def pings(world):
    return [message.mentions[0].name for message in world.channel.history() if "your roll" in message.content]


async def test_a_solo_game_leaves_the_channel_free_and_each_person_has_one(world):
    own = await world.solo(world.ada, ROLLED)
    table = await world.slash(world.bob, "start")
    await world.click(world.bob, table, "Add bot", "Start")
    await world.restart()
    lobby = await world.slash(world.ada, "start")
    assert (
        f"of your own here: https://discord.com/channels/{world.guild.id}/{world.channel.id}/{own.id}"
        in text(await world.click(world.ada, lobby, "Start"))
    )
    await world.click(world.cy, lobby, "Join")
    assert "goes first" in text(await world.click(world.ada, lobby, "Start"))
    assert "already has a table" in text(await world.slash(world.mod, "start"))


async def test_board_and_stop_find_the_game_that_is_meant(world):
    solo = await world.solo(world.ada, ROLLED)
    await world.solo(world.cy, ROLLED, mode="ten")
    assert len(options(await world.slash(world.bob, "board"))) == 2
    assert "no seat" in text(await world.slash(world.bob, "stop"))
    await world.group(world.ada, world.bob)
    assert "Ten" in text(await world.slash(world.cy, "board"))
    assert "goes first" in text(await world.slash(world.admin, "board"))
    question = await world.slash(world.ada, "board")
    assert [each["label"] for each in options(question)] == ["1. Classic · Ada, Bob", "2. Classic · Ada"]
    moved = await world.choose(world.ada, question, options(question)[1]["value"])
    assert (moved.ephemeral, "has moved" in text(solo)) == (False, True)
    question = await world.slash(world.mod, "stop")
    chosen = options(question)[2]["value"]
    assert "You stopped the game" in text(await world.choose(world.mod, question, chosen))
    await world.wait(1)
    assert "Stopped by a moderator" in text(moved)


@pytest.mark.parametrize(("settings", "seconds"), [({}, HOUR), ({"has_turn_seconds": True}, 120)])
async def test_a_solo_player_gets_an_hour_unless_a_turn_time_is_set(tmp_path, caplog, settings, seconds):
    async with World.open(tmp_path / "db", caplog, **settings) as world:
        table = await world.solo(world.ada, ROLLED)
        await world.skip(seconds - 5)
        assert "Ada's turn" in text(table)
        await world.wait(6)
        assert "ran out of time" in text(table)


async def test_playing_alone_again_reuses_the_card_and_counts_nothing_until_a_roll(world):
    table = await world.solo(world.ada, ([(1, 1), (1, 1)], []))
    stale = buttons(table)["2"]
    again = buttons(await world.click(world.ada, table, "2"))["Play again"]
    for custom_id in (again, again, stale):
        await world.press(world.ada, table, custom_id)
        assert list(buttons(table)) == ["Roll 2 dice", "Give up"]
    assert len(world.channel.history()) == 1
    await world.skip(HOUR)
    assert "ran out of time" in text(table)
    assert await world.board() == ["• Ada · 43.00 in 1 box"]
    assert "Bob · host" in text(await world.click(world.bob, table, "Play again"))


@pytest.mark.parametrize("script", [SHUT, STUCK_ON_11])
async def test_a_shut_box_or_a_record_keeps_its_card(world, script):
    await world.solo(world.ada, STUCK_ON_43)
    kept = raw(table := await world.solo(world.ada, script))
    again = await world.click(world.ada, table, "Play again")
    assert (again.id != table.id, raw(table), "Roll 2 dice" in buttons(again)) == (True, kept, True)
    assert str(again.id) in text(await world.click(world.ada, table, "Play again"))


async def test_after_a_minute_without_the_host_anyone_seated_may_start(world):
    table = await world.slash(world.ada, "start")
    await world.wait(30)
    await world.click(world.ada, table, "Add bot")
    await world.wait(50)
    await world.click(world.bob, table, "Join", "Leave", "Join")
    assert "you can <t:1767225690:R>" in text(await world.click(world.bob, table, "Start"))
    assert "Lobby closes <t:1767226230:R>" in text(table)
    await world.wait(10)
    assert "no seat" in text(await world.click(world.cy, table, "Start"))
    assert "goes first" in text(await world.click(world.bob, table, "Start"))


async def test_a_player_who_timed_out_can_come_back_for_their_next_turn(world):
    table = await world.group(world.ada, world.bob, rounds=3)
    await world.wait(121)
    await world.turn(world.bob, table, STUCK_ON_43)
    assert "no missed turn" in text(await world.click(world.bob, table, "I'm back"))
    roll = buttons(table)["Roll 2 dice"]
    await world.click(world.ada, table, "I'm back")
    assert "I'm back" not in buttons(table)
    world.dice.load(*STUCK_ON_43[0])
    await world.click(world.bob, await world.press(world.bob, table, roll), "2")
    await world.turn(world.ada, table, SHUT)
    assert "Ada · total 90\n-# By box: 45 + 45 + 0" in text(table)


async def test_every_press_of_play_again_takes_a_seat_at_one_rematch_with_a_tally(world):
    first = await world.group(world.ada, world.bob, mode="thai")
    for user, script in [
        (world.ada, (ROLLED[0], ["9", "Give up", "Yes, give up"])),
        (world.bob, ([], ["Give up", "Yes, give up"])),
    ]:
        await world.turn(user, first, script)
    assert "head to head: Ada (1) · Bob (0)" in text(first)
    second = await world.click(world.bob, first, "Play again")
    assert f"/{second.id})" in text(first)
    await world.restart()
    for user in (world.ada, world.ada):
        assert "Seats taken: 2" in text(await world.click(user, first, "Play again"))
    await world.wait(1)
    assert all(each in text(second) for each in ("Thai", "Bob · host", "series: Ada (1) · Bob (0)"))
    world.dice.load((6, 6), (1, 1))
    await world.click(world.bob, second, "Start")
    assert "has begun" in text(await world.click(world.cy, first, "Play again"))
    for user in (world.bob, world.ada):
        await world.turn(user, second, ([], ["Give up", "Yes, give up"]))
    assert "series: Ada (2) · Bob (1)\nWins head to head: Bob (0) · Ada (1) · 1 tie" in text(second)
    await world.finish(await world.group(world.ada, world.bob, world.cy), world.ada, world.bob, world.cy)
    assert "head to head: Ada (1) · Bob (0) · 1 tie" in text(
        await world.slash(world.bob, "stats", player=world.ada)
    )


async def test_a_challenge_is_for_one_person_to_accept(world):
    table = await world.slash(world.ada, "start", opponent=world.bob, rounds=2)
    assert f"<@{world.bob.id}>" in raw(table)
    for user, label in [
        (world.cy, "Accept"),
        (world.ada, "Accept"),
        (world.cy, "Decline"),
        (world.bob, "Withdraw"),
    ]:
        assert "Only the" in text(await world.click(user, table, label))
    for verb in ("join", "start", "add_bot"):
        forged = buttons(table)["Accept"].replace("accept", verb)
        assert (await world.press(world.ada, table, forged)).ephemeral
    await world.restart()
    await world.finish(await world.click(world.bob, table, "Accept"), world.ada, world.bob)
    assert "head to head" in text(table)


@pytest.mark.parametrize(
    ("end", "said"),
    [
        (lambda w, t: w.click(w.bob, t, "Decline"), "Bob declined"),
        (lambda w, t: w.slash(w.bob, "stop"), "Bob declined"),
        (lambda w, t: w.click(w.ada, t, "Withdraw"), "was withdrawn"),
        (lambda w, t: w.skip(600), "to Bob timed out"),
    ],
)
async def test_a_challenge_ends_and_frees_the_channel(world, end, said):
    table = await world.slash(world.ada, "start", opponent=world.bob)
    await end(world, table)
    assert said in text(table)
    assert "No ping this time" in text(await world.slash(world.ada, "start", opponent=world.bob))


async def test_challenging_yourself_or_a_bot(world):
    robot = world.guild.add_member(world.env.create_user("Robot", bot=True))
    assert "yourself" in text(await world.slash(world.ada, "start", opponent=world.ada))
    assert "Add bot" in text(await world.slash(world.ada, "start", opponent=robot))


async def test_a_relaxed_game_has_a_day_a_turn_and_a_ping_at_each_handover(world):
    table = await world.group(world.ada, world.bob, pace="relaxed")
    assert not (await world.slash(world.cy, "start")).ephemeral
    await world.wait(2)
    assert pings(world) == ["Ada"]
    await world.skip(DAY - 60)
    await world.turn(world.ada, table, STUCK_ON_43)
    await world.wait(2)
    assert pings(world) == ["Bob"]
    for _ in range(3):  # each restart gives back its hour, and no more
        await world.skip(7 * HOUR)
        await world.restart(downtime=HOUR)
        await world.wait(2)
    await world.skip(3 * HOUR - 60)
    assert ("Bob's turn" in text(table), pings(world)) == (True, ["Bob"])
    await world.skip(90)
    await world.wait(1)
    assert "Ada wins" in text(table)


async def test_relaxed_games_have_a_limit_that_other_peoples_challenges_do_not_use_up(world):
    challenge = await world.slash(world.bob, "start", pace="relaxed", opponent=world.ada)
    own = [await world.slash(world.ada, "start", pace="relaxed") for _ in range(10)]
    assert "10 relaxed games" in text(await world.slash(world.ada, "start", pace="relaxed"))
    assert "10 relaxed games" in text(await world.click(world.ada, challenge, "Accept"))
    await world.click(world.ada, own[0], "Leave")
    assert "goes first" in text(await world.click(world.ada, challenge, "Accept"))


async def test_a_moderator_in_a_relaxed_game_is_asked_which_game_to_stop(world):
    own = await world.group(world.mod, world.cy, pace="relaxed")
    other = await world.group(world.ada, world.bob)
    question = await world.slash(world.mod, "stop")
    await world.choose(world.mod, question, options(question)[1]["value"])
    await world.wait(1)
    assert ("Mod's turn" in text(own), "Stopped by a moderator" in text(other)) == (True, True)


async def test_a_moderator_can_reach_more_games_than_one_menu_holds(world):
    games = [await world.solo(world.member(f"Guest{number}"), ROLLED) for number in range(27)]
    question = await world.slash(world.mod, "stop")
    await world.choose(world.mod, question, options(question)[26]["value"])
    await world.wait(1)
    assert "Stopped by a moderator" in text(games[0])


async def test_one_player_going_on_alone_does_not_block_the_rematch(world):
    first = await world.finish(await world.group(world.ada, world.bob), world.ada, world.bob)
    lobby = await world.click(world.ada, first, "Play again")
    world.dice.load((6, 3))
    await world.click(world.ada, lobby, "Start")
    assert "Bob · host" in text(await world.click(world.bob, first, "Play again"))
