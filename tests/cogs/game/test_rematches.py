import pytest

from tests.world import HOUR, SHUT, STUCK_ON_11, STUCK_ON_43, buttons, pings, raw, text

ROLLED = ([(6, 3), (4, 4)], [])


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
    assert await world.board() == ["• Ada · 43.00 (1)"]
    assert "Bob · host" in text(await world.click(world.bob, table, "Play again"))


@pytest.mark.parametrize("script", [SHUT, STUCK_ON_11])
async def test_a_shut_box_or_a_record_keeps_its_card(world, script):
    await world.solo(world.ada, STUCK_ON_43)
    kept = raw(table := await world.solo(world.ada, script))
    again = await world.click(world.ada, table, "Play again")
    assert again.id != table.id
    assert raw(table) == kept
    assert "Roll 2 dice" in buttons(again)
    assert str(again.id) in text(await world.click(world.ada, table, "Play again"))


async def test_every_press_of_play_again_takes_a_seat_at_one_rematch_with_a_tally(world):
    first = await world.group(world.ada, world.bob, mode="thai")
    for user, script in [
        (world.ada, (ROLLED[0], ["9", "Give up", "Yes, give up"])),
        (world.bob, ([], ["Give up", "Yes, give up"])),
    ]:
        await world.turn(user, first, script)
    assert "Head to head: Ada (1) · Bob (0)" in text(first)
    second = await world.click(world.bob, first, "Play again")
    assert f"/{second.id})" in text(first)
    await world.restart()
    for user in (world.ada, world.ada):
        seated = text(await world.click(user, first, "Play again"))
        assert seated.startswith("You have a seat")
        assert seated.endswith(f"/{second.id}")
    await world.wait(1)
    assert "2 of 8 seats" in text(second)
    assert "Thai" in text(second)
    assert "Bob · host" in text(second)
    assert "Series: Ada (1) · Bob (0)" in text(second)
    world.dice.load((6, 6), (1, 1))
    await world.click(world.bob, second, "Start")
    assert "has begun" in text(await world.click(world.cy, first, "Play again"))
    for user in (world.bob, world.ada):
        await world.turn(user, second, ([], ["Give up", "Yes, give up"]))
    assert text(second).endswith("\n-# Series: Ada (1) · Bob (0) · 1 tie")
    assert "next game" not in text(first)
    await world.finish(
        await world.group(world.ada, world.bob, world.cy), world.ada, world.bob, world.cy
    )
    assert "Head to head: Ada (1) · Bob (0) · 1 tie" in text(
        await world.slash(world.bob, "stats", player=world.ada)
    )


async def test_one_player_going_on_alone_does_not_block_the_rematch(world):
    first = await world.finish(await world.group(world.ada, world.bob), world.ada, world.bob)
    lobby = await world.click(world.ada, first, "Play again")
    world.dice.load((6, 3))
    assert "next game" in text(first)
    await world.click(world.ada, lobby, "Start")
    assert "next game" not in text(first)
    assert "Bob · host" in text(await world.click(world.bob, first, "Play again"))


async def test_a_rematch_has_the_same_rules_and_the_same_bots(world):
    table = await world.slash(
        world.ada, "start", mode="ten", rounds=2, instant_win=True, pace="relaxed"
    )
    await world.add_bots(world.ada, table, "easy")
    await world.click(world.bob, table, "Join")
    await world.finish(await world.click(world.ada, table, "Start"), world.ada, world.bob)
    assert "Easy bot" in text(await world.click(world.ada, table, "Play again"))
    assert (
        world.query("SELECT kind, mode, rounds, instant_win FROM games")
        == [("relaxed", "ten", 2, 1)] * 2
    )


@pytest.mark.parametrize("pace", ["live", "relaxed"])
async def test_play_again_after_a_challenge_challenges_the_same_person(world, pace):
    table = await world.click(
        world.bob, await world.slash(world.ada, "start", opponent=world.bob, pace=pace), "Accept"
    )
    await world.finish(table, world.ada, world.bob)
    await world.restart()
    rematch = await world.click(world.bob, table, "Play again")
    assert "Bob challenges Ada" in text(rematch)
    assert len(pings(world)) == (pace == "relaxed")
    await world.click(world.ada, table, "Play again")
    assert "Roll 2 dice" in buttons(rematch)
